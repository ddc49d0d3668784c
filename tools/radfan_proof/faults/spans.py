"""Conditions over a whole run, as integers with one bit for each 10 ms. Bit 0 is the start.

A negative integer is a condition that lasts for ever. A rule over a run is then a few operations
on integers, which is quick, and is nothing like the firmware's way of working pass by pass.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Generic, TypeVar

TICK_MS = 10
T = TypeVar("T")


def span(start_ms: int, end_ms: int | None = None) -> int:
    """From the start up to the end, or for ever."""
    first = 1 << max(start_ms, 0) // TICK_MS
    return -first if end_ms is None else (1 << max(end_ms, start_ms, 0) // TICK_MS) - first


def at(time_ms: int) -> int:
    return span(time_ms, max(time_ms, 0) + TICK_MS)


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def later(mask: int, by_ms: int) -> int:
    return mask << by_ms // TICK_MS if by_ms >= 0 else mask >> -by_ms // TICK_MS


def within(mask: int, last_ms: int) -> int:
    """It is true now, or has been at some moment in the last so long."""
    reach, ticks = 1, last_ms // TICK_MS + 1
    while mask and reach < ticks:
        step = min(reach, ticks - reach)
        mask |= mask << step
        reach += step
    return mask


def held(mask: int, for_ms: int) -> int:
    """It has been true without a break for this long."""
    return ~within(~mask, for_ms) & span(for_ms)


def around(mask: int, by_ms: int) -> int:
    return mask | later(within(mask, 2 * by_ms), -by_ms)


def latch(sets: int, clears: int) -> int:
    """True from each `sets` until the next `clears`, which wins a tie."""
    keeps = ~clears
    sets &= keeps
    return ((keeps + sets) ^ keeps | sets) & keeps  # The carry runs to the end of the stretch.


def rises(mask: int) -> int:
    return mask & ~(mask << 1)


def falls(mask: int) -> int:
    return ~mask & mask << 1


def first_ms(mask: int) -> int:
    return ((mask & -mask).bit_length() - 1) * TICK_MS


def stretches(mask: int, end_ms: int) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch in which it is true."""
    mask &= span(0, end_ms)
    while mask:
        start_ms = first_ms(mask)
        stop_ms = first_ms(~mask & span(start_ms))
        yield start_ms, stop_ms
        mask &= span(stop_ms)


def length_ms(mask: int) -> int:
    return mask.bit_count() * TICK_MS


def in_all(mask: int, total_ms: int, clears: int, end_ms: int) -> int:
    """From when its stretches since the last `clears` add up to this, until the next."""
    reached = 0
    for from_ms, to_ms in stretches(latch(mask, clears), end_ms):
        left_ms = total_ms
        for start_ms, stop_ms in stretches(mask & span(from_ms), to_ms):
            if stop_ms - start_ms >= left_ms:
                reached |= span(start_ms + left_ms - TICK_MS, to_ms)
                break
            left_ms -= stop_ms - start_ms
    return reached


class Track(Generic[T]):
    """A value that holds until its next change."""

    def __init__(self, changes: Iterable[tuple[int, T]] = ()) -> None:
        self.changes: list[tuple[int, T]] = []
        self._masks: dict[T, int] = {}
        for time_ms, value in changes:
            self.put(time_ms, value)

    def put(self, time_ms: int, value: T) -> None:
        if not self.changes or self.changes[-1][1] != value:
            self.changes.append((time_ms, value))
            self._masks = {}

    @property
    def masks(self) -> dict[T, int]:
        """When it had each of its values."""
        if not self._masks:
            ends_ms = [*(time_ms for time_ms, _ in self.changes[1:]), None]
            for (time_ms, value), end_ms in zip(self.changes, ends_ms, strict=False):
                self._masks[value] = self._masks.get(value, 0) | span(time_ms, end_ms)
        return self._masks

    def steps(self) -> list[tuple[int, float]]:
        """When it went from one number to the next, and by how much."""
        numbers = [(t, float(v)) for t, v in self.changes if isinstance(v, int | float)]
        return [(time_ms, now - was) for (_, was), (time_ms, now) in pairwise(numbers)]

    def equals(self, value: object) -> int:
        return union(mask for own, mask in self.masks.items() if own == value)

    def where(self, test: Callable[[T], object]) -> int:
        return union(mask for value, mask in self.masks.items() if test(value))
