"""The unit of a column that has none, from its readings and from its neighbours."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from radfan_tools.schema.column_units import find_unit

# An engine's peak coolant reading can be °C in the first span, and only °F in the second.
_PEAK_C, _PEAK_F = (70, 130), (150, 300)
_JUMP = 40  # No coolant changes this much between two readings.
_NOT_AVAILABLE = (215, 255)  # 0xFF, with OBD's offset and without.
_SHORT_RUN, _RARE = 10, 50
_MARKED = re.compile(r"(?i)[(\[{]([^()\[\]{}]+)[)\]}]|((?:°|deg) ?\w+)\W*$|temp\w*[\s_]+(\w)$")


def stated_units(kind: str, headings: Iterable[str], units_row: Iterable[str]) -> set[str]:
    marked = ("".join(groups) for heading in headings for groups in _MARKED.findall(heading))
    return {unit for text in (*marked, *units_row) if (unit := find_unit(kind, text))} - {"K"}


class _Run(NamedTuple):
    """Readings with no jump between them."""

    length: int
    low: float
    high: float
    then_falls: bool = False


def _runs(numbers: Iterable[float]) -> Iterator[_Run]:
    length, low, high, last = 0, 0.0, 0.0, 0.0
    for number in numbers:
        if length and abs(number - last) > _JUMP:
            yield _Run(length, low, high, number < last)
            length = 0
        if not length or number < low:
            low = number
        if not length or number > high:
            high = number
        length, last = length + 1, number
    if length:
        yield _Run(length, low, high)


def believable_peak(numbers: Iterable[float]) -> float:
    """A few readings that stand far above those beside them are left out."""
    peaks, counts = {False: -math.inf, True: -math.inf}, {False: 0, True: 0}  # By whether stray.
    for run in _runs(numbers):
        flat = run.low == run.high or run.length <= _SHORT_RUN
        odd = run.then_falls or run.high in _NOT_AVAILABLE or _RARE * run.length < counts[False]
        stray = flat and odd and run.high > _PEAK_C[1]
        peaks[stray] = max(peaks[stray], run.high)
        counts[stray] += run.length
    return peaks[False] if counts[True] < counts[False] else max(peaks.values())


def unit_by_peak(peak: float) -> str | None:
    spans = {"°C": _PEAK_C, "°F": _PEAK_F}
    return next((unit for unit, (low, high) in spans.items() if low <= peak <= high), None)
