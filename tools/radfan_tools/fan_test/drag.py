"""Tells how much of a fan's load is friction, with no need to know what fan it is.

Air resists with the square of the speed, so a free fan slows down ever more gently. Friction
does not ease off, so one that drags comes to a stop sharply. Times here are in units of the
rotor's own: its momentum at full speed, over the torque that it then needs.
"""

import math
from collections.abc import Sequence
from itertools import pairwise, product

from radfan_tools.protocol.meter import Sample

DRAGS_FROM = 0.2  # A share of the load at full speed. Unconfirmed on a real fan.
_SHARES: list[float] = [
    percent / 100 for percent in (*range(1, 10, 2), *range(12, 40, 4), *range(40, 91, 10))
]
_DELAYS_S = [step * 0.015 for step in range(40)]  # Until the command has reached the motor.


def _coasting(friction: float, time: float) -> tuple[float, float]:
    """The speed, where 1 is full, and its integral."""
    scale = math.sqrt(friction / (1 - friction))
    first, rate = math.atan(1 / scale), math.sqrt(friction * (1 - friction))
    angle = max(first - rate * time, 0)
    return scale * math.tan(angle), scale / rate * math.log(math.cos(angle) / math.cos(first))


def friction_from_turns(coast: Sequence[Sample], full_rpm: float) -> float:
    """From the tachometer's pulses, which begin as the drive is taken off."""
    pulses = [after for before, after in pairwise(coast) if after.turns > before.turns] or coast
    start, points = coast[0], pulses[::-1][:: max(len(pulses) // 40, 1)]
    seen = [(p.time_s - start.time_s, (p.turns - start.turns) * 60 / full_rpm) for p in points]

    def travelled(friction: float, delay_s: float, unit_s: float, time_s: float) -> float:
        coasted = _coasting(friction, max(time_s - delay_s, 0) / unit_s)[1]
        return min(time_s, delay_s) + unit_s * coasted

    def error(friction: float, delay_s: float) -> float:
        """With the rotor's time that brings it to the last pulse."""
        low_s, high_s = 0.05, 30.0
        for _ in range(14):
            unit_s = math.sqrt(low_s * high_s)
            falls_short = travelled(friction, delay_s, unit_s, seen[0][0]) < seen[0][1]
            low_s, high_s = (unit_s, high_s) if falls_short else (low_s, unit_s)
        misses = [travelled(friction, delay_s, low_s, time_s) - turns for time_s, turns in seen]
        mean = sum(misses) / len(misses)  # The first sample falls anywhere between two pulses.
        return sum((miss - mean) ** 2 for miss in misses)

    return min(product(_SHARES, _DELAYS_S), key=lambda pair: error(*pair))[0]


def extra_charge(start: Sequence[Sample], running_a: float) -> float:
    """What a plain motor took to reach its speed, as seconds of its running current."""
    return sum((b.time_s - a.time_s) * (abs(b.amps) / running_a - 1) for a, b in pairwise(start))


def rotor_time_s(charge_s: float, inrush_ratio: float, friction: float = 0.05) -> float:
    return charge_s / _charge_from(0, inrush_ratio, friction)


def _charge_from(speed: float, inrush_ratio: float, friction: float) -> float:
    pull, air = inrush_ratio - 1, 1 - friction
    return pull / air * math.log((pull + 2 * air) / (pull + air * (1 + speed)))


def friction_from_restart(
    first_s: float, second_s: float, off_s: float, inrush_ratio: float
) -> float:
    """A plain motor that is still turning takes less to start again. That gives its speed."""

    def error(friction: float) -> float:
        speed, _ = _coasting(friction, off_s / rotor_time_s(first_s, inrush_ratio, friction))
        again, from_rest = (_charge_from(start, inrush_ratio, friction) for start in (speed, 0))
        return abs(again / from_rest - second_s / first_s)

    return min(_SHARES, key=error)


def coast_down_s(friction: float, unit_s: float, to_share: float) -> float:
    scale = math.sqrt(friction / (1 - friction))
    angles = math.atan(1 / scale) - math.atan(to_share / scale)
    return unit_s * angles / math.sqrt(friction * (1 - friction))
