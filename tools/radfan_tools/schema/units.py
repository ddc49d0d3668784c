"""Quantities as people write them, to and from the integers that the board uses."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from radfan_tools.schema.column_units import KM_PER_MILE, KPA_PER_PSI, UNITS
from radfan_tools.schema.spellings import parse_number, spelt
from radfan_tools.words import with_facts

# A log may hold more. Here, that would let a slip of the finger through: 2O C, 2e2 F, 10- C.
_TYPED = re.compile(r"(?i)[-+\u2212]?[\d., ]{1,24}+(?![od]\W*[cf]$)[a-zω°%/ ]*")


@dataclass(frozen=True)
class Unit:
    """A kind of quantity. `scales` has each unit's scale and offset, as `UNITS` has."""

    kind: str
    examples: str
    scales: dict[str, tuple[float, float]]
    steps: int = 1  # Of the board's integer, in the unit that has a scale of 1.
    if_bare: str | None = None

    def parse(self, written: object) -> int:
        """Raises ValueError with a remedy."""
        text = " ".join(unicodedata.normalize("NFKC", str(written).replace("º", "°")).split())
        parsed = _TYPED.fullmatch(text) and parse_number(text, None)
        number, rest = parsed or (0, "")
        unit = spelt(rest, self.scales) if rest.strip("°") else self.if_bare
        if not parsed:
            wrong = f"this is not a {self.kind}"
        elif self is RESISTANCE and rest.startswith("m"):
            wrong = '"m" could be milli or mega'
        elif unit:
            scale, offset = (self.steps * one for one in self.scales[unit])
            return round(number * scale + offset)
        elif rest.strip("°"):
            wrong = f'"{rest}" is not a unit of {self.kind}'
        else:
            wrong = f"a {self.kind} needs a unit"
        raise ValueError(f"{wrong}. Write it like {self.examples}.")


def _prefixed(unit: str, *prefixes: str) -> dict[str, tuple[float, float]]:
    """Each is a thousand times the last."""
    return {prefix + unit: (1000**power, 0) for power, prefix in enumerate(prefixes)}


TEMPERATURE = Unit("temperature", '"100 C" or "212 F"', UNITS["c"], 10)
PRESSURE = Unit("pressure", '"1700 kPa", "247 psi" or "17 bar"', UNITS["kpa"])
TIME = Unit("time", '"250 ms", "10 s" or "10 min"', UNITS["s"], 1000)
VOLTAGE = Unit("voltage", '"11.5 V"', UNITS["v"], 1000)
CURRENT = Unit("current", '"20 A"', UNITS["a"] | {"mA": (0.001, 0)}, 10)
ROTATION = Unit("fan speed", '"200 rpm"', UNITS["rpm"])
ROAD_SPEED = Unit("road speed", '"80 km/h" or "50 mph"', UNITS["kmh"], 10)
POWER = Unit("power", '"8 kW"', _prefixed("W", "", "k"))
CONDUCTANCE = Unit("heat flow for each degree", '"900 W/K"', _prefixed("W/K", "", "k"))
HEAT_CAPACITY = Unit("heat capacity", '"40 kJ/K"', _prefixed("J/K", "", "k"))
BITRATE = Unit("bit rate", '"500 kbit/s"', _prefixed("bit/s", "k", "M"))
CHARGE = Unit("charge", '"70 Ah"', {"Ah": (1, 0)})
PERCENT = Unit("percentage", '"40 %"', UNITS["pct"], 10, "%")
RATE = Unit("rate", '"50 %/s"', {"%/s": (1, 0)}, 10)
FREQUENCY = Unit("frequency", '"140 Hz" or "25 kHz"', _prefixed("Hz", "", "k", "M"))
# In milliohms, since some senders are only a few ohms when hot.
RESISTANCE = Unit("resistance", '"470 ohm" or "2.2k"', _prefixed("ohm", "", "k", "M"), 1000, "ohm")


class System(StrEnum):
    """The units in which temperatures, pressures and road speeds are shown."""

    METRIC = "metric"
    US = "us"


_system = ContextVar("system", default=System.METRIC)
# For each metric unit: the US one, and the scale and offset to it.
_TO_US = {
    "°C": ("°F", 1.8, 32),
    "C": ("F", 1.8, 32),
    "kPa": ("psi", 1 / KPA_PER_PSI, 0),
    "km/h": ("mph", 1 / KM_PER_MILE, 0),
}


def show_in(system: System) -> None:
    """From here on, in this `contextvars` context, every figure is shown in these units."""
    _system.set(system)


@contextmanager
def shown_in(system: System) -> Iterator[None]:
    token = _system.set(system)
    try:
        yield
    finally:
        _system.reset(token)


