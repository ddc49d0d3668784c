"""What is asked of each of a car's fans, and what stops it whatever is asked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from radfan_proof.faults.maybe import ALWAYS, NEVER, Maybe, any_of, exactly, perhaps
from radfan_proof.faults.oracle.board import POLL_MS, SLACK_MS
from radfan_proof.faults.oracle.button import Button
from radfan_proof.faults.oracle.car import Car
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.readings import Sensor
from radfan_proof.faults.spans import around, latch, within

Points = Sequence[Sequence[float]]
_MET_BY_RAM_AIR = ("coolant", "A/C")


class Demand(NamedTuple):
    name: str
    level: int
    when: Maybe


def along(points: Points, x: float) -> int:
    """A curve of straight lines, flat beyond its ends."""
    for (x0, y0), (x1, y1) in pairwise(points):
        if x < x1:
            return round(y0 + (y1 - y0) * max(x - x0, 0) / (x1 - x0))
    return round(points[-1][1])


def on_curve(
    name: str, sensor: Sensor, points: Points, when: Maybe, least: float = 0, most: float = 0
) -> Iterator[Demand]:
    """A floor and a ceiling for each value that the sensor had. The curve may have been shifted."""
    for value in sensor.values if when.possibly else ():
        reached = sensor.above(value - 0.001, exact=True) & when
        yield Demand(name, along(points, value - most - sensor.tolerance), exactly(reached.surely))
        yield Demand(name, along(points, value - least + sensor.tolerance), perhaps(reached))


def outside_window(pressure: Sensor, table: str, high_counts: bool = True) -> Maybe:
    low, back = (pressure.board.file[f"{table}.{key}"] for key in ("cut_below", "return_above"))
    too_high = pressure.band(table, "cut_above", "return_below") if high_counts else NEVER
    return pressure.below(low).until(~pressure.below(back)) | too_high


def _coolant(car: Car, button: Button, fan: Fan) -> Iterator[Demand]:
    for level, (on_c, off_c) in enumerate(fan.bands, 1):
        band = car.coolant.hysteresis(button.above(on_c), button.above(off_c))
        if fan.is_pwm:
            for ends_c, when in button.shifts:
                yield from on_curve("coolant", car.coolant, fan.curve, band & when, *ends_c)
        else:
            yield Demand("coolant", level, band)


def _high_pressure(car: Car, fan: Fan, pressure: Sensor, request: Maybe) -> Iterator[Demand]:
    file, table, name = car.file, f"{fan.name}_fan", "high pressure"

    def band(on_kpa: float, off_kpa: float) -> Maybe:
        """The hysteresis may start afresh with each request."""
        on, lasts = pressure.above(on_kpa), pressure.above(off_kpa)
        return pressure.hysteresis(on, lasts).sure_only(latch(on.surely, ~request.surely))

    if fan.is_pwm:
        from_kpa = file[f"{table}.ac_rises_from"]
        points = [(from_kpa, file[f"{table}.ac_speed"]), (file[f"{table}.ac_full_at"], fan.full)]
        yield from on_curve(name, pressure, points, band(from_kpa, from_kpa - 300))
    elif not file.stages:
        high = band(file["ac.high_pressure_above"], file["ac.high_pressure_ends_below"])
        yield Demand(name, 1, high)
    for level, stage in enumerate(file.stages[1:], 2):
        high = band(file[f"ac_pressure.{stage}_on_above"], file[f"ac_pressure.{stage}_off_below"])
        yield Demand(name, min(level, fan.full), high)


def _air_conditioning(car: Car, fan: Fan) -> Iterator[Demand]:
    file, pressure = car.file, car.sensor("ac_pressure_kpa")
    ac, blower = car.switch("ac"), car.switch("blower")
    request = ac.on | ac.lost if ac.exists else exactly(-bool(fan.is_pwm or file.stages))
    request &= blower.on | blower.lost if blower.exists else ALWAYS
    permitted = ALWAYS
    if file.preset == "honda-l4" and pressure.exists:
        permitted = ~outside_window(pressure, "ac_pressure", not file["ac_pressure.keep_fans_on"])
        permitted = permitted.sure_only(pressure.known.surely | pressure.failed.surely)

    def asked(condition: Maybe) -> Maybe:
        """While the request lasts, and then for the run-on."""
        now = request & condition & permitted
        lapses = ~(condition & permitted & car.key & ~car.board.forgets).surely
        return now | now.lingers(file["ac.run_on"], SLACK_MS).sure_only(latch(now.surely, lapses))

    trusted = (~(ac.lost | blower.lost) | car.may_guess).surely
    for name, level, high in _high_pressure(car, fan, pressure, request):
        yield Demand(name, level, asked(high).sure_only(trusted) & car.key)
    yield Demand("failed pressure sensor", fan.full, asked(pressure.failed) & car.may_guess)
    if ac.exists and (file.preset != "two-fans" or file["ac.fan"] == fan.name):
        level = file[f"{fan.name}_fan.ac_speed"] if fan.is_pwm else 1
        guessed = perhaps((ac.lost | blower.lost).lingers(file["ac.run_on"], 500) & car.may_guess)
        yield Demand("A/C", level, asked(ALWAYS) & car.key & ~car.sparing)
        yield Demand("lost A/C switch", level, asked(ALWAYS) & guessed)


def stops(car: Car, fan: Fan) -> Iterator[Demand]:
    bonnet = car.switch("bonnet_open")
    # One that is only taken to be open, because its signal sleeps, yields to an overheat.
    may_be_open = bonnet.silent & ~car.overheat & ~perhaps(car.may_fire) & bonnet.present
    yield Demand("an open bonnet", 0, (bonnet.on | may_be_open) & ~car.key & ~car.engine)
    yield Demand("the starter", 0, car.starter.sure_only(~car.may_fire))
    yield Demand("the wading switch", 0, car.wading)
    if fan.name == "condenser":
        yield Demand("a stopped engine", 0, ~car.key | car.engine_stopped)


def demands(car: Car, button: Button, fan: Fan) -> Iterator[Demand]:
    """The highest of them wins. After-run and the cover for a failed fan are added later."""
    board, oil, full = car.board, car.sensor("oil_c"), fan.full
    trinary, switch = car.switch("ac_trinary"), car.switch("coolant_switch")
    hot = exactly(car.coolant.shows(lambda c: c > car.file["overheat.starts_at"] + 2))
    yield Demand("overheat", full, car.overheat)
    yield Demand("failed coolant sensor", full, car.coolant.failed & car.may_guess)
    yield Demand("a dropped part", full, board.timer(hot & board.blinded, 7000) & car.may_guess)
    yield Demand("coolant switch", full, switch.on & car.heat_counts | switch.lost & car.may_guess)
    # After key-off, the engine stays in doubt for as long as the battery's message is awaited.
    awaited = car.battery.hushed & within(car.key.possibly, 6000)
    yield Demand("the guard", full, perhaps((car.key | car.keyless | awaited) & car.may_fire))
    for_oil = -(car.file["oil.fan"] in ("both", fan.name))
    ordinary = [
        *(one._replace(when=one.when & car.heat_counts) for one in _coolant(car, button, fan)),
        *_air_conditioning(car, fan),
        Demand("hot oil", full, oil.band("oil") & car.heat_counts & for_oil),
        Demand("failed oil sensor", full, oil.failed & car.may_guess & for_oil),
        Demand("trinary switch", full, trinary.on & car.key),
        Demand("failed trinary switch", full, trinary.lost & car.may_guess),
        Demand("the button", full, button.testing),
        Demand("dashboard switch", full, car.switch("fans_on").on & car.key),
    ]
    faulty = board.run.shows()
    cut = Maybe(~around(faulty, POLL_MS) & ~board.away, around(~faulty, POLL_MS))
    cut &= car.sensor("speed_kmh").band("road_speed", "cut_above", "return_below")
    cut &= ~car.coolant.band("road_speed", "hot_above", "hot_ends_below")
    cut &= ~any_of(one.when for one in ordinary if one.name not in _MET_BY_RAM_AIR)
    free = (~car.waiting_for_engine()).sure_only(~board.benched)
    for name, level, when in ordinary:
        level = level if name.startswith("failed") else min(level, fan.quiet)
        yield Demand(name, level, when & free & (~cut if name in _MET_BY_RAM_AIR else ALWAYS))
