"""The warnings for a coolant reading that moves as no coolant can."""

from itertools import pairwise

from radfan_proof.faults.oracle.readings import Sensor
from radfan_proof.faults.spans import Maybe, held, span, union

_JUMP_C, _JUMPS, _SWING_C = 10, 12, 30
_LATELY_MS, _FADES_MS = 20_000, 125_000


def _jumps(steps_c: list[float], least_c: float) -> int:
    return sum(abs(step) > least_c for step in steps_c)


def _swing_c(steps_c: list[float], most_c: float) -> float:
    """How far it has gone both ways, in steps too small to be jumps."""
    small = [step for step in steps_c if abs(step) < most_c]
    return min(sum(max(step, 0) for step in small), sum(max(-step, 0) for step in small))


def plausibility_codes(sensor: Sensor) -> dict[str, Maybe]:
    """Between the least that could earn each warning and a plain case of it, either will do."""
    values = [(time_ms, c) for time_ms, c in sensor.track.changes if not isinstance(c, str)]
    steps = [(time_ms, now - was) for (_, was), (time_ms, now) in pairwise(values)]
    steady = held(sensor.known.surely & union(sensor.values.values()), _LATELY_MS + 2000)
    jumpy = swinging = Maybe(0, 0)
    for time_ms, _ in steps:
        ever = [step for t, step in steps if t <= time_ms]
        lately = [step for t, step in steps if time_ms - _LATELY_MS < t <= time_ms]
        soon, fading = (
            span(time_ms + 2000, time_ms + 3000) & steady,
            span(time_ms, time_ms + _FADES_MS),
        )
        jumpy |= Maybe(
            soon * (_jumps(lately, _JUMP_C + 1) >= _JUMPS + 5),
            fading * (_jumps(ever, _JUMP_C - 1) >= _JUMPS),
        )
        swinging |= Maybe(
            soon * (_swing_c(lately, _JUMP_C - 3) >= _SWING_C + 20),
            fading * (_swing_c(ever, _JUMP_C + 3) >= _SWING_C),
        )
    return {"P0119": jumpy, "P0116": swinging}
