"""A drive: what the car's inputs do over time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from radfan_tools.schema.input_record import Value

Stimulus = tuple[object, ...]  # Something that is done to the fake chip.
EVENTS = ("reset", "power_cycle", "hang", "crash")

_ABSENT: dict[str, Value] = {"ignition": 1, "ac_pressure_kpa": 1000, "command_pct": 6}


@dataclass(slots=True)
class Moment:
    time_ms: int
    values: dict[str, Value]
    event: str | None = None


@dataclass
class Drive:
    moments: list[Moment]  # In order, from time 0.
    taken: list[str] = field(default_factory=list)  # Which column of a log was taken for what.
    notes: list[str] = field(default_factory=list)  # What was assumed, or left out.
    capture: Callable[[], Iterator[Stimulus]] | None = None  # It then feeds the CAN inputs.

    @property
    def duration_ms(self) -> int:
        return self.moments[-1].time_ms


def absent_value(name: str, ignition: Value, battery_scale: int = 1) -> Value:
    if name == "engine_running":
        return ignition
    if name == "battery_v":
        return battery_scale * (13.8 if ignition else 12.6)
    return _ABSENT.get(name, 20 if name.endswith("_c") else 0)


def first_values(moments: Iterable[Moment]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for moment in moments:
        values = moment.values | values
    return values
