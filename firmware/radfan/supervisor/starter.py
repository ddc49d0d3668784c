"""Keeps the fans off while the starter needs the battery."""

from radfan.faults import Faults
from radfan.timing import FOREVER_MS, NOT_HELD, held


class Starter:
    def __init__(self, spec: dict, faults: Faults, was_stuck: bool) -> None:
        self._limit_ms: int = spec["limit_ms"]
        self._delay_ms: int = spec["delay_ms"]
        self.stuck = faults.add("P0615")
        self.stuck.active = was_stuck
        self._signal_ms = FOREVER_MS if was_stuck else NOT_HELD
        self._since_ms = FOREVER_MS
        self.cranking = False

    def update(self, signal: bool, elapsed_ms: int) -> bool:
        """True while the fans must be off."""
        self._signal_ms = held(self._signal_ms, signal, elapsed_ms)
        stuck = self.stuck.active = self._signal_ms > self._limit_ms
        self.cranking = signal and not stuck
        self._since_ms = held(self._since_ms, not self.cranking, elapsed_ms)
        return self._since_ms < self._delay_ms
