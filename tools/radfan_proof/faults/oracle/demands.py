"""What each sensor and switch asks of a fan, before the priority order has its say."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from radfan_proof.faults.oracle.board import SLACK_MS
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.readings import Sensor
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.spans import ALWAYS, NEVER, Maybe, exactly, later, perhaps, within

_STAGES = {
    "gm-five-relay": ("low", "medium", "high"),
    **dict.fromkeys(("two-speed", "series-parallel", "two-fans"), ("low", "high")),
}
_PWM_PRESSURE_BAND_KPA = 300


class Demand(NamedTuple):
    name: str
    level: int
    when: Maybe


def along(points: Sequence[tuple[float, float]], x: float) -> int:
    """A curve of straight lines, flat beyond its ends."""
    for (x0, y0), (x1, y1) in pairwise(points):
        if x < x1:
            return round(y0 + (y1 - y0) * max(x - x0, 0) / (x1 - x0))
    return round(points[-1][1])


def _on_curve(name: str, sensor: Sensor, points: list[Any], when: Maybe) -> Iterator[Demand]:
    """A floor and a ceiling for each value that the sensor had."""
    seen: set[tuple[int, int]] = set()
    for value in sorted(sensor.values):
        levels = along(points, value - sensor.tolerance), along(points, value + sensor.tolerance)
        if levels not in seen and when.possibly:
            seen.add(levels)
            reached = sensor.reaches(value) & when
            yield Demand(name, levels[0], exactly(reached.surely))
            yield Demand(name, levels[1], perhaps(reached.possibly))


def _coolant(state: State, fan: Fan) -> Iterator[Demand]:
    settings, sensor = state.settings, state.coolant
    if fan.is_pwm:
        table = getattr(settings, f"{fan.name}_fan")
        points = table.curve or [(table.on_above, table.start_speed), (table.full_at, fan.full)]
        on = sensor.band(table.on_above / 10, table.off_below / 10)
        yield from _on_curve("coolant", sensor, [(dc / 10, speed) for dc, speed in points], on)
        return
    stages = [f"{stage}_" for stage in _STAGES.get(state.preset, ())] or [""]
    if state.preset == "two-fans":
        stages = [stages[fan.name == "second"]]
    for level, stage in enumerate(stages, 1):
        on_dc, off_dc = (
            getattr(settings.coolant, stage + key) for key in ("on_above", "off_below")
        )
        yield Demand("coolant", level, sensor.band(on_dc / 10, off_dc / 10))


def _high_pressure(state: State, fan: Fan, forgets: Maybe) -> Iterator[Demand]:
    settings, sensor, name = state.settings, state.sensor("ac_pressure_kpa"), "high pressure"
    if fan.is_pwm:
        points = _pressure_points(state, fan)
        first_kpa = points[0][0]
        high = sensor.band(first_kpa, first_kpa - _PWM_PRESSURE_BAND_KPA, forgets)
        yield from _on_curve(name, sensor, points, high)
    elif state.preset in _STAGES:
        for level, stage in enumerate(_STAGES[state.preset][1:], 2):
            band = (
                getattr(settings.ac_pressure, f"{stage}_{k}") for k in ("on_above", "off_below")
            )
            yield Demand(name, min(level, fan.full), sensor.band(next(band), next(band), forgets))
    else:
        ac = settings.ac
        high = sensor.band(ac.high_pressure_above, ac.high_pressure_ends_below, forgets)
        yield Demand(name, fan.full, high)


def _pressure_points(state: State, fan: Fan) -> list[tuple[float, float]]:
    table = getattr(state.settings, f"{fan.name}_fan")
    return table.ac_curve or [(table.ac_rises_from, table.ac_speed), (table.ac_full_at, fan.full)]


def outside_window(sensor: Sensor, window: Any, high_counts: bool = True) -> Maybe:
    too_low = sensor.below(window.cut_below).until(~sensor.below(window.return_above))
    return too_low | (sensor.band(window.cut_above, window.return_below) if high_counts else NEVER)


def _air_conditioning(state: State, fan: Fan) -> Iterator[Demand]:
    settings, key, pressure = state.settings, state.key, state.sensor("ac_pressure_kpa")
    ac, blower = state.switch("ac"), state.switch("blower")
    if ac.exists:
        request = ac.assumed(key.bus_in_use)
        request &= blower.assumed(key.bus_in_use) if blower.exists else ALWAYS
    elif pressure.exists and (fan.is_pwm or state.preset in _STAGES):
        request = ALWAYS
    else:
        return
    lost = ac.lost(key.bus_in_use) | blower.lost(key.bus_in_use)
    trusted = ~lost | state.may_guess
    permitted = ALWAYS
    if state.preset == "honda-l4" and pressure.exists:
        window = settings.ac_pressure
        permitted = ~outside_window(pressure, window, not window.keep_fans_on)
        permitted &= ~perhaps(pressure.pending.possibly)

    run_on_ms = settings.ac.run_on
    kept = request
    if run_on_ms:
        ends = ~key.on | state.board.reset
        kept |= request.lingers(run_on_ms, SLACK_MS) & request.until(
            ends | perhaps(state.board.down)
        )

    def asked(condition: Maybe) -> Maybe:
        """While the request lasts, and then at its last level for the run-on."""
        condition &= permitted
        if not run_on_ms:
            return request & condition
        return (request & condition).until((request & ~condition) | ~kept) & ~perhaps(
            (~permitted).possibly
        )

    # The pressure's hysteresis may start afresh with each request.
    afresh = perhaps(later((~request).possibly, SLACK_MS))
    for name, level, high in _high_pressure(state, fan, afresh):
        counts = key.last_read_on & Maybe(trusted.surely, -1)
        yield Demand(name, level, asked(high) & counts)
    # Once the sensor is back, what is left of a run-on is a plain request, which may be dropped.
    blind = asked(pressure.failed) & ~perhaps((~pressure.failed).possibly)
    yield Demand("failed pressure sensor", fan.full, blind & state.may_guess)
    if ac.exists and (state.preset != "two-fans" or settings.ac.fan == fan.name):
        level = round(_pressure_points(state, fan)[0][1]) if fan.is_pwm else 1
        plain = asked(ALWAYS) & (~pressure.failed | state.may_guess)
        yield Demand("A/C", level, plain & key.on & trusted & ~state.parked)
        guessed = lost & state.may_guess & Maybe(key.last_read_on.surely, -1)
        yield Demand("lost A/C switch", level, plain & guessed)


def demands(state: State, fan: Fan) -> list[Demand]:
    """The lowest rank of the priority order: all the demands of which the highest wins."""
    key, limits, oil = state.key, state.settings.oil, state.sensor("oil_c")
    hot_oil = oil.band(limits.on_above / 10, limits.off_below / 10)
    trinary = state.switch("ac_trinary")
    return [
        *(d._replace(when=d.when & state.heat_counts) for d in _coolant(state, fan)),
        *_air_conditioning(state, fan),
        Demand("hot oil", fan.full, hot_oil & state.heat_counts),
        Demand("failed oil sensor", fan.full, oil.failed & state.may_guess),
        Demand("trinary switch", fan.full, trinary.on & key.last_read_on),
        Demand("lost trinary switch", fan.full, trinary.lost(key.bus_in_use) & state.may_guess),
        Demand("dashboard switch", fan.full, state.switch("fans_on").on & key.on),
    ]


def road_speed_cut(state: State) -> Maybe:
    road = state.settings.road_speed
    fast = state.sensor("speed_kmh").band(road.cut_above / 10, road.return_below / 10)
    hot = state.coolant.band(road.hot_above / 10, road.hot_ends_below / 10)
    return fast & ~hot & ~state.any_fault & ~perhaps(within(state.injected, 1000))


def after_run_level(state: State, fan: Fan) -> int:
    after_run = state.settings.after_run
    if fan.is_pwm:
        return int(after_run.speed)
    if state.preset not in _STAGES:
        return 1
    stage = _STAGES[state.preset].index(after_run.speed) + 1
    return min(stage - (fan.name == "second"), fan.full)
