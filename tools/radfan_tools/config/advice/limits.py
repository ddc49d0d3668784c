"""Figures that a healthy car always crosses, or never does.

The limits are our own estimates for ordinary cars, with lead-acid batteries and R134a or R1234yf.
"""

from collections.abc import Iterator
from typing import NamedTuple

from radfan_tools.config.advice.figures import Figure, select, warning
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import BATTERY, Problem
from radfan_tools.words import Message

# Only a 24 V battery is above this, and only a 12 V one below it.
_BETWEEN_SYSTEMS_MV = 17_000


class Limit(NamedTuple):
    keys: str
    input_name: str | None  # Narrows the keys to those compared with this input.
    limit: str  # Itself allowed. A voltage is for a 12 V car.
    otherwise: str


_NEVER_ENDS = "a thermostat holds the engine hotter than this, so once begun it never ends"
_RESTING = "a system at rest can be above this on a hot day"
_STARTS_BY_PRESSURE = "*on_above *.ac_rises_from *.ac_full_at *.ac_curve ac.high_pressure_above"
_LOW_BATTERY_CUTS = "after_run.battery_below guess.battery_below"

AT_LEAST = (
    Limit("*_fan.max_speed", None, "40 %", "so slow a fan will leave the work to the overheat"),
    Limit("after_run.fuel_above", None, "30 C", "fuel is nearly always warmer than this"),
    Limit("*off_below *ends_below", "coolant_c", "71 C", _NEVER_ENDS),
    Limit(
        "*on_above *.hot_above",
        "coolant_c",
        "72 C",
        "a thermostat holds the engine hotter than this, so the fans would always run",
    ),
    Limit(
        "overheat.starts_at",
        None,
        "95 C",
        "a healthy engine gets this hot, and would raise a fault",
    ),
    Limit(
        "after_run.coolant_above",
        None,
        "60 C",
        "the fans would run on for an engine that is barely warm",
    ),
    Limit("oil.off_below", None, "60 C", "warm oil stays above this, so the fans would never stop"),
    Limit(
        "logic.* power_stage.*_at",
        None,
        "70 C",
        "the air behind a radiator is hotter than this, so the motor would be held back for good",
    ),
    Limit(
        "broken_ignition.charging_*",
        None,
        "12.8 V",
        "a resting battery can be above this, so a parked car would count as charging",
    ),
    Limit(
        _LOW_BATTERY_CUTS, None, "10 V", "the battery would be flat before this stopped the fans"
    ),
    Limit(
        _STARTS_BY_PRESSURE,
        "ac_pressure_kpa",
        "1000 kPa",
        f"{_RESTING}, and would count as high pressure",
    ),
    Limit(
        "*off_below *ends_below",
        "ac_pressure_kpa",
        "900 kPa",
        f"{_RESTING}, so high pressure would never end",
    ),
    Limit(
        "*.return_below",
        "ac_pressure_kpa",
        "1000 kPa",
        f"{_RESTING}, so the A/C would never return",
    ),
    Limit(
        "*.cut_above",
        "ac_pressure_kpa",
        "2000 kPa",
        "a healthy A/C runs above this, and would keep being cut",
    ),
    Limit(
        "*.cut_below",
        "ac_pressure_kpa",
        "50 kPa",
        "an empty system can read above this, so it would go unnoticed",
    ),
    Limit(
        "road_speed.return_below",
        None,
        "25 km/h",
        "this slowly, too little air passes the radiator without the fans",
    ),
    Limit(
        "fan_check.judge_from",
        None,
        "20 %",
        "a healthy fan this slow can look as if it had stopped",
    ),
    Limit(
        "sensors.cold_limit",
        None,
        "5 min",
        "a cold engine can take longer to show that it is warming, and would raise a fault",
    ),
    Limit(
        "cranking.limit", None, "10 s", "a slow cold start takes longer, and would raise a fault"
    ),
)
AT_MOST = (
    Limit(
        "*on_above", "coolant_c", "120 C", "the engine is close to boiling before the fans start"
    ),
    Limit("overheat.starts_at", None, "130 C", "coolant boils before it gets this hot"),
    Limit(
        "after_run.coolant_above",
        None,
        "125 C",
        "coolant does not get this hot unless it boils, so after-run would never start",
    ),
    Limit(
        "after_run.fuel_above",
        None,
        "95 C",
        "fuel does not get this hot, so heat would never start an after-run",
    ),
    Limit("oil.on_above", None, "150 C", "the oil is harmed before the fans start"),
    Limit("logic.stop_at", None, "150 C", "a processor fails before it gets this hot"),
    Limit(
        "power_stage.stop_at",
        None,
        "165 C",
        "a transistor is hotter than its sensor, and fails before this",
    ),
    Limit(
        "broken_ignition.charging_above",
        None,
        "14.4 V",
        "an alternator seldom gets above this, so charging would go unseen",
    ),
    Limit(
        "broken_ignition.charging_ends_below",
        None,
        "14 V",
        "a warm alternator holds less, so a running engine would count as stopped",
    ),
    Limit(
        _LOW_BATTERY_CUTS,
        None,
        "12.2 V",
        "a healthy battery falls below this while it runs the fans, so they would stop",
    ),
    Limit(
        "*on_above *.ac_rises_from ac.high_pressure_above",
        "ac_pressure_kpa",
        "3100 kPa",
        "a pressure switch stops the compressor before this",
    ),
    Limit("*.cut_above", "ac_pressure_kpa", "3500 kPa", "the relief valve opens before this"),
    Limit(
        "*.cut_below *.return_above",
        "ac_pressure_kpa",
        "450 kPa",
        "a full system at rest is below this on a mild day, so the A/C could never start",
    ),
    Limit(
        "road_speed.cut_above",
        None,
        "200 km/h",
        "the car will seldom go this fast, so the cut would do nothing",
    ),
    Limit(
        "fan_check.running_above",
        None,
        "7 A",
        "a healthy fan at low speed draws less, and would raise a fault",
    ),
    Limit(
        "fan_check.turning_above",
        None,
        "1500 rpm",
        "a healthy fan at low speed is slower, and would raise a fault",
    ),
)


def limit_warnings(installation: AnyInstallation, figures: list[Figure]) -> Iterator[Problem]:
    for rows, sign, side in ((AT_LEAST, -1, "more"), (AT_MOST, 1, "less")):
        for row in rows:
            for figure in select(figures, row.keys, row.input_name):
                # A preset's author answers for its defaults.
                if not (figure.changed and figure.range):
                    continue
                scale = installation.battery_scale if figure.range is BATTERY else 1
                try:
                    limit = scale * figure.range.unit.parse(row.limit)
                except ValueError:  # A preset of the user's own gave this key another meaning.
                    continue
                if sign * (figure.value - limit) > 0:
                    usual = Message("{}. Use {} or {}.", row.otherwise, figure.show(limit), side)
                    yield warning(figure.key, "{}", _other_system(figure, scale) or usual)


def _other_system(figure: Figure, scale: int) -> str | None:
    if figure.range is not BATTERY or (figure.value > _BETWEEN_SYSTEMS_MV) == (scale == 2):
        return None
    written, other = 12 * scale, 24 // scale
    return (
        f"this is a figure for a {other} V car, and battery.system is {written} V. "
        f'{"Halve" if scale == 1 else "Double"} it, or set battery.system = "{other} V".'
    )
