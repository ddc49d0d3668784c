"""A board in a car: turns the truth into wires, does things to the board, and records it all."""

import heapq
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from types import ModuleType
from typing import Any, NoReturn

from radfan.storage import drive_names
from radfan_proof.fake_board import FakeBoard
from radfan_proof.faults.recording import CTRL_C, SILENT, Boot, Recording, Request, Sent
from radfan_proof.faults.setups import Setup
from radfan_proof.faults.spans import span
from radfan_tools.config.load import load
from radfan_tools.config.pack import config_files
from radfan_tools.errors import UserError
from radfan_tools.fake.chip import POWER_ON, Chip, InjectedCrash
from radfan_tools.history.archive import archive_of
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.sim.electrics import stimulus

OnLoad = Callable[[ModuleType], None]  # Changes a module of the firmware as it loads.
_POLL_MS = 200  # For fault codes, and for what the fans do to the wires.
# On an emulated RP2040: from a reset to the outputs, and then to load the rest.
_RESTART_US, _LOADING_US = 500_000, 800_000
_LOADS_FIRST = "radfan.runtime.controller"
_RUNNING_A, _JAMMED_A, _RUNNING_RPM = 12, 45, 600
_SWITCH_BELOW_OVERHEAT_C = 8
_HOLE_AT_BOOT_BYTES, _HOLE_AFTER_BOOT_BYTES = 100_000, 2000  # The largest in the heap.


