"""Figures in different tables, where one rule always acts before the other can."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from radfan_tools.config.advice.figures import Figure, select, warning
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import Neighbour, Problem


class Order(NamedTuple):
    lower: str
    upper: str
    input_name: str | None  # Narrows both to the keys compared with this input.
    otherwise: str
    may_be_equal: bool = False


_LEAST_TOP_PERMILLE = 500
_PRESSURE_STARTS = "*on_above *.ac_rises_from ac.high_pressure_above"
_FIRST_STAGE = "coolant.{0} coolant.low_{0} main_fan.{0}"

ORDERS = (
    Order(
        "*.full_at *.curve",
        "overheat.starts_at",
        "coolant_c",
        "the engine overheats before the fan's curve ends",
        may_be_equal=True,
    ),
    Order(
        "after_run.coolant_above",
        "overheat.starts_at",
        "coolant_c",
        "only an overheated engine would get an after-run",
        may_be_equal=True,
    ),
    Order(
        _FIRST_STAGE.format("off_below"),
        "overheat.ends_below",
        "coolant_c",
        "an overheat would hold full speed and its fault on an engine that needs no fan",
        may_be_equal=True,
    ),
    Order(
        _FIRST_STAGE.format("on_above"),
        "road_speed.hot_above",
        "coolant_c",
        "road speed would never stop a fan that the coolant has started",
    ),
    Order(
        _PRESSURE_STARTS,
        "compressor.cut_above",
        "ac_pressure_kpa",
        "the compressor is stopped before the fans answer the pressure",
    ),
    Order(
        "ac.high_pressure_above",
        "ac_pressure.cut_above",
        "ac_pressure_kpa",
        "the A/C request is dropped before its pressure counts as high",
    ),
    Order(
        "after_run.battery_delay",
        "after_run.duration",
        None,
        "after-run is over before a low battery could end it",
    ),
)


def conflict_warnings(installation: AnyInstallation, figures: list[Figure]) -> Iterator[Problem]:
    for order in ORDERS:
        lowers, uppers = (select(figures, k, order.input_name) for k in (order.lower, order.upper))
        for lower, upper in product(lowers, uppers):
            if lower.value < upper.value or (order.may_be_equal and lower.value == upper.value):
                continue
            blamed, side, other = (
                (lower, "below", upper) if lower.changed else (upper, "above", lower)
            )
            if blamed.changed:
                facts = order.otherwise, side, other.key, other.show(other.value)
                yield warning(blamed.key, "{}. Keep this {} {}, which is {}.", *facts)
    for jam in select(figures, "fan_check.jammed_above"):
        if jam.value <= installation.settings.wiring.fan_current:
            message = "your own fan draws this, and would be stopped as jammed. Delete this line."
            yield warning(jam.key, message)
    for start in select(figures, "*_fan.on_above"):
        curve = select(figures, start.key.replace("on_above", "curve"))
        if curve and curve[-1].value <= start.value:
            yield warning(
                curve[-1].key,
                "the whole curve lies below {}, so the fan has only its last speed. Lower "
                "on_above, or move the points up.",
                Neighbour("on_above"),
            )
        table = getattr(installation.settings, start.key.partition(".")[0])
        if curve and table.curve[-1][1] < _LEAST_TOP_PERMILLE:
            message = "the fan never gets to half speed until the engine overheats."
            yield warning(curve[-1].key, f"{message} End the curve at 100 %.")
