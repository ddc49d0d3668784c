"""The virtual board's hardware: its flash, backup memory, watchdog and wires outlive each boot."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from littlefs import LittleFSError

from radfan.storage import record
from radfan_tools.config.load import load_source
from radfan_tools.config.pack import SLOTS
from radfan_tools.errors import UserError
from radfan_tools.fake.chip import POWER_ON, REQUESTED, WATCHDOG
from radfan_tools.host import uf2
from radfan_tools.host.micropython import find_micropython
from radfan_tools.host.runtimes import copy_fake
from radfan_tools.logs.drive import Stimulus, absent_value
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.board import Board
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.source import Source
from radfan_tools.schema.wires import Spec
from radfan_tools.sim.electrics import bare_rig_spec, rig_spec, stimulus
from radfan_tools.sim.loose_fans import stand_spec


class VirtualHardware:
    """It is wired as the configuration in its flash says, as a careful installer would."""

    def __init__(
        self, board: Board, folder: Path, flash: Path, fan: Spec | None = None, speed: int = 1
    ) -> None:
        """`fan` is for a tester's bench. The board's time passes `speed` times as fast."""
        self._fan, self._speed = fan, speed
        self._board, self._folder, self._flash = board, folder, flash.resolve()
        self._micropython = find_micropython()
        if not flash.exists():
            flash.write_bytes(uf2.filesystem_image({}, uf2.PICO_SECTORS))
        self._read_file("main.py")
        copy_fake(folder)
        self.installation: AnyInstallation | None = None
        self.given: dict[str, Value] = {}
        self.outputs: list[int] = []
        self.boots = 0
        self._rtc_memory: list[int] = []
        self._boot(POWER_ON)

    def _read_file(self, name: str) -> bytes:
        fs = uf2.filesystem(uf2.PICO_SECTORS, mount=False)
        wrong = UserError(f"{self._flash} is not a virtual board's flash. Choose another name.")
        if self._flash.stat().st_size != len(fs.context.buffer):
            raise wrong
        fs.context.buffer[:] = self._flash.read_bytes()
        try:
            fs.mount()
        except LittleFSError:
            raise wrong from None
        with suppress(OSError, LittleFSError), fs.open(name, "rb") as file:
            return bytes(file.read())
        return b""

    def _wired_as(self) -> AnyInstallation | None:
        named = self._read_file(record.SLOT_FILE).decode(errors="replace").split()
        for slot in [*named, *SLOTS]:
            stored = self._read_file(f"{slot}/{record.CONFIG_FILE}")
            if config := record.unpack(record.CONFIG_KIND, stored):
                installation = load_source(Source.unpack(config["console"]["source"]), slot)
                return installation if installation.board.chip == self._board.chip else None
        return self.installation

    def inputs(self) -> dict[str, Value]:
        if not (installation := self.installation):
            return {}
        ignition, scale = self.given.get("ignition", 1), installation.battery_scale
        return {n: self.given.get(n, absent_value(n, ignition, scale)) for n in installation.inputs}

    def _stimuli(self) -> list[Stimulus]:
        installation = self.installation
        if installation is None:
            return []
        if stand_spec(installation, self._fan):
            return []  # The fan drives every input.
        return [stimulus(installation, name, value) for name, value in self.inputs().items()]

    def _boot(self, cause: str) -> None:
        self.installation = self._wired_as()
        if cause == POWER_ON:
            self._scratch, self._rtc_memory = [0] * 8, []
        elif cause == REQUESTED:
            self._scratch[4] = 0
        rig = rig_spec(self.installation) if self.installation else bare_rig_spec(self._board.mcu)
        rig["bench"] = self.installation and stand_spec(self.installation, self._fan)
        self.outputs = [output["undriven"] for output in rig["outputs"]]
        self._interruptible = False
        self._watchdog_due = float("inf")
        self._unparsed = b""
        self._reset_cause = REQUESTED
        self.boots += 1
        stimuli_fd, self._stimuli_fd = os.pipe()
        self.reports_fd, reports_fd = os.pipe()
        program = (
            "import sys; sys.path[:] = ['']; from fake.real_time import VirtualBoard; "
            f"VirtualBoard({stimuli_fd}, {reports_fd}).run()"
        )
        self.process = subprocess.Popen(
            [self._micropython, "-X", "heapsize=4M", "-c", program],
            cwd=self._folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=(stimuli_fd, reports_fd),
            start_new_session=True,  # Ctrl-C at our terminal is not the board's.
        )
        os.close(stimuli_fd)
        os.close(reports_fd)
        assert self.process.stdin
        assert self.process.stdout
        self.console_in_fd, self.console_out_fd = (
            self.process.stdin.fileno(),
            self.process.stdout.fileno(),
        )
        os.set_blocking(self.console_in_fd, False)
        self.send(
            {
                "rig": rig | {"supply": None},
                "cause": cause,
                "speed": self._speed,
                "scratch": self._scratch,
                "rtc_memory": self._rtc_memory,
                "stimuli": self._stimuli(),
                "flash": str(self._flash),
            }
        )

    def send(self, message: Any) -> None:
        with suppress(BrokenPipeError):
            os.write(self._stimuli_fd, json.dumps(message).encode() + b"\n")

    def set_inputs(self, values: dict[str, Value]) -> None:
        before = self._stimuli()
        self.given |= values
        for change in self._stimuli():
            if change not in before:
                self.send(change)

    def type(self, data: bytes) -> None:
        if self._interruptible and b"\x03" in data:
            self.process.send_signal(signal.SIGINT)
            data = data.rpartition(b"\x03")[2]
        with suppress(BlockingIOError, BrokenPipeError):
            os.write(self.console_in_fd, data)

    def read_reports(self) -> bool:
        """False once this boot has ended."""
        data = os.read(self.reports_fd, 65536)
        *lines, self._unparsed = (self._unparsed + data).split(b"\n")
        for report in map(json.loads, lines):
            if "state" in report:
                self._scratch, self._rtc_memory, self.outputs, self._interruptible = report["state"]
            if "watchdog_us" in report:
                self._watchdog_due = time.monotonic() + report["watchdog_us"] / 1e6
            self._reset_cause = report.get("reset", self._reset_cause)
        return bool(data)

    def check_watchdog(self) -> None:
        if time.monotonic() > self._watchdog_due:
            self.reset(WATCHDOG)

    def reset(self, cause: str | None = None) -> None:
        self.stop()
        self._boot(cause or self._reset_cause)

    def stop(self) -> None:
        with self.process:
            self.process.kill()
        os.close(self._stimuli_fd)
        os.close(self.reports_fd)
