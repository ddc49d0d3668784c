"""Finds the PWM signal that a fan takes."""

import math
from collections.abc import Callable
from statistics import fmean, linear_regression
from typing import Literal

from radfan_tools.fan_test.result import CurvePoint, Signal
from radfan_tools.fan_test.stand import NO_SIGNAL_PCT, Stand
from radfan_tools.protocol.meter import Level, alike
from radfan_tools.protocol.script import Script
from radfan_tools.schema import units
from radfan_tools.schema.fan_profiles import FAN_PROFILES

FREQUENCIES_HZ = (100, 140, 10, 250, 25_000, 50, 500, 20, 1000)  # The most likely first.
PROFILE_HZ = {name: units.FREQUENCY.parse(p.frequency) for name, p in FAN_PROFILES.items()}
_MIDDLE_PCT, _STEP_PCT = 50, 12
_UPPER_PCT = (60, 70, 75, 80, 85, 88, 91, 94, 97, 100)
_FULL_SHARE = 0.988
_SMALL_STEP_S = 3


class SignalSearch:
    """Once the polarity is known, its duties are in that sense: more is faster."""

    def __init__(self, stand: Stand) -> None:
        self._stand = stand
        self._polarity: Literal["high", "low"] = "high"
        self.frequency_hz = 0
        self.works_at_hz: set[int] = set()
        self.unsignalled = Level(None, None)
        self._levels: dict[int, Level] = {}
        self._stopped_at: set[int] = set()
        self.runs_away_at = -1  # The highest duty under the window that it takes for no signal.

    def wire_pct(self, duty_pct: int) -> int:
        return duty_pct if self._polarity == "high" else 100 - duty_pct

    def _try(self, duty_pct: int, **options: float) -> Script[Level]:
        return self._stand.try_signal(self.wire_pct(duty_pct), self.frequency_hz, **options)

    def _speed_at(self, duty_pct: int) -> float:
        return self._stand.speed(self._levels[duty_pct])

    def find_frequency(self) -> Script[bool]:
        """And the polarity. False if its speed follows no signal."""
        stand = self._stand
        self.unsignalled = yield from stand.try_signal(NO_SIGNAL_PCT, least_s=7)
        for self.frequency_hz in FREQUENCIES_HZ:
            middle = yield from self._try(_MIDDLE_PCT)
            if not (stand.speed(middle) and middle.steady) or alike(middle, self.unsignalled, 2):
                continue
            other = yield from self._try(_MIDDLE_PCT + _STEP_PCT)
            if not (stand.speed(other) and other.steady) or alike(other, middle, 2):
                continue
            # A jammed module's tries and rests can pass for two speeds, but not twice.
            again = yield from self._try(_MIDDLE_PCT)
            if again.steady and alike(again, middle, 2):
                self._polarity = "high" if stand.speed(other) > stand.speed(middle) else "low"
                self._levels = {_MIDDLE_PCT: again}
                yield from self._try_the_profiles_frequencies(other)
                return True
        return False

    def _try_the_profiles_frequencies(self, expected: Level) -> Script[None]:
        self.works_at_hz = {self.frequency_hz}
        tried = FREQUENCIES_HZ[: FREQUENCIES_HZ.index(self.frequency_hz) + 1]
        for hz in sorted(set(PROFILE_HZ.values()) - set(tried)):
            if 1 / 1.5 < hz / self.frequency_hz < 1.5:
                level = yield from self._stand.try_signal(_MIDDLE_PCT + _STEP_PCT, hz)
                self.works_at_hz |= {hz} if alike(level, expected, 2) else set()

    def _runs_slowly(self, duty_pct: int) -> Script[bool]:
        level = yield from self._try(duty_pct)
        speed, middle = self._stand.speed(level), self._speed_at(_MIDDLE_PCT)
        if speed > 1.08 * middle:
            self.runs_away_at = max(self.runs_away_at, duty_pct)
        elif level.steady and speed > middle / 5:
            self._levels[duty_pct] = level
            return True
        else:
            self._stopped_at.add(duty_pct)
        return False

    @staticmethod
    def _first(low_pct: int, high_pct: int, holds: Callable[[int], Script[bool]]) -> Script[int]:
        """The lowest duty above `low_pct` at which it holds, given that it does at `high_pct`."""
        while high_pct - low_pct > 1:
            middle_pct = (low_pct + high_pct) // 2
            if (yield from holds(middle_pct)):
                high_pct = middle_pct
            else:
                low_pct = middle_pct
        return high_pct

    def _find_off(self, min_pct: int) -> Script[int | None]:
        """In the middle of the band that stops it, which keeps clear of both edges."""
        for _ in range(3):
            off_pct = (max(self.runs_away_at, 0) + min_pct) // 2
            yield from self._runs_slowly(off_pct)
            if off_pct in self._stopped_at:
                return off_pct
        return None

    def _is_above_its_slowest(self, duty_pct: int) -> Script[bool]:
        if duty_pct not in self._levels:
            yield from self._runs_slowly(duty_pct)
        slowest = self._speed_at(min(self._levels))
        return duty_pct in self._levels and self._speed_at(duty_pct) > 1.025 * slowest

    def _foot_of_the_slope(self, above_pct: int) -> int:
        """A rise shows only some points after it begins, so its line is drawn back."""
        rising = [duty for duty in self._levels if duty >= above_pct]
        flat = [self._speed_at(duty) for duty in self._levels if duty <= max(above_pct - 5, 1)]
        if len(rising) < 2 or not flat:
            return above_pct - 1
        slope, start = linear_regression(rising, [self._speed_at(duty) for duty in rising])
        foot_pct = (fmean(flat) - start) / slope if slope > 0 else above_pct
        return round(min(max(foot_pct, above_pct - 5, 0), above_pct))

    def _find_low_end(self) -> Script[tuple[int | None, int]]:
        min_pct = yield from self._first(0, min(self._levels), self._runs_slowly)
        if min_pct == 1:  # It never stops, so its window begins where it leaves its slowest.
            above_pct = yield from self._first(0, _MIDDLE_PCT, self._is_above_its_slowest)
            return None, self._foot_of_the_slope(above_pct)
        off_pct = yield from self._find_off(min_pct)
        # From rest, it may need a little more than it took to keep it going.
        for _ in range(4 if off_pct is not None else 0):
            if (yield from self._runs_slowly(min_pct)):
                break
            self._levels.pop(min_pct, None)
            min_pct += 1
        return off_pct, min_pct

    def _find_high_end(self) -> Script[int]:
        for step, duty_pct in enumerate(_UPPER_PCT):
            level = yield from self._try(duty_pct, **{"least_s": _SMALL_STEP_S} if step else {})
            fastest = max(map(self._speed_at, self._levels))
            if not level.steady or self._stand.speed(level) < 0.95 * fastest * bool(step > 1):
                break  # It takes this for no signal.
            self._levels[duty_pct] = level
            flat = [
                d
                for d in self._levels
                if self._speed_at(d) >= _FULL_SHARE * self._stand.speed(level)
            ]
            if duty_pct - min(flat) >= 5:
                break
        full = max(map(self._speed_at, self._levels))
        first_pct = min(d for d in self._levels if self._speed_at(d) >= _FULL_SHARE * full)
        below = [d for d in sorted(self._levels) if d < first_pct]
        if len(below) < 2:
            return first_pct
        last_pct = below[-1]
        earlier_pct = max([d for d in below if d <= last_pct - 8] or below[:1])
        slope = (self._speed_at(last_pct) - self._speed_at(earlier_pct)) / (last_pct - earlier_pct)
        to_go_pct = (full - self._speed_at(last_pct)) / slope if slope > 0 else math.inf
        return math.ceil(min(last_pct + to_go_pct, first_pct))

    def find_window(self) -> Script[Signal | None]:
        """None if its speeds turn out to have nothing to do with the duty."""
        off_pct, min_pct = yield from self._find_low_end()
        max_pct = yield from self._find_high_end()
        if max_pct - min_pct < _STEP_PCT:
            return None
        share = self._stand.speed(self.unsignalled) / max(map(self._speed_at, self._levels))
        no_signal = "runs at full" if share > 0.9 else "runs slowly" if share else "stops"
        return Signal(self.frequency_hz, self._polarity, off_pct, min_pct, max_pct, no_signal)

    def curve(self) -> list[CurvePoint]:
        rest = self._levels[_MIDDLE_PCT]
        stopped = Level(None if rest.amps is None else 0, None if rest.rpm is None else 0)
        levels = dict.fromkeys(self._stopped_at, stopped) | self._levels
        return [CurvePoint(duty, levels[duty].amps, levels[duty].rpm) for duty in sorted(levels)]
