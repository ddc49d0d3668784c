"""What each command does. A reply comes in pieces, so that no one piece holds up a pass."""

import json

from micropython import const

from radfan import VERSION
from radfan.hal import chip, flash
from radfan.storage import config, fault_log, record

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from radfan.console.overrides import Overrides
    from radfan.hal.stopwatch import Stopwatch

    Fields = Iterator[tuple[str, object]]

_PROTOCOL = const(1)
_BENCH_FILE = const("radfan.bench")
_BENCH_KIND = const("radfan-bench 1")
_MOST_CONFIRMED = const(8)
_UPDATE_WATCHDOG_MS = const(8000)
_PASSES_TO_DECIDE = const(5)
_COOL_FIRST_MS = const(8000)  # mpremote waits ten seconds for the REPL.
_READING = ("help", "hello", "status", "source", "timing", "keep")
_USAGE = {
    "help": "",
    "hello": "",
    "status": "",
    "source": "",
    "timing": "",
    "faults": "",
    "clear": "",
    "force": "FAN LEVEL",
    "duty": "FAN THOUSANDTHS",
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


class Commands:
    def __init__(self, controller: "Any") -> None:
        self._controller = controller
        self._normal = hasattr(controller, "fans")  # Otherwise it is minimal mode.
        self._settings = (config.load()[0] or {}).get("console", {})
        self._confirmed = (record.unpack(_BENCH_KIND, flash.read(_BENCH_FILE)) or {"keys": []})[
            "keys"
        ]
        self._overrides: Overrides | None = None
        self._stopwatch: Stopwatch | None = None
        self._then: Any = None
        self._up_ms = 0
        self.only_reading = True

    def tick(self, elapsed_ms: int) -> None:
        if self._up_ms < _COOL_FIRST_MS:
            self._up_ms += elapsed_ms
        if self._overrides:
            self._overrides.tick(elapsed_ms)

    def answer(self, line: str | None) -> "Iterator[str]":
        words = (line or "").split()
        tag = words.pop(0) + " " if words and words[0].startswith("@") else ""
        verb = words[0].lower() if words else ""
        self.only_reading = verb in _READING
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
            fields = getattr(self, "_" + verb)(*arguments) or ()
        except Refused as refusal:
            yield f"{tag}error {refusal}\r\n"
            return
        start = tag + "ok {"
        for name, value in fields:
            yield start + '"' + name + '":' + json.dumps(value, separators=(",", ":"))
            start = ","
        yield "}\r\n" if start == "," else start + "}\r\n"
        if self._then:
            self._then()

    def interrupt(self) -> "Iterator[str]":
        """Ctrl-C. The watchdog stays armed, so control is back within three seconds."""
        self.only_reading = False
        return self._interrupt()

    def _interrupt(self) -> "Iterator[str]":
        controller = self._controller
        while self._normal and not controller.readings.settled:
            yield ""
        if controller.health.interrupted:
            # A stream of stray bytes would otherwise stop every boot before it had cooled anything.
            for _ in range(_PASSES_TO_DECIDE):
                yield ""
            while self._cooling() and self._up_ms < _COOL_FIRST_MS:
                yield ""
            if self._overheating():
                yield "error it is overheating: one Ctrl-C a minute\r\n"
                return
        controller.health.note_interrupt()
        raise KeyboardInterrupt

    def _overheating(self) -> bool:
        return self._normal and self._controller.supervisor.overheat.active

    def _cooling(self) -> bool:
        controller = self._controller
        return (
            any(fan.level for fan in controller.fans) if self._normal else controller.steps_wanted
        )

    def _help(self) -> "Fields":
        yield "commands", [f"{verb} {_USAGE[verb]}".strip() for verb in sorted(_USAGE)]

    def _hello(self) -> "Fields":
        yield "protocol", _PROTOCOL
        yield "radfan", {"version": VERSION, "slot": config.SLOT, "on_trial": config.on_trial()}
        yield "identity", self._settings.get("identity")
        yield "mode", "normal" if self._normal else self._controller.reason
        yield "confirmed", self._confirmed

    def _source(self) -> "Fields":
        yield "source", self._settings.get("source")

    def _status(self) -> "Fields":
        controller = self._controller
        yield "faults", controller.faults.active_codes()
        if not self._normal:
            yield "mode", controller.reason
            return
        yield "fans", {fan.name: [fan.level, fan.reason] for fan in controller.fans}
        yield "readings", controller.readings.snapshot(controller.history.reading_names)
        yield "raw", [sensor.median for sensor in controller.sensors]
        after_run = getattr(controller.supervisor, "after_run", None)
        if after_run and (after_run.watching() or after_run.running()):
            yield "after_run_ms" if after_run.running() else "watching_ms", after_run.left_ms
        if self._overrides and self._overrides.active:
            yield "overridden", True

    def _timing(self) -> "Fields":
        from radfan.hal.stopwatch import Stopwatch

        scheduler = self._running().scheduler
        if not self._stopwatch:
            self._stopwatch = Stopwatch(scheduler.run_pass)
            scheduler.run_pass = self._stopwatch.run
        return iter((("mean_us", self._stopwatch.mean_us), ("worst_us", self._stopwatch.worst_us)))

    def _faults(self) -> "Fields":
        log = fault_log.up_to_date(self._controller) if self._normal else fault_log.load()
        yield from log.pop("faults").items()
        yield "totals", log

    def _clear(self) -> None:
        log = fault_log.load()
        if log["faults"]:
            log["faults"] = {}
            if not fault_log.store(log):
                raise Refused("the flash cannot be written")
        if self._normal:
            self._controller.history.faults = {}
            self._controller.health.forgive()
            for fault in self._controller.faults.all:
                fault.counted = False  # One that is still there comes straight back.

    def _running(self) -> "Any":
        if not self._normal:
            raise Refused(self._controller.reason)
        return self._controller

    def _override(self, method: str, name: str, value: str) -> None:
        from radfan.console.overrides import Overrides

        if not self._overrides:
            self._overrides = Overrides(self._running(), self._settings["limits"])
        try:
            getattr(self._overrides, method)(name, None if value == "failed" else int(value))
        except ValueError as error:
            raise Refused(error) from None

    def _force(self, fan: str, level: str) -> None:
        self._override("force", fan, level)

    def _duty(self, fan: str, duty_permille: str) -> None:
        self._override("duty", fan, duty_permille)

    def _inject(self, reading: str, value: str) -> None:
        self._override("inject", reading, value)

    def _keep(self) -> None:
        if not (self._overrides and self._overrides.renew()):
            raise Refused("no override is in force")

    def _release(self) -> None:
        if self._overrides:
            self._overrides.release()

    def _confirm(self, key: str) -> None:
        if key not in self._confirmed:
            keys = (self._confirmed + [key])[-_MOST_CONFIRMED:]
            if not flash.write(_BENCH_FILE, record.pack(_BENCH_KIND, {"keys": keys})):
                raise Refused("the flash cannot be written")
            self._confirmed = keys

    def _reset(self) -> None:
        self._then = self._restart

    def _update(self, word: str) -> None:
        self._check_pause(word)
        self._then = self._leave_for_update

    def _service(self, word: str) -> None:
        self._check_pause(word)
        self._then = self._restart_for_service

    def _check_pause(self, word: str) -> None:
        if word != "begin":
            raise Refused("this stops the fans: add the word begin")
        if self._overheating():
            raise Refused("it is overheating: let it cool first")

    def _stop(self) -> None:
        controller = self._controller
        if not self._normal:
            controller.release()
            return
        for fan in reversed(controller.fans):
            controller.outputs[fan.name].release()
        if controller.history.faults:
            fault_log.save(controller)

    def _restart(self) -> None:
        self._stop()
        chip.restart()

    def _restart_for_service(self) -> None:
        self._controller.health.ask_for_service()
        self._restart()

    def _leave_for_update(self) -> None:
        """To the REPL, where the host must keep feeding. If it goes away, control comes back."""
        chip.start_watchdog(_UPDATE_WATCHDOG_MS)
        self._stop()
        self._controller.health.forgive()  # The new firmware starts with a clean sheet.
        self._controller.health.note_interrupt()
        raise KeyboardInterrupt
