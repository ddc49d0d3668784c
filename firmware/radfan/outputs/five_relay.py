"""GM's three lines and five relays: fans in series, in parallel through resistors, or direct."""

from micropython import const

from radfan.hal.pins import OutputPin
from radfan.outputs.base import Output

# Patterns. The first four are also the levels that ask for them.
_OFF = const(0)
_LOW = const(1)  # low
_MEDIUM = const(2)  # mid
_HIGH = const(3)  # low, mid and high
_TRANSIT = const(4)  # low and mid, only on the way into or out of _HIGH

# Time is counted from the start of a pass, and a relay may open this far into one.
_PIN_LAG_MS = const(10)


class FiveRelay(Output):
    """One pin moves at a time, and each move lands on one of the five patterns above.

    With no `high`, it keeps the two windings of a two-speed motor apart.
    """

    def __init__(self, spec: dict) -> None:
        # An ESP32 can keep its pins through a reset. This order is safe from any pattern.
        high = spec["high"] and OutputPin(spec["high"])
        self._low = OutputPin(spec["low"])
        self._mid = OutputPin(spec["mid"])
        self._high = high or self._low  # Which is then only ever turned off with `low`.
        self.relays = (self._low, self._mid, high) if high else (self._low, self._mid)
        self._dead_ms: int = spec["dead_ms"] + _PIN_LAG_MS
        self._step_ms: int = spec["step_ms"]
        self._pattern = _OFF
        self._wait_ms = self._dead_ms  # A reset may only just have opened a relay.
        self.busy = self.on = False

    def drive(self, level: int, elapsed_ms: int) -> None:
        if self._wait_ms > 0:
            self._wait_ms -= elapsed_ms
        if level != self._pattern:
            self._open_for(level)
            if level != self._pattern and self._wait_ms <= 0:
                self._close_next(level)
        self.busy = level != self._pattern
        self.on = self._pattern != _OFF

    def release(self) -> None:
        self._high.set(False)
        self._low.set(False)
        self._mid.set(False)
        self._pattern = _OFF
        self._wait_ms = self._dead_ms

    def _open_for(self, level: int) -> None:
        pattern = self._pattern
        if pattern == _OFF:
            return
        if pattern == _LOW or level < _MEDIUM:
            self.release()
        elif level == _MEDIUM:
            self._high.set(False)
            self._low.set(False)
            self._pattern = _MEDIUM
            self._wait_ms = self._step_ms

    def _close_next(self, level: int) -> None:
        if level == _LOW:
            self._low.set(True)
            self._pattern = _LOW
        elif self._pattern == _OFF:
            self._mid.set(True)
            self._pattern = _MEDIUM
        elif self._pattern == _MEDIUM:
            self._low.set(True)
            self._pattern = _TRANSIT
        else:
            self._high.set(True)
            self._pattern = _HIGH
        self._wait_ms = self._step_ms
