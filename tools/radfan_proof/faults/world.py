"""A board in a car: turns the truth into wires, does things to the board, and records it all."""

import heapq
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count, pairwise
from types import ModuleType
from typing import Any

from greenlet import getcurrent

from radfan.storage import drive_names
from radfan_proof.fake_board import FakeBoard, load_setup
from radfan_proof.faults.setups import Setup
from radfan_proof.faults.spans import span
from radfan_proof.faults.transcript import CTRL_C, SILENT, Boot, Request, Sent, Transcript
from radfan_tools.config.pack import config_files
from radfan_tools.errors import UserError
from radfan_tools.fake.chip import POWER_ON, Chip, InjectedCrash
from radfan_tools.fake.obd_ecu import ObdEcu
from radfan_tools.history.archive import archive_of
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.schema.ads1115 import is_ratiometric
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.sim.electrics import stimulus

OnLoad = Callable[[ModuleType], None]  # Changes a module of the firmware as it loads.
_POLL_MS = 200  # For fault codes, and for what the fans do to the wires.
NOT_AVAILABLE = "not available"  # A CAN signal's frames come, with all its bits set.
ALL_ONES = "all ones"  # The same, where that has no such meaning: its sensor is unplugged.
_LOADING_US, _REPLIES_IN_MS = 400_000, 3000
_COLDEST_C, _GEARBOX_C, _COOLER_BY_C = -40, 45, 30
_LOADS_FIRST = "radfan.runtime.controller"
_RUNNING_A, _JAMMED_A, _RUNNING_RPM = 12, 45, 600
_SWITCH_BELOW_OVERHEAT_C = 8


