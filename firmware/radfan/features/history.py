"""Gathers faults and running totals in passes, and decides when they are written to flash."""

from micropython import const

from radfan.parts import borrow

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.runtime.controller import Controller

# The wear bound: a write a minute, plus one for each code's first time.
_LEAST_GAP_MS = const(60_000)
_TOTALS_EVERY_MS = const(600_000)
_FANS_FIRST_MS = const(2000)  # A new fault's write waits until the fans have answered it.
_CONFIG_PROVEN_MS = const(4000)
_LONGEST_MS = const(1 << 28)
_NOT_DUE = const(1 << 29)


class History:
    def __init__(self, spec: dict, controller: "Controller") -> None:
        self._controller = controller
        self.reading_names: list[str] = spec["readings"]
        self.faults: dict = {}  # Not yet saved.
        self.peak_dc = 0
        self.failing = False
        self.paused = False  # What a bench override causes is not history.
        self._news = self._changed = self._config_kept = False
        self._since_write_ms = 0
        self._write_at_ms = _NOT_DUE

    @property
    def unsaved(self) -> bool:
        return self._news or self._write_at_ms != _NOT_DUE

    def sample(self, elapsed_ms: int) -> None:
        controller = self._controller
        for fault in controller.faults.all:
            if fault.active is not fault.counted and not self.paused:
                self._news = True
        running = False
        for fan in controller.fans:
            if fan.level and fan.unsaved_ms < _NOT_DUE:
                fan.unsaved_ms += elapsed_ms
                running = self._changed = True
        ignition = controller.readings.ignition
        coolant_dc = controller.readings.coolant_dc.value
        if coolant_dc is not None and coolant_dc > self.peak_dc:
            self.peak_dc = coolant_dc
            self._changed = True
        since_write_ms = self._since_write_ms
        if self._changed and (since_write_ms >= _TOTALS_EVERY_MS or not (ignition or running)):
            self._changed = False
            self._write_by(_LEAST_GAP_MS)
        if since_write_ms < _LONGEST_MS:
            self._since_write_ms = since_write_ms + elapsed_ms

    def _write_by(self, since_write_ms: int) -> None:
        self._write_at_ms = min(self._write_at_ms, since_write_ms)

    def chore(self, may_write: bool) -> None:
        if self._news and self._controller.readings.settled:
            self._news = False
            first = borrow("storage.fault_log").count_new_faults(self._controller)
            if self.faults:
                soon_ms = self._since_write_ms + _FANS_FIRST_MS
                self._write_by(soon_ms if first else max(soon_ms, _LEAST_GAP_MS))
        elif not may_write:
            return
        elif self._since_write_ms >= self._write_at_ms:
            self._since_write_ms = 0
            self._write_at_ms = _NOT_DUE
            self._changed = False
            self.failing = not borrow("storage.fault_log").save(self._controller)
        elif not self._config_kept and self._since_write_ms >= _CONFIG_PROVEN_MS:
            self._config_kept = True
            borrow("storage.config").approve()
