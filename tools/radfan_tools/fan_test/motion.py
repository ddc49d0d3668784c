"""A fan's start, its run at full speed, and its coast to a stop."""

from statistics import fmean

from radfan_tools.fan_test import drag
from radfan_tools.fan_test.result import FanResult, Points
from radfan_tools.fan_test.stand import Stand
from radfan_tools.protocol.meter import Level, Sample
from radfan_tools.protocol.script import Script

_UP_SHARE, _DOWN_SHARE = 0.9, 0.1
_WELDED_SHARE = 0.8
_SILENT_IN_S = {"plain": 0.1, "pwm": 0.3}  # A module's capacitors keep its pulses going.
_LEAD_S = 0.45
_FREE_TAIL = 1.6  # A free fan takes over this many times as long from 50 to 10 % as from 90 to 50.
_MOST_COAST_S = 20
_MOST_START_S = 14
_SPEED_WINDOW_S = 0.2
_RESTARTS_AFTER = 1.8  # Of the rotor's own times. A free fan then has a third of its speed.


def _speeds(stand: Stand, samples: list[Sample]) -> Points:
    def rpm(time_s: float) -> float:
        near = stand.between(time_s - _SPEED_WINDOW_S, time_s + _SPEED_WINDOW_S)
        return stand.level(near).rpm or 0

    return [(round(s.time_s - samples[0].time_s, 2), round(rpm(s.time_s))) for s in samples[::4]]


def powered_since(stand: Stand, began_s: float) -> list[Sample]:
    return [sample for sample in stand.between(began_s) if sample.powered]


def note_inrush(stand: Stand, result: FanResult, start: list[Sample]) -> None:
    if stand.has_current and start:
        result.start_a = [
            (round(s.time_s - start[0].time_s, 2), round(abs(s.amps), 1)) for s in start
        ]
        result.inrush_a = max(amps for _, amps in result.start_a)
        result.inrush_clipped = result.inrush_a >= stand.clips_at_a


def start_up(
    stand: Stand, result: FanResult, duty_pct: int, frequency_hz: int | None
) -> Script[Level]:
    """From rest, with the power off."""
    began_s = stand.now_s
    stand.drive(duty_pct, frequency_hz)
    level = yield from stand.settle(4 if frequency_hz else 2.4, _MOST_START_S)
    start = powered_since(stand, began_s)
    note_inrush(stand, result, start)
    if not stand.speed(level):
        return level
    draws = level.amps is not None and level.amps > stand.least_a
    result.running_a = round(level.amps or 0, 1) if draws else None
    if level.rpm is not None:
        result.running_rpm, result.start_rpm = round(level.rpm), _speeds(stand, start)
        result.spin_up_s = next(
            (t for t, rpm in result.start_rpm if rpm >= _UP_SHARE * level.rpm), None
        )
    elif result.inrush_a and level.amps:
        # A plain motor's current falls as it speeds up. A module's rises with the speed's cube.
        done_a = level.amps + (1 - _UP_SHARE) * (result.inrush_a - level.amps)
        amps = [a for _, a in result.start_a]
        means = ((t, fmean(amps[i : i + 3])) for i, (t, _) in enumerate(result.start_a) if i > 1)
        reached = (
            t for t, a in means if (a >= _UP_SHARE**3 * level.amps if frequency_hz else a <= done_a)
        )
        result.spin_up_s = next(reached, None)
    return level


def coast(stand: Stand, result: FanResult, full_rpm: float) -> Script[None]:
    """The drive has just been taken off."""
    began_s = stand.now_s
    while stand.now_s < began_s + _MOST_COAST_S:
        yield from stand.watch(0.4)
        if (stand.level(stand.between(stand.now_s - 0.6)).rpm or 0) < _DOWN_SHARE * full_rpm / 2:
            break
    samples = stand.between(began_s)
    if not samples[-1].powered:
        stand.require_slower_than(_WELDED_SHARE * full_rpm)
        cut = next(sample for sample in samples if not sample.powered)
        if samples[-1].turns - cut.turns < full_rpm / 60 * _SILENT_IN_S[result.kind]:
            return  # Its tachometer went off with its power.
    result.coast_rpm = _speeds(stand, samples)
    fast_s, half_s, slow_s = (
        next((t for t, rpm in result.coast_rpm if rpm < share * full_rpm), None)
        for share in (_UP_SHARE, 0.5, _DOWN_SHARE)
    )
    # The command may have been slow to reach the motor.
    late_s = max((fast_s or 0) - _LEAD_S, 0)
    result.coast_down_s = slow_s and round(slow_s - late_s, 2)
    # The fit is spoilt by a few per cent in this speed, so it is measured afresh.
    from_s = began_s + late_s
    from_rpm = stand.level(stand.between(from_s - 0.8, from_s)).rpm or full_rpm
    share = drag.friction_from_turns(stand.between(from_s), from_rpm)
    # A second opinion, which needs no model. If the two disagree, the fan is not passed.
    sharp = fast_s and half_s and slow_s and slow_s - half_s < _FREE_TAIL * (half_s - fast_s)
    result.friction_share = None if sharp and share < drag.DRAGS_FROM else share


def restart(stand: Stand, result: FanResult, first: list[Sample], running_a: float) -> Script[None]:
    """For a plain motor with no tachometer. It is running, and `first` was its start."""
    ratio = (result.inrush_a or 0) / running_a
    first_s = drag.extra_charge(first, running_a)
    if result.inrush_clipped or first_s <= 0:
        return
    cut_s = stand.now_s
    stand.cut_power()
    yield from stand.watch(_RESTARTS_AFTER * drag.rotor_time_s(first_s, ratio) - 0.4)
    stand.drive(100)
    level = yield from stand.settle(2.4, _MOST_START_S)
    off = [sample for sample in stand.between(cut_s) if not sample.powered]
    if off and level.amps:
        second_s = drag.extra_charge(powered_since(stand, off[-1].time_s), level.amps)
        share = drag.friction_from_restart(
            first_s, second_s, off[-1].time_s - off[0].time_s + 0.02, ratio
        )
        unit_s = drag.rotor_time_s(first_s, ratio, share)
        result.friction_share = share
        result.coast_down_s = round(drag.coast_down_s(share, unit_s, _DOWN_SHARE), 1)
        result.notes.append("With no tachometer, its times are worked out from its current.")