class World(FakeBoard):
    def __init__(self, setup: Setup, keeps_outputs: bool, patch: OnLoad | None = None) -> None:
        self.boots = [Boot(0, POWER_ON)]
        self._rail = 1.0  # The 3.3 V rail, as a share of what the file says that it is.
        super().__init__(setup.reference, *setup.overrides)
        installation = self.installation
        self.setup = setup
        self._slots = wired_outputs(installation)
        fans = {
            s.fan: [o.name for o in self._slots if o.fan == s.fan] for s in self._slots if s.fan
        }
        saturating = {n for n, channel in installation.channels.items() if channel.warm_mv}
        self.transcript = Transcript(setup.file, fans, saturating, boots=self.boots)
        self.source.load_times_us = {_LOADS_FIRST: _LOADING_US}
        self.chip.keeps_outputs &= keeps_outputs
        self.state: dict[str, float] = {}
        self.shown: dict[str, Callable[[], Value]] = {}  # What a broken wire has for the truth.
        # Inputs that break at some time in the run, as one that the ECU feeds does at key-off.
        self.troubled = {name for name, wire in setup.file.wired.items() if "ecu_supply" in wire}
        self.motors: dict[int, str] = {}  # What is wrong with each.
        self.failing: str | None = None  # "hang" or "crash", at the end of this pass.
        self.bus_cuts = 0  # How many troubles keep every frame from the board.
        self.ecu_absences: dict[str, int] = {}  # How long it is silent after "key" or "cranking".
        self._ecu_back_ms = -1
        self.cooler_sender = False
        self._patch = patch
        self.bug: OnLoad | None = None
        (self.config_path, self._config), *_ = self.flash.files.items()
        self._after_run = not setup.file.is_module and setup.file["after_run.enabled"]
        self._off_levels = [
            installation.outputs[s.name].spec().get("off_permille", 0) for s in self._slots
        ]
        self._agenda: list[tuple[int, int, Callable[[], object]]] = []
        self._order = count()
        self._stale = True
        self._watch()

    def _watch(self) -> None:
        chip, source = self.chip, self.source
        reset, boot, write, use_flash = chip.reset, source.boot, chip.usb.write, chip.use_flash

        def on_reset(cause: str) -> None:
            self.boots.append(Boot(self.now_ms, cause, after_run=self._after_run))
            self.failing = None
            for request in self.transcript.requests[-1:]:  # It may have acted, and lost its reply.
                if request.line.startswith(("force", "inject")) and not request.accepted_ms:
                    lately = self.now_ms - request.sent_ms < _REPLIES_IN_MS
                    request.accepted_ms = self.now_ms if lately else None
            reset(cause)

        def on_boot(chip: Chip, modules: dict[str, Any]) -> None:
            this = self.boots[-1]
            this.start_ms, this.after_run = self.now_ms, self._after_run
            this.damaged = self.flash.files[self.config_path] != self._config
            boot(chip, modules)
            this.stop_ms = self.now_ms

        def on_load(module: ModuleType) -> None:
            for change in filter(None, (self._patch, self.bug)):
                change(module)

        def on_write(data: bytes | str) -> None:
            write(data)
            replies = chip.usb.received_by_host
            if replies.endswith(b" ok") and (tag := replies[:-3].rpartition(b"@")[2]).isdigit():
                self.transcript.requests[int(tag)].accepted_ms = self.now_ms

        def on_use_flash(read_bytes: int | None) -> None:
            if read_bytes is None and (write_ms := chip.hardships.flash_write_us // 1000):
                self.note("stall", self.now_ms, self.now_ms + write_ms + 40)
            use_flash(read_bytes)

        def on_commit(path: str) -> None:
            if path.startswith(drive_names.FOLDER):
                self.transcript.drive_writes_ms.append(self.now_ms)

        def on_send(now_us: int, key: int, data: bytes, taken: bool) -> None:
            self.transcript.sent.append(Sent(now_us // 1000, key, data, taken))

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
        self.boots[-1].minimal |= getattr(self.controller(), "mode", "") == "minimal mode"
        # A pause sleeps too, as it begins and in its timer, and that is no pass.
        if self.failing and not (self.paused or self._begins_a_pause()):
            self.fail(self.failing)

    def _begins_a_pause(self) -> bool:
        return not self.controller() and bool(self.source.module("radfan.runtime.pause"))

    def on_outputs_changed(self) -> None:
        super().on_outputs_changed()
        self._stale = True

    def fail(self, kind: str) -> None:
        """Called from inside the firmware, which then hangs or raises."""
        if getcurrent() is not self._board:  # It is a pin's handler, and the board is not running.
            self.failing = kind
            return
        self.failing = None
        self.transcript.failures.append((self.now_ms, kind))
        while kind == "hang":
            self.chip.interrupting.clear()  # It may be a handler that hangs.
            self.chip.run_for(10_000_000)
        raise InjectedCrash

    def own_errors(self) -> list[BaseException]:
        """A part may fail for want of one that was made to fail before it."""
        controller = self.controller()
        errors = controller.health.errors if controller else []
        return [] if errors and isinstance(errors[0], InjectedCrash) else super().own_errors()

    def note(self, trouble: str, start_ms: int, end_ms: int | None) -> None:
        self.transcript.troubles[trouble] |= span(start_ms, end_ms)

    def at(self, time_ms: int, action: Callable[[], object]) -> None:
        heapq.heappush(self._agenda, (time_ms, next(self._order), action))

    def change(self, values: dict[str, float]) -> None:
        for cause, level in (("key", 1), ("cranking", 0)):
            if cause in self.ecu_absences and values.get(cause) == level != self.state.get(cause):
                self._ecu_back_ms = max(self._ecu_back_ms, self.now_ms + self.ecu_absences[cause])
                self.at(self._ecu_back_ms + 1, lambda: None)  # After whatever else is then due.
        self.state |= values
        for name, value in values.items():
            self.transcript.truth[name].put(self.now_ms, value)

    def request(self, line: str) -> Request:
        request = Request(line, self.now_ms)
        tagged = line if line == CTRL_C else f"@{len(self.transcript.requests)} {line}\n"
        self.transcript.requests.append(request)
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
        self._config = config_files(load_setup(self.setup.reference, overrides))[self.config_path]
        self.flash.files[self.config_path] = self._config

    def glitch(self, name: str, value: Value, length_ms: int) -> None:
        """Too short to count, so it is left out of the transcript: any answer to it is a breach."""
        if (
            name not in self.troubled
            and self.now_ms - self.transcript.wires[name].changes[-1][0] > 1000
        ):
            self._put(name, value)
            self.at(self.now_ms + length_ms, lambda: self._put(name, self.inputs[name]))

    def shift_rail(self, share: float) -> None:
        self._rail = share
        self.chip.spec["supply_uv"] = supply_uv = round(share * self.chip.spec["supply_uv"])
        if self.installation.ads_inputs:
            self.ads.inputs[3].wired_uv = self.ads.supply_uv = supply_uv

    def add_a_gearbox(self, delay_us: int) -> None:
        """A second ECU, whose "coolant" is its own oil. It speaks only while the engine's does."""
        self.can.wire.ecus.append(ObdEcu(0x7E9, delay_us))

    def _fed_by_the_rail(self, name: str) -> bool:
        wire = self.installation.inputs[name]
        return is_ratiometric(wire) and not self.installation.is_fed_by_the_battery(name)

    def _put(self, name: str, value: Value) -> None:
        ones = value in (NOT_AVAILABLE, ALL_ONES)
        change: list[Any] = [*stimulus(self.installation, name, 0 if ones else value)]
        if ones:
            field = self.installation.can_inputs[name].bits()
            at = 4 if change[0] == "can_signal" else 2
            change[at] = [[place, level or place in field] for place, level in change[at]]
        elif self._fed_by_the_rail(name):
            change[2] = round(change[2] * self._rail)
        self.apply(change)
        if self.cooler_sender and name == "coolant_c":
            cooler = SILENT if isinstance(value, str) else value - _COOLER_BY_C
            other: Sequence[Any] = stimulus(self.installation, name, cooler)
            kind, key, period_us, _, bits, _ = other
            self.apply((kind, key ^ 1, period_us, "cooler", bits, key ^ 1))
        if change[0] == "obd_reading" and name == "coolant_c":
            own: Sequence[Any] = stimulus(self.installation, name, _GEARBOX_C)
            for gearbox in self.can.wire.ecus[1:]:
                gearbox.set_reading(change[1], change[2] and own[2])

    def _fans_on(self) -> list[bool]:
        fans: dict[str, bool] = {}
        for slot, level, off in zip(self._slots, self.outputs, self._off_levels, strict=True):
            if slot.fan:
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
            closes_c = self.setup.file["overheat.starts_at"] - _SWITCH_BELOW_OVERHEAT_C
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
        """With the errors of the ADC and the rail, which no firmware could take out."""
        installation, channel = self.installation, self.installation.channels.get(name)
        if value == NOT_AVAILABLE:
            return SILENT
        if value == ALL_ONES:
            return -50
        if name == "coolant_c" and name in installation.obd_inputs and not isinstance(value, str):
            return min(max(round(value), -40), 215)
        if not channel or name in installation.ads_inputs or value == "short":
            return value
        per_unit = SIGNALS[name].per_unit
        pin_mv = (
            channel.unplugged_mv if isinstance(value, str) else channel.pin_mv(value * per_unit)
        )
        # An RP2040 measures against the rail, and an ESP32 against a reference of its own.
        share = self._rail ** (self._fed_by_the_rail(name) - (self.chip.port == "rp2"))
        share = 1 if installation.is_fed_by_the_battery(name) else share
        read_mv = pin_mv * share + self.chip.hardships.adc_error_uv / 1000
        exact = read_mv == pin_mv
        read_mv = round(read_mv) if self.chip.port == "esp32" else read_mv
        if read_mv <= channel.short_mv:
            return "short"
        if read_mv >= channel.open_mv:
            return _COLDEST_C if channel.warm_mv else "open"
        return value if exact else round(channel.value(read_mv) / per_unit, 2)

    def _update_wires(self) -> None:
        fans_on, on_can = self._fans_on(), self.installation.can_inputs
        values = {
            name: self.shown[name]() if name in self.shown else self._true_value(name, fans_on)
            for name in self.installation.inputs
        }
        stopped = {entry.key for name, entry in on_can.items() if values[name] == SILENT}
        drops_out = "cranking" in self.ecu_absences and self.state["cranking"]
        absent = drops_out or self.now_ms <= self._ecu_back_ms or not self.state["bus"]
        for name, entry in on_can.items():
            if entry.key in stopped or self.bus_cuts or absent:
                values[name] = SILENT
        unfed = isinstance(values.get("battery_v"), str)
        for name, value in values.items():
            blind = unfed and self.installation.is_fed_by_the_battery(name)
            self.transcript.wires[name].put(
                self.now_ms, "short" if blind else self._as_read(name, value)
            )
            if value != self.inputs[name]:
                self.inputs[name] = value
                self._put(name, value)
        if self.supply:
            self.supply.key_on = bool(self.state["key"])
            self.update_supply()

    def play(self, end_ms: int, last_key_on_ms: int) -> Transcript:
        """Run the agenda. If that raises, the transcript still has all that came before."""
        transcript, agenda = self.transcript, self._agenda
        self.inputs = dict.fromkeys(self.inputs, "")  # Each is put on its pin afresh.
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
                transcript.codes.put(now_ms, tuple(self.faults))
                sys.settrace(tracer)
                switched_off = not (self.powered or self.state["key"]) and now_ms > last_key_on_ms
                if now_ms >= end_ms or switched_off:
                    break
                next_ms = min(agenda[0][0] if agenda else end_ms, now_ms + _POLL_MS)
                self.wait((next_ms - now_ms) / 1000)
        finally:
            transcript.end_ms = self.now_ms
            transcript.pwm_periods = self.chip.hardships.pwm_waits_for_period
            transcript.pwm_periods += self.chip.spec["pwm_settles_in_periods"]
            names = [slot.name for slot in self._slots]
            transcript.pins = [(t, dict(zip(names, pins, strict=True))) for t, pins in self.pin_log]
            self.own_errors()
            self.close()
        sys.settrace(None)  # Reading a recording back runs some of the firmware's code.
        with suppress(UserError):
            self._read_history()
        return transcript

    def _read_history(self) -> None:
        archive = archive_of(self.flash.files)
        self.transcript.drives = archive.drives()
        drives = [archive.recording(drive.number) for drive in self.transcript.drives]
        if not any("too often" in note for drive in drives for note in drive.notes):
            rows = (pair for drive in drives for pair in pairwise(drive.samples))
            ran_ms = (row.time_ms - before.time_ms for before, row in rows if before.levels[0])
            self.transcript.recorded_fan_ms = sum(ran_ms)
