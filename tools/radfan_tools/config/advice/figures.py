"""Every setting of an installation as one flat list, so that a check can cover a whole kind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from radfan_tools.presets import extras
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.pwm import FanCurve
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SENSORS
from radfan_tools.schema.settings import (
    BATTERY,
    COOLANT,
    REFRIGERANT,
    Problem,
    Range,
    about,
    is_default,
)
from radfan_tools.words import Key, Message

# The inputs that a figure is compared with: an extra by its own table, the rest by the figure's
# range, or else by its key.
_INPUT_BY_RANGE = ((COOLANT, "coolant_c"), (REFRIGERANT, "ac_pressure_kpa"), (BATTERY, "battery_v"))
_INPUTS_BY_KEY = {
    "after_run.fuel_above": "fuel_c",
    "logic.*": "logic_temp_c",
    "power_stage.*_at": "power_temp_c",
    "fan_check.running_above fan_check.jammed_above": "fan_current_a fan2_current_a",
    "fan_check.turning_above": "fan_rpm fan2_rpm",
    "command.min_duty command.max_duty": "command_pct",
}
_CURVES = {"curve": COOLANT, "ac_curve": REFRIGERANT}
_SHOW: dict[str, Callable[[Any], str]] = {
    units.TEMPERATURE.kind: units.show_temperature,
    units.PRESSURE.kind: units.show_pressure,
    units.VOLTAGE.kind: units.show_voltage,
    units.CURRENT.kind: units.show_current,
    units.ROAD_SPEED.kind: units.show_road_speed,
    units.PERCENT.kind: units.show_percent,
    units.TIME.kind: units.show_time,
    units.ROTATION.kind: lambda rpm: f"{round(rpm)} rpm",
}


@dataclass(frozen=True)
class Figure:
    """One setting, or one point of a curve."""

    key: Key
    value: Any  # In the board's unit.
    range: Range | None
    changed: bool  # From its default. `radfan init` writes defaults out, and they mean no more.
    inputs: tuple[str, ...]  # It is compared with each of these that is wired.

    def matches(self, keys: str) -> bool:
        return matches(self.key, keys)

    def show(self, value: float) -> str:
        return _SHOW.get(self.range.unit.kind if self.range else "", str)(value)


@cache
def matches(key: str, keys: str) -> bool:
    """`keys` has spaces between its keys, and * for any letters."""
    return any(fnmatchcase(key, pattern) for pattern in keys.split())


def select(figures: Iterable[Figure], keys: str, input_name: str | None = None) -> list[Figure]:
    return [f for f in figures if (not input_name or input_name in f.inputs) and f.matches(keys)]


def warning(key: str, template: str, *facts: object) -> Problem:
    return Problem(key, Message(template, *facts), warning=True)


def all_figures(installation: AnyInstallation) -> list[Figure]:
    figures = []
    for table_name in installation.preset.tables:
        if (table := getattr(installation.settings, table_name)) is None:
            continue
        for name, field in type(table).model_fields.items():
            key, value, details = Key(f"{table_name}.{name}"), getattr(table, name), about(field)
            allowed = details.range if details else None
            scale = installation.battery_scale if allowed is BATTERY else 1
            changed = name in table.model_fields_set and not is_default(field, value, scale)
            if first := installation.preset.first_settings.get(key):
                changed = changed and value != (allowed.parse(first) if allowed else first)
            values = [value]
            if isinstance(table, FanCurve) and name in _CURVES:
                allowed, values = _CURVES[name], [x for x, _ in value or ()]
            inputs = _inputs(key, allowed)
            figures += [Figure(key, v, allowed, changed, inputs) for v in values if v is not None]
    return figures


def _inputs(key: str, allowed: Range | None) -> tuple[str, ...]:
    owner = SENSORS.get(extras.TABLES.get(key.partition(".")[0], ""))
    if owner and allowed and owner.unit is allowed.unit:
        return (owner.name,)
    by_range = (name for known, name in _INPUT_BY_RANGE if known is allowed)
    by_key = (names for keys, names in _INPUTS_BY_KEY.items() if matches(key, keys))
    return tuple((next(by_range, "") or next(by_key, "")).split())
