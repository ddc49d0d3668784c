"""Debounced on/off inputs."""

from radfan.core.readings import LIVE, Readings
from radfan.hal.pins import input_pin


class Switches:
    """A level counts once two passes in a row have seen it: within 40 ms, but never in 15 ms.

    The switches are handled together, one bit each, because this runs in every pass.
    """

    def __init__(self, specs: list[dict], readings: Readings) -> None:
        self._readings = readings
        self._pin_readers = [input_pin(spec).value for spec in specs]
        self._names = [spec["reading"] for spec in reversed(specs)]
        self._active_low_bits = 0
        for spec in specs:
            self._active_low_bits = self._active_low_bits << 1 | spec["active_low"]
        self._stable_bits = self._previous_bits = 0
        self.poll()
        self._stable_bits = self._previous_bits
        self._publish(-1)

    def poll(self) -> bool:
        """Sample every switch. True if a reading changed."""
        bits = 0
        for read in self._pin_readers:
            bits = bits << 1 | read()
        stable_bits = self._stable_bits
        changed_bits = (bits ^ stable_bits) & (self._previous_bits ^ stable_bits)
        self._previous_bits = bits
        if not changed_bits:
            return False
        self._stable_bits = stable_bits ^ changed_bits
        self._publish(changed_bits)
        return True

    def _publish(self, changed_bits: int) -> None:
        on_bits = self._stable_bits ^ self._active_low_bits
        bit = 1
        for name in self._names:
            if changed_bits & bit:
                self._readings.put_switch(name, on_bits & bit != 0, LIVE)
            bit <<= 1
