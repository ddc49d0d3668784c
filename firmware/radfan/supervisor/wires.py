"""The wires that the car is judged by, each conditioned once. Either kind has a single timer."""

from micropython import const

from radfan.core.timing import FOREVER_MS

_DROP_MS = const(2000)
_STEADY_MS = const(60_000)
_TRUST_AFTER_MS = const(10_000)


class Steady:
    """Ignition or `engine_running`. Once it has flickered, a drop counts only if it lasts."""

    def forget(self) -> None:
        """It comes before any `is_on`."""
        self._wire = self._flickers = False
        self._unchanged_ms = _STEADY_MS

    def is_on(self, wire: bool, elapsed_ms: int) -> bool:
        if self._unchanged_ms < _STEADY_MS:
            self._unchanged_ms += elapsed_ms
            self._flickers = self._flickers and self._unchanged_ms < _STEADY_MS
        if wire != self._wire:
            self._flickers = self._flickers or (wire and self._unchanged_ms < _DROP_MS)
            self._wire = wire
            self._unchanged_ms = 0
        return wire or (self._flickers and self._unchanged_ms < _DROP_MS)


class Starter:
    """The cranking wire. It is ignored once it has stuck, or has had to be overridden."""

    def __init__(self, spec: dict) -> None:
        self._limit_ms: int = spec["limit_ms"]
        self._delay_ms: int = spec["delay_ms"]

    def recall(self, ignored: bool) -> None:
        """It comes before any `is_cranking`."""
        self.ignored = ignored
        self.holds_fans_off = self._wire = False
        self._unchanged_ms = 0 if ignored else FOREVER_MS

    def is_cranking(self, wire: bool, overridden: bool, elapsed_ms: int) -> bool:
        if wire != self._wire:
            self._wire = wire
            self._unchanged_ms = 0
        elif self._unchanged_ms < FOREVER_MS:
            self._unchanged_ms += elapsed_ms
        if wire:
            self.ignored = self.ignored or overridden or self._unchanged_ms > self._limit_ms
        elif self._unchanged_ms >= (_TRUST_AFTER_MS if self.ignored else self._delay_ms):
            self.ignored = False
            self._unchanged_ms = FOREVER_MS
        self.holds_fans_off = not self.ignored and self._unchanged_ms != FOREVER_MS
        return wire and not self.ignored
