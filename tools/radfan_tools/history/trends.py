"""Compares the latest drives with earlier ones, and says what has drifted.

A hot day looks just like a clogged radiator. So the radiator's figures allow for the air's
temperature, and are compared with those of the nearest weather. Any difference that is left raises
the limit. An engine that has stood overnight gives the air's temperature.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from statistics import median

from radfan.storage.summary import WARM_DC
from radfan_tools.history.drives import DriveSummary
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SENSORS
from radfan_tools.words import Message, Remedy

STEADY, DRIFTED, TOO_FEW = "steady", "drifted", "too few drives"
FEWEST = 6  # At each end.
_MOST_LATEST, _MOST_EARLIER = 9, 15
_EARLIER_SHARE = 0.6
_AGREEING = 0.75  # Of the latest drives, those that must lie past half the limit.
_COLD_START_C = 40
_NEIGHBOURS = 5
_USUAL_RISE_K = 50
_HALVES_IN_K = 20  # So a limit of 1.25 is 6 °C cooler.
_AIR_EXPONENT = 0.7  # Heat carried off goes with about this power of a fan's speed.
_RADIATOR = (
    "Look for leaves and dirt in the radiator and condenser. Then check the coolant level, the "
    "shroud, and that the fans turn fast. If all is well, have the radiator flow-tested."
)
_MOTOR = Message(
    "With the battery disconnected, spin the fan by hand: it should turn freely. Then check its "
    "plug, relay and ground for heat marks. For a verdict on the bench, use {}.",
    Remedy.FAN_TEST,
)
_THERMOSTAT = (
    "The thermostat may be stuck open. From cold, the top hose should stay cool until the engine "
    "is nearly warm."
)

Air = dict[int, float]  # °C, by drive.


@dataclass(frozen=True)
class Trend:
    name: str
    title: str
    state: str  # STEADY, DRIFTED, TOO_FEW or "cannot tell".
    words: str
    check: str  # Empty unless it has drifted.
    unit: str
    points: list[tuple[int, float]]  # A drive's number, and its figure as it was measured.


@dataclass(frozen=True)
class _Point:
    number: int
    figure: float
    strain: float  # Higher is worse. It is positive.
    air_c: float | None


@dataclass(frozen=True)
class _Measure:
    name: str
    title: str
    unit: str
    needs: str  # The kind of drive that gives a figure.
    limit: float  # The strain's drift, as a ratio.
    check: str
    # How much the limit rises for each degree warmer, or if negative for each colder. The cabin
    # heater is the main cause: it is a second radiator, which the board cannot see.
    per_degree: float = 0
    most_relief: float = 0  # The share by which the opposite weather may lower the limit.
    both_ways: bool = False

    def _has_drifted(self, early: Sequence[_Point], late: Sequence[_Point]) -> bool:
        usual, limit = median(point.strain for point in early), self.limit
        if (was_c := _usual_air_c(early)) is not None and (now_c := _usual_air_c(late)) is not None:
            limit *= 1 + max(self.per_degree * (now_c - was_c), -self.most_relief)
        for power in (1, -1)[: 1 + self.both_ways]:
            ratios = [(point.strain / usual) ** power for point in late]
            agreeing = sum(ratio > limit**0.5 for ratio in ratios) / len(ratios)
            if median(ratios) >= limit and agreeing >= _AGREEING:
                return True
        return False

    def trend(self, points: list[_Point], excused: bool) -> Trend:
        state, check = TOO_FEW, ""
        words = f"This needs {2 * FEWEST} drives {self.needs}, and has {len(points)}."
        if len(points) >= 2 * FEWEST:
            late = points[-_count(points, _MOST_LATEST) :]
            earlier = points[: min(int(_EARLIER_SHARE * len(points)), len(points) - len(late))]
            early = _like(late, earlier) if self.per_degree > 0 else earlier
            early = early[: _count(earlier, _MOST_EARLIER)]
            was, now = (median(point.figure for point in part) for part in (early, late))
            then = "in the nearest weather" if self.per_degree > 0 else "at first"
            words = (
                f"It was {was:.3g} {self.unit} {then}, and is {now:.3g} {self.unit} "
                f"in drives {late[0].number} to {late[-1].number}."
            )
            drifted = not excused and self._has_drifted(early, late)
            state, check = (DRIFTED, self.check) if drifted else (STEADY, "")
            if state == STEADY and abs(now - was) > 0.25 * abs(was):
                words += " The weather or the kind of driving can account for that."
        figures = [(point.number, round(point.figure, 2)) for point in points]
        return Trend(self.name, self.title, state, words, check, self.unit, figures)


def _count(points: Sequence[_Point], most: int) -> int:
    return min(max(len(points) // 3, FEWEST), most)


def _usual_air_c(points: Sequence[_Point]) -> float | None:
    known = [point.air_c for point in points if point.air_c is not None]
    return median(known) if known else None


def _like(late: Sequence[_Point], earlier: Sequence[_Point]) -> Sequence[_Point]:
    """Nearest in weather first."""
    air_c = _usual_air_c(late) or 0
    return sorted(earlier, key=lambda p: inf if p.air_c is None else abs(p.air_c - air_c))


def _air_c(drives: Sequence[DriveSummary]) -> Air:
    """From the cooler starts among its neighbours'. Some drives have none."""
    air = {}
    for place, drive in enumerate(drives):
        near = drives[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]
        starts = sorted(
            c for d in near if (c := d.start_coolant_c) is not None and c < _COLD_START_C
        )
        if starts:
            air[drive.number] = starts[len(starts) // 3]
    return air


def _standing(drives: Sequence[DriveSummary], air: Air, variable: bool) -> Iterator[_Point]:
    for drive in drives:
        share, coolant_c = drive.standing_fan_share, drive.standing_coolant_c
        if share and coolant_c and drive.standing_s >= 90 and drive.number in air:
            flow, air_c = share**_AIR_EXPONENT if variable else share, air[drive.number]
            yield _Point(drive.number, 100 * share, flow * max(coolant_c - air_c, 1), air_c)


def _pull_down(drives: Sequence[DriveSummary], air: Air) -> Iterator[_Point]:
    """What the radiator takes away is the fall with the fans on, plus the rise without them."""
    per_degree = units.convert(1, "°C")[0] - units.convert(0, "°C")[0]
    rested = [drive for drive in drives if drive.rest_s and drive.rest_rise_c > 0]
    for drive in drives if rested else ():
        if drive.pull_down_s >= 20 and drive.number in air:
            near = sorted(rested, key=lambda other: abs(other.number - drive.number))[:_NEIGHBOURS]
            rise = median(other.rest_rise_c / other.rest_s for other in near)
            hot_c = median(other.standing_coolant_c or 0 for other in near)
            fall, air_c = drive.pull_down_c / drive.pull_down_s, air[drive.number]
            strain = max(hot_c - air_c, 1) / max(fall + rise, rise / 4)
            yield _Point(drive.number, 60 * fall * per_degree, strain, air_c)


def _warm_up(drives: Sequence[DriveSummary], air: Air) -> Iterator[_Point]:
    for drive in drives:
        start_c, peak_c = drive.start_coolant_c, drive.peak_coolant_c
        if start_c is not None and peak_c and start_c < _COLD_START_C and drive.warm_up_s >= 180:
            rise_k = max(min(peak_c, WARM_DC / 10) - start_c, 1)
            minutes = drive.warm_up_s / 60 * _USUAL_RISE_K / rise_k
            yield _Point(drive.number, minutes, minutes, air[drive.number])


def _running(drives: Sequence[DriveSummary], air: Air) -> Iterator[_Point]:
    for drive in drives:
        if drive.running_s >= 480 and (mean_c := drive.running_coolant_c) is not None:
            shown = units.convert(mean_c, "°C")[0]
            yield _Point(drive.number, shown, 2 ** (-mean_c / _HALVES_IN_K), air.get(drive.number))


def _motor(drives: Sequence[DriveSummary], air: Air, name: str) -> Iterator[_Point]:
    """At the speed that is met most often, since figures at two speeds cannot be compared."""
    measured = [drive for drive in drives if drive.motors.get(name, 0) > 0]
    levels = [drive.motor_level for drive in measured]
    usual = max(levels, key=levels.count, default=0)
    for drive in measured:
        if drive.motor_level == usual:
            yield _Point(
                drive.number, drive.motors[name], drive.motors[name], air.get(drive.number)
            )


def comparable(drives: Sequence[DriveSummary]) -> list[DriveSummary]:
    """Those with the latest fan settings, and no bench test."""
    return [d for d in drives if d.tuning == drives[-1].tuning and d.key_on_s and not d.bench_test]


def trends(drives: Sequence[DriveSummary], variable: bool) -> list[Trend]:
    """`variable` is for fans with a speed of their own, which hold the coolant steady."""
    drives = comparable(drives)
    air, degrees = _air_c(drives), units.convert(0, "°C")[1]
    standing = "in which the car stood for some minutes with the A/C off"
    rise = f"from {units.degrees(20)} to {units.degrees(70)}"
    measures = []
    if not variable:
        title, unit = "How fast the fans pull the coolant down at rest", f"{degrees} a minute"
        pull_down = _Measure("pull_down", title, unit, standing, 1.35, _RADIATOR, 0.01)
        measures.append((pull_down, _pull_down(drives, air)))
    title = "The fans' share of the time at rest" if not variable else "The fans' speed at rest"
    share = _Measure("fan_share", title, "% of full", standing, 1.5, _RADIATOR, 0.03)
    measures.append((share, _standing(drives, air, variable)))
    warm_up = _Measure(
        "warm_up", f"Warm-up {rise}", "min", "from cold", 1.7, _THERMOSTAT, -0.01, 0.25
    )
    measures.append((warm_up, _warm_up(drives, air)))
    running = _Measure(
        "running", "Usual coolant temperature", degrees, "of 20 minutes", 1.25, _THERMOSTAT
    )
    measures.append((running, _running(drives, air)))
    for name in dict.fromkeys(name for drive in drives for name in drive.motors):
        title, unit = SENSORS[name].title, "A" if name.endswith("_a") else "rpm"
        motor = _Measure(name, title, unit, "in which the fans ran", 1.17, _MOTOR, both_ways=True)
        measures.append((motor, _motor(drives, air, name)))
    found: list[Trend] = []
    for measure, points in measures:
        # The heater alone can halve a relay's share. The pull-down allows for it, so that decides.
        excused = measure is share and bool(found) and found[0].state == STEADY
        found.append(measure.trend(list(points), excused))
    return found
