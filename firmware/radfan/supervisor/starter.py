"""Keeps the fans off while the starter needs the battery."""

from micropython import const

from radfan.core.faults import Faults
from radfan.core.timing import FOREVER_MS, NOT_HELD, held
from radfan.supervisor.chatter import Chatter

_LOOSE_AFTER_STARTS = const(6)


class Starter:
    def __init__(self, spec: dict, faults: Faults, was_stuck: bool, was_loose: bool) -> None:
        self._limit_ms: int = spec["limit_ms"]
        self._delay_ms: int = spec["delay_ms"]
        self._fault = faults.add("P0615")
        self._chatter = Chatter(_LOOSE_AFTER_STARTS, was_loose)
        self._signal_ms = FOREVER_MS if was_stuck else NOT_HELD
        self._hold_off_ms = 0
        self.cranking = False
        self.stuck = was_stuck
        self.loose = was_loose

    def update(self, signal: bool, elapsed_ms: int) -> bool:
        """True while the fans must be off."""
        if self._hold_off_ms > 0 and not self.cranking:
            self._hold_off_ms -= elapsed_ms
        if signal or self._chatter.count:
            self.loose = self._chatter.update(signal, elapsed_ms)
        if signal:
            self._signal_ms = held(self._signal_ms, True, elapsed_ms)
            self.stuck = self._signal_ms > self._limit_ms
        else:
            self._signal_ms = NOT_HELD
            self.stuck = False
        ignored = self._fault.active = self.stuck or self.loose
        self.cranking = signal and not ignored
        if self.cranking:
            self._hold_off_ms = self._delay_ms
            return True
        return self._hold_off_ms > 0
