"""What each command does. A reply comes in pieces, so that no one piece holds up a pass."""

import gc
import json
from binascii import b2a_base64

from micropython import const

from radfan import VERSION
from radfan.console.overrides import Overrides
from radfan.core import reasons
from radfan.core.readings import LIVE
from radfan.hal import chip, flash, tracebacks
from radfan.runtime.controller import Controller
from radfan.storage import drive_names, record
from radfan.storage.fault_log import FaultLog

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from radfan.features.probe import Probe
    from radfan.storage.backup import Backup

    Fields = Iterator[tuple[str, object]]

_PROTOCOL = const(1)
_BENCH_FILE = const("radfan.bench")
_BENCH_KIND = const("radfan-bench 1")
_MOST_CONFIRMED = const(8)
_UPDATE_WATCHDOG_MS = const(8000)
_IN_USE_FOR_MS = const(60_000)  # After each command.
_PIECE_BYTES = const(240)  # Whole groups of three, for base 64.
_READING = ("help", "hello", "status", "timing", "keep", "probe")
_SAVES_FIRST = ("history", "reset", "update", "service")
_USAGE = {
    "help": "",
    "hello": "",
    "status": "",
    "source": "",
    "timing": "",
    "faults": "",
    "traceback": "",
    "clear": "",
    "history": "",
    "recorded": "FILE OFFSET",
    "force": "FAN LEVEL",
    "duty": "FAN THOUSANDTHS",
    "frequency": "FAN HZ",
    "probe": "",
    "inject": "READING VALUE|failed",
    "keep": "",
    "release": "",
    "confirm": "KEY",
    "reset": "",
    "update": "begin",
    "service": "begin",
}


class Refused(Exception):  # noqa: N818
    pass


def _in_pieces(data: "bytes | memoryview") -> "Iterator[bytes]":
    """The heap may have no hole for another copy."""
    return (bytes(data[at : at + _PIECE_BYTES]) for at in range(0, len(data), _PIECE_BYTES))


def _field(start: str, value: object) -> "Iterator[str]":
    """A generator stands for a string that it gives in pieces, as ASCII."""
    if hasattr(value, "send"):
        yield start + '"'
        for piece in value:  # type: ignore[attr-defined]
            yield json.dumps(piece.decode())[1:-1]
        yield '"'
    else:
        yield start + json.dumps(value, separators=(",", ":"))


