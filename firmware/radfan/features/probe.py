"""A fan tester's raw samples, one in every pass, and its current limit."""

from array import array

from micropython import const

from radfan.core.job import Job
from radfan.features.kit import Kit
from radfan.hal.clock import Clock

_SAMPLES = const(200)
_MOST_IN_A_REPLY = const(60)


class Probe(Job):
    """A sample is the milliseconds since the last, the current, and the new pulses.

    Its time is negative while the fan has no power. The median that a `Sensor` takes would hide
    an inrush.
    """

    def __init__(self, spec: dict, kit: Kit) -> None:
        sources = {sensor.name: sensor.source for sensor in kit.sensors}
        self._current = sources.get("fan_current_da")
        self._pulses = sources.get("fan_rpm")
        self._fan = kit.fans[0]
        self._relay = kit.outputs[spec["relay"]]
        self._limit_da: int = spec["limit_da"]
        self._inrush_ms: int = spec["inrush_ms"]
        self._fault = kit.faults.add("P0484")
        self._clock = Clock()
        self._samples = array("h", [0] * 3 * _SAMPLES)
        self._next = self._count = self._last_total = self._over_ms = 0

    def after_decision(self, elapsed_ms: int) -> None:
        self.poll()

    def poll(self) -> bool:
        elapsed_ms = min(self._clock.lap_ms(), 30_000)
        current_da = self._current.peek() if self._current else 0
        total = self._pulses.peek() if self._pulses else 0
        samples, at = self._samples, 3 * self._next
        samples[at] = elapsed_ms if self._relay.on else -elapsed_ms
        samples[at + 1] = current_da
        samples[at + 2] = (total - self._last_total) & 0x3FFF
        self._last_total = total
        self._next = (self._next + 1) % _SAMPLES
        self._count = min(self._count + 1, _SAMPLES)
        return self._limit(abs(current_da), elapsed_ms)

    def _limit(self, current_da: int, elapsed_ms: int) -> bool:
        """True as it trips. A sensor whose wire has broken reads far over the limit too."""
        fan = self._fan
        if fan.forced_level is None:
            self._over_ms = 0
            self._fault.active = False
        elif not self._fault.active:
            # It falls no faster than it rose, so that noise about the limit cannot reset it.
            over = current_da > self._limit_da
            self._over_ms = max(self._over_ms + (elapsed_ms if over else -elapsed_ms), 0)
            self._fault.active = self._over_ms >= self._inrush_ms
        trips = self._fault.active and not fan.resting_from_jam
        fan.report_turning(self._fault.active, self._fault.active)
        return trips

    def take(self) -> list[int]:
        """The oldest that have not been taken, three numbers to each. Allocates."""
        count = min(self._count, _MOST_IN_A_REPLY)
        first = 3 * (self._next - self._count)
        self._count -= count
        return [self._samples[(first + i) % (3 * _SAMPLES)] for i in range(3 * count)]
