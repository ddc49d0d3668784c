"""What must be known of an input. No fact has a default, so one that is missing fails at import."""

from dataclasses import dataclass

from radfan_tools.schema.wires import (
    Wire,
)


@dataclass(frozen=True)
class Signal:
    name: str
    wire: type[Wire]
    title: str
    reading: str  # Its attribute in the firmware's Readings.
    per_unit: int = 1  # Steps of that reading in one unit of the trace column.
    codes: tuple[str, ...] = ()  # For a sensor: shorted, then open.


Value = float | str  # In the unit of its column, or "open" or "short".