class World(FakeBoard):
    def __init__(self, setup: Setup, keeps_outputs: bool, patch: OnLoad | None = None) -> None:
        self.boots = [Boot(0, POWER_ON)]
        super().__init__(setup.preset, *setup.overrides)
        installation = self.installation
        self.setup = setup
        self.recording = Recording(installation, boots=self.boots)
        self.restart_us = _RESTART_US
        self.source.load_times_us = {_LOADS_FIRST: _LOADING_US}
        self.chip.keeps_outputs &= keeps_outputs
        self.state: dict[str, float] = {}
        self.shown: dict[str, Callable[[], Value]] = {}  # What a broken wire has for the truth.
        self.troubled: set[str] = set()  # Inputs that break at some time in the run.
        self.motors: dict[int, str] = {}  # What is wrong with each.
        self.failing: str | None = None  # "hang" or "crash", at the end of this pass.
        self.deaf = 0  # How many troubles keep every frame from the board.
        self._patch = patch
        self.bug: OnLoad | None = None
        (self.config_path, self._config), *_ = self.flash.files.items()
        self._after_run = "command_pct" not in installation.inputs and bool(
            installation.settings.after_run.enabled
        )
        self._slots = wired_outputs(installation)
        self._agenda: list[tuple[int, int, Callable[[], None]]] = []
        self._order = count()
        self._stale = True
        self._watch()

    def _watch(self) -> None:
        chip, source = self.chip, self.source
        reset, boot, write, use_flash = chip.reset, source.boot, chip.usb.write, chip.use_flash

        def on_reset(cause: str) -> None:
            self.boots.append(Boot(self.now_ms, cause))
            self.failing = None
            reset(cause)

        def on_boot(chip: Chip, modules: dict[str, Any]) -> None:
            this = self.boots[-1]
            self.flash.largest_hole_bytes = _HOLE_AT_BOOT_BYTES
            this.start_ms, this.after_run = self.now_ms, self._after_run
            this.damaged = self.flash.files[self.config_path] != self._config
            boot(chip, modules)
            this.stop_ms = self.now_ms

        def on_load(module: ModuleType) -> None:
            self.boots[-1].minimal |= module.__name__.endswith(".minimal")
            for change in filter(None, (self._patch, self.bug)):
                change(module)

        def on_write(data: bytes | str) -> None:
            write(data)
            replies = chip.usb.received_by_host
            if replies.endswith(b" ok") and (tag := replies[:-3].rpartition(b"@")[2]).isdigit():
                self.recording.requests[int(tag)].accepted_ms = self.now_ms

        def on_use_flash(read_bytes: int | None) -> None:
            if read_bytes is None and (write_ms := chip.hardships.flash_write_us // 1000):
                self.note("stall", self.now_ms, self.now_ms + write_ms + 40)
            use_flash(read_bytes)

        def on_commit(path: str) -> None:
            if path.startswith(drive_names.FOLDER):
                self.recording.drive_writes_ms.append(self.now_ms)

        def on_send(now_us: int, key: int, data: bytes, taken: bool) -> None:
            self.recording.sent.append(Sent(now_us // 1000, key, data, taken))

        if self.installation.can_inputs:
            self.can.on_send = on_send
        source.on_load, self.flash.on_commit = on_load, on_commit
        for owner, name, spy in (
            (chip, "reset", on_reset),
            (chip, "use_flash", on_use_flash),
            (source, "boot", on_boot),
            (chip.usb, "write", on_write),
        ):
            setattr(owner, name, spy)

    @property
    def paused(self) -> bool:
        """main.py has ended, and the REPL has the board."""
        return self.boots[-1].stop_ms is not None

    def on_sleep(self) -> None:
        self.flash.largest_hole_bytes = _HOLE_AFTER_BOOT_BYTES
        if self.failing:
            self.fail(self.failing)

    def on_outputs_changed(self) -> None:
        super().on_outputs_changed()
        self._stale = True

    def fail(self, kind: str) -> NoReturn:
        """Called from inside the firmware, which then hangs or crashes."""
        self.failing = None
        self.recording.failures.append((self.now_ms, kind))
        while kind == "hang":
            self.chip.interrupting.clear()  # It may be a handler that hangs.
            self.chip.run_for(10_000_000)
        raise InjectedCrash

    def note(self, trouble: str, start_ms: int, end_ms: int | None) -> None:
        self.recording.troubles[trouble] |= span(start_ms, end_ms)

    def at(self, time_ms: int, action: Callable[[], object]) -> None:
        def act() -> None:
            action()

        heapq.heappush(self._agenda, (time_ms, next(self._order), act))

    def change(self, values: dict[str, float]) -> None:
        self.state |= values
        for name, value in values.items():
            self.recording.truth[name].put(self.now_ms, value)

    def request(self, line: str) -> Request:
        request = Request(line, self.now_ms)
        tagged = line if line == CTRL_C else f"@{len(self.recording.requests)} {line}\n"
        self.recording.requests.append(request)
        self.chip.usb.send(tagged.encode())
        return request

    def reset_from_outside(self, kind: str) -> None:
        self.note("reset asked for", self.now_ms, self.now_ms + 20)
        # Only a running program can ask for a reset. Before that there is just the button.
        unstarted = self.boots[-1].cause == POWER_ON and self.boots[-1].start_ms is None
        self.event("power_cycle" if unstarted else kind)

    def switch_after_run(self) -> None:
        """Turn after-run off, or on again, in the configuration in flash, as `radfan set` does."""
        self._after_run = not self._after_run
        overrides = (*self.setup.overrides, f"after_run.enabled={str(self._after_run).lower()}")
        self._config = config_files(load(self.setup.preset, overrides))[self.config_path]
        self.flash.files[self.config_path] = self._config

    def glitch(self, name: str, value: Value, length_ms: int) -> None:
        """Too short to count, so it is left out of the recording: any answer to it is a breach."""
        if (
            name not in self.troubled
            and self.now_ms - self.recording.wires[name].changes[-1][0] > 1000
        ):
            self.apply(stimulus(self.installation, name, value))
            self.at(
                self.now_ms + length_ms,
                lambda: self.apply(stimulus(self.installation, name, self.inputs[name])),
            )

    def _fans_on(self) -> list[bool]:
        fans: dict[str, bool] = {}
        for slot, level in zip(self._slots, self.outputs, strict=True):
            if slot.fan:
                off = self.installation.outputs[slot.name].spec().get("off_permille", 0)
                fans[slot.fan] = fans.get(slot.fan, False) or level != off
        return list(fans.values())

    def _true_value(self, name: str, fans_on: list[bool]) -> Value:
        state, entry = self.state, self.installation.inputs[name]
        if getattr(entry, "ecu_supply", None) and not state["key"]:
            return "short"
        if name in state:
            return state[name]
        if name == "ignition":
            return state["key"]
        if name == "engine_running":  # The worse of the two sources: the alternator's lamp.
            return state["engine"] and state["alternator"]
        if name == "battery_v":
            return state["loaded_v" if any(fans_on) else "free_v"]
        if name == "coolant_switch":
            closes_c = self.installation.settings.overheat.starts_at / 10 - _SWITCH_BELOW_OVERHEAT_C
            return bool(state["coolant_c"] > closes_c)
        if name.startswith("feedback"):
            return 0
        motor = int(name.startswith("fan2"))
        trouble = self.motors.get(motor)
        driven = fans_on[min(motor, len(fans_on) - 1)] or trouble == "welded relay"
        turning = driven and trouble not in ("dead fan", "jammed fan")
        if name.endswith("rpm"):
            return _RUNNING_RPM * turning
        return _JAMMED_A if driven and trouble == "jammed fan" else _RUNNING_A * turning

    def _as_read(self, name: str, value: Value) -> Value:
        """With the ADC's error. The strict rule goes by the truth, and the rest by this."""
        channel, error_uv = self.installation.channels.get(name), self.chip.hardships.adc_error_uv
        if isinstance(value, str) or name in self.installation.ads_inputs:
            return value
        if name == "coolant_c" and name in self.installation.obd_inputs:
            return min(max(round(value), -40), 215)
        if not (channel and error_uv):
            return value
        per_unit = SIGNALS[name].per_unit
        read_mv = round(channel.pin_mv(value * per_unit) + error_uv / 1000)  # As an ESP32 does.
        if read_mv <= channel.short_mv:
            return "short"
        if read_mv >= channel.open_mv and channel.warm_mv is None:
            return "open"
        return channel.value(read_mv) / per_unit

    def _update_wires(self) -> None:
        fans_on, on_can = self._fans_on(), self.installation.can_inputs
        values = {
            name: self.shown[name]() if name in self.shown else self._true_value(name, fans_on)
            for name in self.installation.inputs
        }
        stopped = {entry.key for name, entry in on_can.items() if values[name] == SILENT}
        for name, entry in on_can.items():
            if entry.key in stopped or self.deaf or not self.state["bus"]:
                values[name] = SILENT
        for name, value in values.items():
            self.recording.wires[name].put(self.now_ms, self._as_read(name, value))
        self.set(**values)
        if self.supply:
            self.supply.key_on = bool(self.state["key"])
            self.update_supply()

    def play(self, end_ms: int) -> Recording:
        """Run the agenda. An exception of the firmware's own comes out of here."""
        recording, agenda = self.recording, self._agenda
        try:
            while True:
                now_ms = self.now_ms
                while agenda and agenda[0][0] <= now_ms:
                    heapq.heappop(agenda)[2]()
                    self._stale = True
                if self._stale:
                    self._stale = False
                    self._update_wires()
                tracer = sys.gettrace()
                sys.settrace(None)  # An injected exception is for the firmware, not for this.
                recording.codes.put(now_ms, tuple(self.faults))
                sys.settrace(tracer)
                if now_ms >= end_ms:
                    break
                next_ms = min(agenda[0][0] if agenda else end_ms, now_ms + _POLL_MS)
                self.wait((next_ms - now_ms) / 1000)
        finally:
            recording.end_ms = self.now_ms
            recording.pwm_waits_for_period = self.chip.hardships.pwm_waits_for_period
            names = [slot.name for slot in self._slots]
            recording.pins = [(t, dict(zip(names, pins, strict=True))) for t, pins in self.history]
            self.close()
        sys.settrace(None)  # Reading a recording back runs some of the firmware's code.
        with suppress(UserError):
            drive = archive_of(self.flash.files).recording(1)
            recording.first_drive = [(s.time_ms, [*map(bool, s.levels)]) for s in drive.samples]
            recording.first_drive_thinned = any("too often" in note for note in drive.notes)
        return recording