def shown_system() -> System:
    return _system.get()


def convert(value: float, unit: str) -> tuple[float, str]:
    """A value in a metric unit, as the value and unit to show. Other units pass through."""
    if _system.get() is System.METRIC or unit not in _TO_US:
        return value, unit
    us_unit, scale, offset = _TO_US[unit]
    return value * scale + offset, us_unit


class Quantity(str):
    """A figure and its metric unit. As a `str`, it is in the units shown when it was made."""

    value: float
    unit: str
    form: Callable[[float, str], str]

    def __new__(cls, value: float, unit: str, form: Callable[[float, str], str]) -> Self:
        quantity = super().__new__(cls, form(value, unit))
        quantity.value, quantity.unit, quantity.form = value, unit, form
        return quantity

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.value, self.unit, self.form


def anew(text: str) -> str:
    """A message that was made at import, with its quantities in the units to show now."""
    changed: str = with_facts(
        text, lambda f: Quantity(f.value, f.unit, f.form) if isinstance(f, Quantity) else f
    )
    return changed


def _alone(value: float, unit: str, rounding: Callable[[float], int] = round) -> str:
    shown, shown_unit = convert(value, unit)
    return (
        f"{value:g} {unit}" if shown_unit == unit else f"{rounding(round(shown, 6))} {shown_unit}"
    )


def _with_us(value: float, unit: str) -> str:
    """In metric, the US figure follows in brackets."""
    us_unit, scale, offset = _TO_US[unit]
    us_figure = f"{round(value * scale + offset)} {us_unit}"
    metric_figure = f"{round(value, 1 if unit == '°C' else 0):zg} {unit}"
    return f"{metric_figure} ({us_figure})" if _system.get() is System.METRIC else us_figure


def _apart(value: float, unit: str) -> str:
    return (
        _alone(value, unit) if shown_system() is System.METRIC else f"{math.ceil(1.8 * value)} °F"
    )


def degrees(value_c: float, unit: str = "°C") -> Quantity:
    """In one unit alone."""
    return Quantity(value_c, unit, _alone)


def degrees_apart(difference_c: float) -> Quantity:
    return Quantity(difference_c, "°C", _apart)


def as_written(value: Any, rounding: Callable[[float], int] = round) -> Any:
    """A setting's value, such as "100 C" or a list of such, as a file in the shown units has it."""
    if isinstance(value, list):
        return [as_written(item, rounding) for item in value]
    if isinstance(value, str) and _system.get() is System.US:
        with suppress(ValueError):
            if (found := parse_number(value, None)) and found[1] in _TO_US:
                return _alone(*found, rounding)
    return value


def in_metric(value: Any) -> Any:
    """A setting's value, or a list of such, with no US unit left in it."""
    if isinstance(value, list):
        return [in_metric(item) for item in value]
    for unit, name in ((TEMPERATURE, "C"), (PRESSURE, "kPa"), (ROAD_SPEED, "km/h")):
        if re.search(r"(?i)(f|fahrenheit|psig?|mph)\s*$", str(value)):
            with suppress(ValueError):
                return f"{unit.parse(value) / unit.parse(f'1 {name}'):g} {name}"
    return value


def show_temperature(value_dc: float) -> Quantity:
    return Quantity(value_dc / 10, "°C", _with_us)


def show_pressure(value_kpa: float) -> Quantity:
    return Quantity(value_kpa, "kPa", _with_us)


def show_road_speed(value_dkmh: float) -> Quantity:
    return Quantity(value_dkmh / 10, "km/h", _with_us)


def show_time(value_ms: int) -> Quantity:
    if value_ms and value_ms % 60_000 == 0:
        return Quantity(value_ms // 60_000, "min", _alone)
    return Quantity(value_ms / 1000, "s", _alone)


def show_voltage(value_mv: float) -> Quantity:
    return Quantity(round(value_mv / 1000, 2), "V", _alone)


def show_current(value_da: float) -> Quantity:
    return Quantity(round(value_da / 10, 1), "A", _alone)


def show_percent(value_permille: int) -> Quantity:
    return Quantity(value_permille / 10, "%", _alone)


def show_resistance(value_mohm: float) -> str:
    ohms = value_mohm / 1000
    return f"{ohms / 1000:g}k" if ohms >= 1000 else f"{ohms:g} ohm"


def clock(time_ms: int) -> str:
    minutes, tenths = divmod(time_ms // 100, 600)
    hours, minutes = divmod(minutes, 60)
    return f"{f'{hours}:{minutes:02}' if hours else minutes}:{tenths / 10:04.1f}"
