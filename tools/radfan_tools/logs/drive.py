"""A drive: what the car's inputs do over time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS

Stimulus = tuple[object, ...]  # Something that is done to the fake chip.
EVENTS = ("reset", "power_cycle", "hang", "crash")


@dataclass(slots=True)
class Moment:
    time_ms: int
    values: dict[str, Value]
    event: str | None = None


@dataclass
class Drive:
    moments: Sequence[Moment]  # In order, from time 0.
    taken: list[str] = field(default_factory=list)  # Which column of a log was taken for what.
    notes: list[str] = field(default_factory=list)  # What was assumed, or left out.
    capture: Callable[[], Iterator[Stimulus]] | None = None  # It then feeds the CAN inputs.

    @property
    def duration_ms(self) -> int:
        return self.moments[-1].time_ms


def absent_value(name: str, ignition: Value, battery_scale: int = 1) -> Value:
    """What an input is taken to be in a drive that does not give it."""
    absent = SIGNALS[name].absent
    return absent(int(ignition == 1), battery_scale) if callable(absent) else absent


def first_values(moments: Iterable[Moment]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for moment in moments:
        values = moment.values | values
    return values
