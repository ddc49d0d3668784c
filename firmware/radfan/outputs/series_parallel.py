"""Two lines and three relays: `low` runs the fans in series, and `high` as well, in parallel."""

from radfan.hal.pins import OutputPin
from radfan.outputs.base import Output


class SeriesParallel(Output):
    """`high` is never on alone, and follows `low` only once the fans are turning."""

    def __init__(self, spec: dict) -> None:
        high = OutputPin(spec["high"])  # An ESP32 can keep its pins through a reset.
        self.relays = (OutputPin(spec["low"]), high)
        self._step_ms: int = spec["step_ms"]
        self._closed = self._wait_ms = 0
        self.busy = self.on = False

    def drive(self, level: int, elapsed_ms: int) -> None:
        if self._wait_ms > 0:
            self._wait_ms -= elapsed_ms
        while self._closed > level:
            self._closed -= 1
            self.relays[self._closed].set(False)
        if self._closed < level and (self._wait_ms <= 0 or not self._closed):
            self.relays[self._closed].set(True)
            self._closed += 1
            self._wait_ms = self._step_ms
        self.busy = self._closed != level
        self.on = self._closed > 0

    def release(self) -> None:
        self._closed = 2
        self.drive(0, 0)
