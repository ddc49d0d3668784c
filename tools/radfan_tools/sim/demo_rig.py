"""The firmware on the fake chip, run a slice at a time with no thread and no second stack.

Between passes the firmware's loop keeps nothing on the stack. So a slice ends by unwinding it at
its sleep, and the next enters that loop again.
"""

from collections.abc import Callable
from typing import Any

from radfan.storage import record
from radfan_tools.config.load import load_source
from radfan_tools.config.pack import config_files
from radfan_tools.fake.chip import POWER_ON, Reset
from radfan_tools.fake.repl import Repl
from radfan_tools.fake.rig import Rig
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.source import Source
from radfan_tools.sim.bench_fans import bench_spec, fan_named
from radfan_tools.sim.demo_repl import repl_for
from radfan_tools.sim.electrics import rig_spec, stimulus
from radfan_tools.sim.on_cpython import SourceFirmware


class _SliceEnded(BaseException):
    def __init__(self, sleep_us: int) -> None:
        self.sleep_us = sleep_us


class DemoRig:
    """It is wired as the configuration in its flash says. `values` gives what is on each input."""

    def __init__(
        self, installation: AnyInstallation, values: Callable[[AnyInstallation], dict[str, Value]]
    ) -> None:
        self._values = values
        self._firmware = SourceFirmware(config_files(installation))
        self._firmware.say = lambda line: self.rig.chip.usb.say(f"{line}\n")
        self._typed = b""
        self._said = bytearray()
        self._until_us = 0
        self.fan = fan_named("healthy")  # For a tester's bench.
        self._wire(installation)

    def _wire(self, installation: AnyInstallation) -> None:
        self.installation = installation
        bench = bench_spec(installation, self.fan)
        self.rig = Rig(rig_spec(installation) | {"supply": None, "bench": bench}, self._firmware)
        chip: Any = self.rig.chip
        chip.usb.received_by_host = self._said
        sleep_us = chip.sleep_us

        def sleep(duration_us: int) -> None:
            if self._repl is None and self._controller() and chip.now_us >= self._until_us:
                raise _SliceEnded(duration_us)
            self._feed_console()
            sleep_us(duration_us)

        chip.sleep_us = sleep
        self._applied: dict[str, Value] = {}
        self._repl: Repl | None = None
        self._booted, self._sleep_us, self._until_us = False, 0, 0

    def _controller(self) -> Any:
        return getattr(self._firmware.module("radfan.boot"), "controller", None)

    def _feed_console(self) -> None:
        usb = self.rig.chip.usb
        while self._typed and usb.has_space():
            usb.send(self._typed[:1])
            self._typed = self._typed[1:]

    @property
    def files(self) -> dict[str, bytes]:
        return self._firmware.flash.files

    def type(self, data: bytes) -> None:
        self._typed += data

    def take_output(self, size: int) -> bytes:
        data = bytes(self._said[:size])
        del self._said[:size]
        return data

    def run_for(self, duration_us: int) -> None:
        self._until_us += duration_us
        values = {} if self.rig.bench_fan else self._values(self.installation)
        for name, value in values.items():
            if self._applied.get(name) != value:
                self._applied[name] = value
                self.rig.apply(stimulus(self.installation, name, value))
        try:
            self._at_repl(self._repl) if self._repl else self._in_control()
        except _SliceEnded as ended:
            self._sleep_us = ended.sleep_us
        except Reset as reset:
            self.reset(reset.cause)

    def _in_control(self) -> None:
        chip = self.rig.chip
        if chip.now_us >= self._until_us:
            return
        if not self._booted:
            self._booted = True
            self._firmware.boot(chip, self.rig.modules)
        else:
            self._feed_console()
            chip.run_for(self._sleep_us)
            self._resume()
        self._repl = repl_for(chip, self.rig.modules, self._firmware.flash)

    def _resume(self) -> None:
        """Through `boot.run`, which is what handles the loop's end, but with nothing built anew."""
        controller, boot = self._controller(), self._firmware.module("radfan.boot")

        def built_already(health: object, outputs: list[object]) -> object:
            outputs += controller._all_outputs
            return controller

        boot.Health = lambda: controller.health
        self._firmware.module("radfan.runtime.assembly").build = built_already
        boot.run()

    def _at_repl(self, repl: Repl) -> None:
        chip = self.rig.chip
        typed, self._typed = chip.usb.incoming + self._typed, b""
        chip.usb.incoming = b""
        for byte in typed:
            if not repl.take(byte):
                repl.prompt()
        chip.run_for(max(self._until_us - chip.now_us, 0))

    def reset(self, cause: str = POWER_ON) -> None:
        old, files = self.rig.chip, self._firmware.flash.files
        old.reset(cause)
        slot = (files.get(record.SLOT_FILE, b"").split() or [b"radfan_a"])[0].decode()
        config = record.unpack(record.CONFIG_KIND, files.get(f"{slot}/{record.CONFIG_FILE}", b""))
        source = Source.unpack(config["console"]["source"]) if config else self.installation.source
        same = source == self.installation.source
        self._wire(self.installation if same else load_source(source, "the board's configuration"))
        chip = self.rig.chip
        chip.reset_cause, chip.scratch, chip.rtc_memory = cause, old.scratch, old.rtc_memory
        self._typed = b""
