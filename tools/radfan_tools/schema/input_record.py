"""What must be known of an input. No fact has a default, so one that is missing fails at import."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from radfan_tools.schema import units
from radfan_tools.schema.column_units import RANGES, kind_of, own_unit
from radfan_tools.schema.rule import Rule
from radfan_tools.schema.wires import AnalogueInput, Wire

Value = float | str  # In the unit of its column, or "open" or "short".
Chart = Literal["engine", "module", "pressure", "road speed", "battery"]

# By the end of an input's name.
_SETTING_UNITS = {
    "c": units.TEMPERATURE,
    "kpa": units.PRESSURE,
    "v": units.VOLTAGE,
    "a": units.CURRENT,
    "kmh": units.ROAD_SPEED,
    "rpm": units.ROTATION,
    "pct": units.PERCENT,
}


@dataclass(frozen=True)
class Signal:
    """An input as the user's file, the trace and the board name it."""

    name: str  # Its key under [inputs], and its trace column.
    wire: type[Wire]
    title: str
    reading: str  # Its attribute in the firmware's Readings.
    per_unit: int = 1  # Steps of that reading in one unit of the trace column.
    codes: tuple[str, ...] = ()  # For a sensor: shorted, then open.


@dataclass(frozen=True, kw_only=True)
class Input(Signal):
    # What loggers call it: regular expressions, best first, for a name in lower case with no
    # brackets, spaces or punctuation.
    log_names: tuple[str, ...]
    # Its value in a drive that lacks it, or how that follows from ignition and the battery's scale.
    absent: float | Callable[[Value, int], Value]
    simulated_as: str | None  # One of the model car's readings. With None, it is absent.
    rule: Rule | None  # For an extra. Other inputs are read by a strategy or the supervisor.


@dataclass(frozen=True, kw_only=True)
class Switch(Input):
    # What is on its wire when it is on, which decides its circuit. "ground" is a contact of its
    # own. "the car's ground" is on a wire that other circuits share. "a lamp's sender" grounds
    # its wire while it is off, and the lamp's bulb brings 12 V when it lets go.
    brings: Literal["12 V", "ground", "the car's ground", "a lamp's sender"]
    # What it counts as when its CAN signal fails, and when that sleeps with the key. Each errs
    # towards cooling, or the safety of hands.
    if_lost: bool | None
    if_asleep: bool
    # For one that measures heat: the fans' reason. Losing it is then a demand of its own.
    heat_reason: str | None


@dataclass(frozen=True, kw_only=True)
class Sensor(Input):
    """Its name ends with the unit of its column, such as `_c` or `_kpa`."""

    per_unit: int = field()
    codes: tuple[str, ...] = field()
    label: str  # On a chart, and in its fault codes' titles.
    chart: Chart | None
    explains: tuple[str, ...]  # The fans' reasons beside which its reading is shown.

    def __post_init__(self) -> None:
        if kind_of(self.name) not in RANGES:
            raise ValueError(f"{self.name} must end with a unit: _{', _'.join(RANGES)}")
        if issubclass(self.wire, AnalogueInput) and len(self.codes) != 2:
            raise ValueError(f"{self.name} needs two fault codes: shorted, then open")

    @property
    def unit(self) -> units.Unit:
        """Of the settings that are compared with it."""
        return _SETTING_UNITS[kind_of(self.name)]

    @property
    def setting_steps(self) -> int:
        """Of such a setting, in each step of the reading."""
        return self.unit.parse(f"1 {own_unit(self.name)}") // self.per_unit


TEMP = "(temp|temperature|tmp)"  # For `log_names`.
