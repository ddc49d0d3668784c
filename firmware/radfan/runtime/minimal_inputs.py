"""Minimal mode's own switches and sensors, since the full firmware's may be what has failed."""

from radfan.hal.chip import port
from radfan.hal.pins import input_pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SAMPLES = 5


def _reader(spec: dict) -> "Callable[[], int]":
    place = spec.get("ads1115")
    if not place:
        return port.adc_reader(spec["pin"])
    from radfan.hal.ads1115 import SUPPLY, Ads1115, as_raw

    measure = Ads1115(place).measure
    return lambda: as_raw(measure(place["channel"]), measure(SUPPLY), place["ratiometric"])


class Switch:
    """A level counts once two polls in a row have seen it."""

    def __init__(self, spec: dict) -> None:
        self._read = input_pin(spec).value
        self._off_level: int = spec["active_low"]
        self._previous = self.on = self._read() != self._off_level

    def poll(self) -> None:
        now = self._read() != self._off_level
        if now == self._previous:
            self.on = now
        self._previous = now


class Analogue:
    def __init__(self, spec: dict) -> None:
        self._read_raw = _reader(spec)
        self._low_raw, self._high_raw = spec["limits_raw"]
        self._samples: list[int] = []
        self.pending = True
        self.raw: int | None = None  # The median of five, or None if that is out of range.

    def sample(self) -> None:
        try:
            raw = self._read_raw()
        except OSError:
            raw = -1
        self._samples = self._samples[1 - _SAMPLES :] + [raw]
        self.pending = len(self._samples) < _SAMPLES
        raw = sorted(self._samples)[len(self._samples) // 2]
        self.raw = raw if self._low_raw < raw < self._high_raw and not self.pending else None
