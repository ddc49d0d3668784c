"""The time column, in any of its spellings, as seconds that only go forward."""

import re
from collections.abc import Iterator
from datetime import UTC

from dateutil.parser import parse as parse_date

from radfan_tools.schema.column_units import UNITS, find_unit
from radfan_tools.schema.spellings import parse_number
from radfan_tools.schema.units import clock as show_clock

_CLOCK = re.compile(
    r"(?i)(?<![\d+])(\d{1,3}):(\d\d?)(?::(\d\d?))?(?:[.,:](\d+))?(?:\s*([ap])\.?m\b\.?)?"
)
_DAY_S = 86_400
_JITTER_S, _LONG_GAP_S, _LIMIT_DAYS = 2, 60, 31
# A count from 1970 that is this large is not in seconds.
_EPOCH_SCALES = ((1e17, 1e-9), (1e14, 1e-6), (1e11, 1e-3))


class Clock:
    def __init__(self, unit: str | None, mark: str | None) -> None:
        self._unit, self._mark = unit, mark
        self._date: str | None = None
        self._midnights_s: list[float] = []
        self._date_s = self._shift_s = self.longest_gap_s = 0.0
        self._last_s: float | None = None
        self.form = ""
        self.went_back = False
        self.restarts = 0

    def read(self, cell: str) -> float | None:
        """Seconds from the first time; None if it is no time. Raises ValueError if unclear."""
        cell = cell.replace("_", " ")  # RoverGauge puts that between the date and the time.
        clock = ":" in cell and _CLOCK.search(cell)
        parsed = self._clock_time(cell, clock) if clock else self._count(cell)
        return None if parsed is None else self.advance(*parsed)

    def advance(self, time_s: float, period_s: int = 0) -> float:
        """To a time on a clock that starts again after that period, if it has one."""
        if self._last_s is None:
            self._last_s, self._shift_s = 0, -time_s
        back_s = self._last_s - time_s - self._shift_s
        if period_s and period_s / 2 < back_s <= period_s:
            self._shift_s += period_s
            back_s -= period_s
        self.went_back = back_s > 1e-6
        if back_s > _JITTER_S:
            self.restarts += 1
            self._shift_s += back_s
        if back_s < 0:
            self.longest_gap_s = max(self.longest_gap_s, -back_s)
            self._last_s = time_s + self._shift_s
        if self._last_s > _LIMIT_DAYS * _DAY_S:
            raise ValueError(f"a replay is limited to {_LIMIT_DAYS} days. Check this time.")
        return self._last_s

    def notes(self, in_a_gap: str | None) -> Iterator[str]:
        """`in_a_gap` says what happens in a long one, if that is worth a note."""
        if self.restarts:
            yield f"Time starts again {self.restarts} time(s). The parts are joined end to end."
        if self.longest_gap_s > _LONG_GAP_S and in_a_gap:
            gap = show_clock(round(1000 * self.longest_gap_s))
            yield f"It has a gap of {gap}. {in_a_gap}"

    def _count(self, cell: str) -> tuple[float, int] | None:
        if not (parsed := parse_number(cell, self._mark)):
            return None
        number, rest = parsed
        unit = find_unit("s", rest) if rest else self._unit
        if rest and not unit:
            return None
        self.form = unit or "no unit, taken as seconds"
        for least, scale in _EPOCH_SCALES if number > _EPOCH_SCALES[-1][0] else ():
            if number > least:
                self.form = "a count from 1970"
                return number * scale, 0
        return number * UNITS["s"][unit or "s"][0], 0

    def _clock_time(self, cell: str, clock: re.Match[str]) -> tuple[float, int] | None:
        """Seconds, and the period after which this kind of clock starts again."""
        first, second, third, fraction, half_day = clock.groups()
        date = cell[: clock.start()] + "00:00:00 " + cell[clock.end() :]
        dated = len(clock[0]) < len(cell)
        fraction_s = float(f"0.{fraction or 0}")
        if third is None and not (half_day or dated or self._unit in ("min", "h")):
            self.form = "minutes and seconds"
            return 60 * int(first) + int(second) + fraction_s, 3600
        hours = int(first) % 12 + 12 * (half_day.lower() == "p") if half_day else int(first)
        time_s = 3600 * hours + 60 * int(second) + int(third or 0) + fraction_s
        self.form = "date and time" if dated else "time of day"
        if not dated:
            return time_s, _DAY_S
        return (self._date_s + time_s, 0) if self._follow_date(date) else None

    def _follow_date(self, date: str) -> bool:
        """Only the step from one date to the next matters, so 01/02 is read to make it short."""
        if date != self._date:
            try:
                days = [
                    parse_date(date, dayfirst=first, tzinfos=lambda _, offset_s: offset_s or UTC)
                    for first in (False, True)
                ]
            except (ValueError, OverflowError):
                return False
            midnights_s = [day.replace(tzinfo=day.tzinfo or UTC).timestamp() for day in days]
            steps_s = [new - old for new in midnights_s for old in self._midnights_s]
            self._date_s += min(
                steps_s, key=lambda step: (step < -_DAY_S / 2, abs(step)), default=0
            )
            self._date, self._midnights_s = date, midnights_s
        return True
