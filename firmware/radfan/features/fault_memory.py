"""Gathers faults and running totals in passes, and decides when they are written to flash."""

from micropython import const

from radfan.core.job import Job
from radfan.features.kit import Kit
from radfan.outputs.base import Output
from radfan.storage.fault_log import FaultLog
from radfan.supervisor.fan import Fan

# The wear bound: a write a minute, plus one for each code's first time.
_LEAST_GAP_MS = const(60_000)
_TOTALS_EVERY_MS = const(600_000)
_FANS_FIRST_MS = const(2000)  # A new fault's write waits until the fans have answered it.
_LONGEST_MS = const(1 << 28)
_NOT_DUE = const(1 << 29)


class _FanUse:
    def __init__(self, fan: Fan, output: Output) -> None:
        self.fan = fan
        self.relays = output.relays
        self.running_ms = 0  # Not yet in the log.


class FaultMemory(Job):
    """It reads the flash only when it is built, so nothing but a write ever holds control up."""

    def __init__(self, spec: dict, kit: Kit) -> None:
        self._reading_names: list[str] = spec["readings"]
        self._readings = kit.readings
        self._car = kit.car
        self._faults = kit.faults
        self._uses = [_FanUse(fan, kit.outputs[fan.name]) for fan in kit.fans]
        self._log = FaultLog()
        self._peak_dc = self._since_write_ms = self._changes_seen = 0
        self._news = self._changed = self._faults_unsaved = False
        self._write_at_ms = _NOT_DUE

    def drop(self) -> None:
        self._faults.unsaved = False

    def up_to_date(self) -> FaultLog:
        """The log, with the totals so far. Allocates."""
        log = self._log
        if self._peak_dc > (log.peak_coolant_dc or 0):
            log.peak_coolant_dc = self._peak_dc
        for use in self._uses:
            name = use.fan.name
            log.fan_s[name] = log.fan_s.get(name, 0) + use.running_ms // 1000
            use.running_ms %= 1000
            for relay in use.relays:
                log.relay_cycles[relay.name] = (
                    log.relay_cycles.get(relay.name, 0) + relay.take_closings()
                )
        return log

    def save_faults(self) -> None:
        """Before control is given up."""
        if self._faults_unsaved:
            self._save()

    def _save(self) -> None:
        # What a failed write held goes out with the next one.
        self._faults_unsaved = not self.up_to_date().store() and self._faults_unsaved

    def sample(self, elapsed_ms: int) -> None:
        faults = self._faults
        if faults.changes != self._changes_seen and faults.false_for_ms <= 0:
            self._changes_seen = faults.changes
            self._news = True
        running = False
        for use in self._uses:
            if use.fan.level and use.running_ms < _NOT_DUE:
                use.running_ms += elapsed_ms
                running = self._changed = True
        coolant_dc = self._readings.coolant_dc.value
        if coolant_dc is not None and coolant_dc > self._peak_dc:
            self._peak_dc = coolant_dc
            self._changed = True
        since_write_ms = self._since_write_ms
        at_rest = not (self._car.key_on or running)
        if self._changed and (since_write_ms >= _TOTALS_EVERY_MS or at_rest):
            self._changed = False
            self._write_by(_LEAST_GAP_MS)
        if since_write_ms < _LONGEST_MS:
            self._since_write_ms = since_write_ms + elapsed_ms
        faults.unsaved = self._news or self._write_at_ms != _NOT_DUE

    def _write_by(self, since_write_ms: int) -> None:
        self._write_at_ms = min(self._write_at_ms, since_write_ms)

    def chore(self, may_write: bool) -> None:
        if self._news and self._readings.settled:
            self._news = False
            self._count_new_faults()
        elif may_write and self._since_write_ms >= self._write_at_ms:
            self._since_write_ms = 0
            self._write_at_ms = _NOT_DUE
            self._changed = False
            self._save()

    def _count_new_faults(self) -> None:
        soon_ms = self._since_write_ms + _FANS_FIRST_MS
        for fault in self._faults.all:
            if fault.active and not fault.counted:
                first = fault.code not in self._log.faults
                self._write_by(soon_ms if first else max(soon_ms, _LEAST_GAP_MS))
                self._log.count(fault.code, self._readings.snapshot(self._reading_names))
                self._faults_unsaved = True
            fault.counted = fault.active
