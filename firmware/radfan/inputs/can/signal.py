"""One signal: from the bits of a frame to a reading."""

from radfan.core.readings import Reading, Readings
from radfan.inputs.can.mcp2515 import DATA_AT
from radfan.parts import attribute


class Signal:
    def __init__(self, spec: dict, readings: Readings) -> None:
        self._readings = readings
        self._name = attribute(readings, spec["reading"])
        target = getattr(readings, self._name)
        self._reading = target if isinstance(target, Reading) else None
        # Most significant first: which byte, how far up in it, and how many bits.
        self._pieces = [(DATA_AT + byte, shift, bits) for byte, shift, bits in spec["pieces"]]
        self._bytes_needed: int = spec["bytes"]
        self._sign_bit: int = spec["sign_bit"]
        self._lowest, self._highest = spec["valid"]
        self._conversion: list[int] = spec["conversion"]
        self.if_lost, self.if_asleep = spec["if_lost"], spec["if_asleep"]
        self.silent_ms = 0
        self.heard = False
        self.publish(self.if_asleep, False)

    def decode(self, frame: bytearray) -> bool:
        """True if a switch has moved. A value that cannot be real counts as silence."""
        if frame[5] & 15 < self._bytes_needed:
            return False
        raw = 0
        for index, shift, bits in self._pieces:
            raw = raw << bits | frame[index] >> shift & (1 << bits) - 1
        raw = (raw ^ self._sign_bit) - self._sign_bit
        if not self._lowest <= raw <= self._highest:
            return False
        self.heard = True
        if self._reading:
            times, plus, over = self._conversion
            self._reading.value = (raw * times + plus) // over
            self._reading.failed = False
            return False
        first, last, inverted = self._conversion
        on = (first <= raw <= last) != inverted
        if on is getattr(self._readings, self._name):
            return False
        setattr(self._readings, self._name, on)
        return True

    def publish(self, value: int | None, failed: bool) -> None:
        if self._reading:
            self._reading.value = value
            self._reading.failed = failed
        else:
            setattr(self._readings, self._name, value)
