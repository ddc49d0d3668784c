"""Keeps an ADS1115 at work: each pass takes one channel's result, and starts the next."""

from micropython import const

from radfan.core.job import Job
from radfan.hal.ads1115 import FAILED, SUPPLY, Ads1115, as_raw
from radfan.inputs.kit import InputKit

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST_MISSES = const(3)  # In a row. Fewer are a glitch, or passes that came close together.


class Converter(Job):
    def __init__(self, spec: dict, kit: InputKit) -> None:
        self._fault = kit.faults.add("P060B")
        self._chip = Ads1115(spec)
        self._channels: list[int] = [channel for _, channel, _ in spec["inputs"]] + [SUPPLY]
        self._counts = [FAILED] * 4
        for channel in self._channels:
            self._counts[channel] = self._chip.measure(channel)
        self._turn = self._misses = self._bad_ms = 0
        self._fail_after_ms: int = spec["fail_after_ms"]
        self._chip.start(self._channels[0])
        for name, channel, ratiometric in spec["inputs"]:
            kit.on_converter[name] = self._reader(channel, ratiometric)

    def _reader(self, channel: int, ratiometric: bool) -> "Callable[[], int]":
        counts = self._counts
        return lambda: as_raw(counts[channel], counts[SUPPLY], ratiometric)

    def poll(self) -> bool:
        counts = self._chip.counts()
        if counts != FAILED:
            self._counts[self._channels[self._turn]] = counts
            self._turn = (self._turn + 1) % len(self._channels)
            self._misses = 0
        elif self._misses < _MOST_MISSES:
            self._misses += 1
        else:
            for channel in self._channels:
                self._counts[channel] = FAILED
        self._chip.start(self._channels[self._turn])
        return False

    def sample(self, elapsed_ms: int) -> None:
        if as_raw(0, self._counts[SUPPLY], False) != FAILED:
            self._bad_ms = 0
        elif self._bad_ms < self._fail_after_ms:
            self._bad_ms += elapsed_ms
        self._fault.active = self._bad_ms >= self._fail_after_ms