class Commands:
    """The constructor does all the reading, so that no later command is slow."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._settings = settings = controller.config.console
        bench = record.unpack(_BENCH_KIND, flash.read(_BENCH_FILE))
        self._confirmed: list[str] = bench["keys"] if bench else []
        self._overrides: Overrides | None = None
        if controller.mode == reasons.NORMAL:
            self._overrides = Overrides(controller, settings["limits"], settings["lease_ms"])
        self._then: Callable[[], None] | None = None
        self._in_use_ms = 0
        self.only_reading = True

    def tick(self, elapsed_ms: int) -> None:
        if self._in_use_ms > 0:
            self._in_use_ms -= elapsed_ms
            self._controller.readings.console_in_use = self._in_use_ms > 0

    def answer(self, line: str | None) -> "Iterator[str]":
        words = (line or "").split()
        tag = words.pop(0) + " " if words and words[0].startswith("@") else ""
        verb = words[0].lower() if words else ""
        self.only_reading = verb in _READING
        if verb in _USAGE:
            self._in_use_ms = _IN_USE_FOR_MS
        return self._reply(tag, verb, words[1:], line is None)

    def _reply(self, tag: str, verb: str, arguments: list[str], too_long: bool) -> "Iterator[str]":
        self._then = None
        try:
            if too_long:
                raise Refused("line too long")
            if verb not in _USAGE:
                raise Refused("unknown command: try help")
            if len(arguments) != len(_USAGE[verb].split()):
                raise Refused(f"usage: {verb} {_USAGE[verb]}")
            fields = getattr(self, "do_" + verb)(*arguments) or ()
        except Refused as refusal:
            yield f"{tag}error {refusal}\r\n"
            return
        recorder = self._controller.recorder
        if recorder and verb in _SAVES_FIRST:
            recorder.hurry()
            while self._controller.recorder and recorder.is_saving():
                yield ""
        start = tag + "ok {"
        for name, value in fields:
            yield from _field(start + '"' + name + '":', value)
            start = ","
        yield "}\r\n" if start == "," else start + "}\r\n"
        if self._then:
            self._then()

    def interrupt(self) -> "Iterator[str]":
        """Ctrl-C. The outputs go safe and the watchdog stays armed, so control is back in 3 s."""
        self.only_reading = False
        return self._interrupt()

    def _interrupt(self) -> "Iterator[str]":
        controller = self._controller
        # A stream of stray bytes would otherwise stop every boot before it had cooled anything.
        while controller.car.guard_counts and not controller.car.overheating:
            yield ""
        if controller.car.overheating:
            yield "error it is overheating: let it cool first\r\n"
            return
        controller.health.note_interrupt()
        raise KeyboardInterrupt

    def do_help(self) -> "Fields":
        yield "commands", [f"{verb} {_USAGE[verb]}".strip() for verb in sorted(_USAGE)]

    def do_hello(self) -> "Fields":
        yield "protocol", _PROTOCOL
        config = self._controller.config
        yield "radfan", {"version": VERSION, "slot": config.slot, "on_trial": config.on_trial}
        yield "identity", self._settings.get("identity")
        yield "mode", self._controller.mode
        yield "confirmed", self._confirmed
        yield "pause_ends_with_key", config.ignition_on_pin

    def do_source(self) -> "Fields":
        yield "source", self._controller.config.source()

    def do_status(self) -> "Fields":
        yield "faults", self._controller.faults.active_codes()
        controller = self._controller
        if controller.mode != reasons.NORMAL:
            yield "mode", controller.mode
            return
        yield "fans", {fan.name: [fan.level, fan.reason] for fan in controller.fans}
        yield "readings", controller.readings.snapshot(controller.reading_names)
        raws = {sensor.name: sensor.raw for sensor in controller.sensors}
        yield "raw", [raws.get(name) for name in self._settings["on_adc"]]
        if bus := controller.bus:
            yield "arriving", [name for name, one in bus.signals.items() if one.silence == LIVE]
            if bus.obd:
                yield "obd", bus.obd.state()
        after_run = controller.supervisor.after_run
        if after_run and (after_run.watching() or after_run.running()):
            yield "after_run_ms" if after_run.running() else "watching_ms", after_run.left_ms
        if shift_dc := controller.fans[0].strategy.shift_dc:
            yield "shift_dc", shift_dc
        if self._overrides and self._overrides.active:
            yield "overridden", True

    def do_timing(self) -> "Fields":
        stopwatch = self._running().scheduler.stopwatch()
        return iter((("mean_us", stopwatch.mean_us), ("worst_us", stopwatch.worst_us)))

    def _log(self) -> FaultLog:
        memory = self._controller.fault_memory
        return memory.up_to_date() if memory else FaultLog()

    def do_faults(self) -> "Fields":
        log = self._log()
        yield from log.entries()
        yield "totals", log.totals()

    def do_traceback(self) -> "Fields":
        yield "text", _in_pieces(flash.read(tracebacks.FILE))

    def do_clear(self) -> None:
        if not self._log().erase_faults():
            raise Refused("the flash cannot be written")
        flash.remove(tracebacks.FILE)
        health = self._controller.health
        if health.is_whole():
            health.forgive()
        for fault in self._controller.faults.all:
            fault.counted = False  # One that is still there comes straight back.
        self._controller.faults.note_change()

    def do_history(self) -> "Fields":
        yield "files", flash.names(drive_names.FOLDER)
        recorder = self._controller.recorder
        yield "layout", _in_pieces(recorder.layout) if recorder else None
        yield "short_of_room", flash.free_bytes() < drive_names.UPDATE_NEEDS_BYTES

    def do_recorded(self, name: str, offset: str) -> "Fields":
        if "/" in name or not offset.isdigit() or len(offset) > 6:
            raise Refused("name a file that history lists, and a place in it")
        try:
            data = flash.part(drive_names.FOLDER + "/" + name, int(offset), drive_names.PIECE_BYTES)
        except OSError:
            raise Refused("that part cannot be read") from None
        return iter((("data", (b2a_base64(piece)[:-1] for piece in _in_pieces(data))),))

    def _running(self) -> Controller:
        if self._controller.mode != reasons.NORMAL:
            raise Refused(self._controller.mode)
        return self._controller

    def _override(self, method: str, name: str, value: str) -> None:
        self._running()
        try:
            getattr(self._overrides, method)(name, None if value == "failed" else int(value))
        except ValueError as error:
            raise Refused(error) from None

    def do_force(self, fan: str, level: str) -> None:
        self._override("force", fan, level)

    def do_duty(self, fan: str, duty_permille: str) -> None:
        self._override("duty", fan, duty_permille)

    def _tester(self) -> "Probe":
        probe = self._running().probe
        if not probe:
            raise Refused("this is not a fan tester")
        return probe

    def do_frequency(self, fan: str, frequency_hz: str) -> None:
        self._tester()  # In a car, an overheat would meet a fan that had a strange signal.
        self._override("frequency", fan, frequency_hz)

    def do_probe(self) -> "Fields":
        probe = self._tester()
        held = self._overrides is not None and self._overrides.renew()
        faults = self._controller.faults.active_codes()
        return iter((("held", held), ("faults", faults), ("samples", probe.take())))

    def do_inject(self, reading: str, value: str) -> None:
        self._override("inject", reading, value)

    def do_keep(self) -> None:
        if not (self._overrides and self._overrides.renew()):
            raise Refused("no override is in force")

    def do_release(self) -> None:
        if self._overrides:
            self._overrides.release()

    def do_confirm(self, key: str) -> None:
        if key not in self._confirmed:
            keys = (self._confirmed + [key])[-_MOST_CONFIRMED:]
            if not flash.write(_BENCH_FILE, record.pack(_BENCH_KIND, {"keys": keys})):
                raise Refused("the flash cannot be written")
            self._confirmed = keys

    def do_reset(self) -> None:
        self._then = self._restart

    def do_update(self, word: str) -> None:
        self._check_pause(word)
        gc.collect()
        from radfan.runtime.pause import begin_update  # Only now, since it takes 2 KB of heap.

        self._then = lambda: self._leave_for_update(begin_update)

    def do_service(self, word: str) -> None:
        self._check_pause(word)
        self._then = self._restart_for_service

    def _check_pause(self, word: str) -> None:
        if word != "begin":
            raise Refused("this stops the fans: add the word begin")
        if self._controller.car.overheating:
            raise Refused("it is overheating: let it cool first")

    def _restart(self) -> None:
        self._controller.stop()
        chip.restart()

    def _restart_for_service(self) -> None:
        self._controller.stop()
        self._controller.health.ask_for_service()  # Last, since a failure in that would erase it.
        chip.restart()

    def _leave_for_update(self, begin_update: "Callable[[Backup], None]") -> None:
        """To the REPL, where the host must keep feeding. If it goes away, control comes back."""
        health = self._controller.health
        self._controller.stop()
        health.forgive()  # The new firmware starts with a clean sheet.
        health.note_interrupt()
        begin_update(health.memory)
        chip.start_watchdog(_UPDATE_WATCHDOG_MS)  # Last, so that a hang above still ends in 3 s.
        raise KeyboardInterrupt
