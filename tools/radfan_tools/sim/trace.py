"""The trace: one row for every change, and at least one a second."""

import csv
from collections.abc import Mapping
from typing import NamedTuple, TextIO

from radfan_tools.presets.fans import fan_names, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.wires import PwmOutput


class Row(NamedTuple):
    """As the fake reports it, in the firmware's units."""

    time_ms: int
    inputs: list[int | None]
    outputs: list[int]
    reasons: list[str]  # One for each fan.
    faults: list[str]
    model: Mapping[str, float] = {}  # A simulation's own columns.


def column_values(installation: AnyInstallation, row: Row) -> dict[str, float]:
    """The inputs that have a reading, in their columns' units, and the model's columns."""
    return {
        name: value / SIGNALS[name].per_unit
        for name, value in zip(installation.inputs, row.inputs, strict=True)
        if value is not None
    } | dict(row.model)


class TraceWriter:
    def __init__(self, installation: AnyInstallation, file: TextIO) -> None:
        slots = wired_outputs(installation)
        self._fans = fan_names(installation)
        self._per_unit = [SIGNALS[name].per_unit for name in installation.inputs]
        self._per_unit += [10 if issubclass(slot.wire, PwmOutput) else 1 for slot in slots]
        self._writer = csv.writer(file, lineterminator="\n")
        self._header = ["time_s", *installation.inputs, *(slot.column for slot in slots)]

    def add(self, row: Row) -> None:
        if self._header:
            self._writer.writerow([*self._header, "reason", "faults", *row.model])
            self._header = []
        values = [
            "" if value is None else value if per_unit == 1 else value / per_unit
            for value, per_unit in zip(row.inputs + row.outputs, self._per_unit, strict=True)
        ]
        reason = row.reasons[0]
        if len(set(row.reasons)) > 1:
            reason = "; ".join(map(": ".join, zip(self._fans, row.reasons, strict=True)))
        model = [f"{value:z.3f}" for value in row.model.values()]
        time_s = f"{row.time_ms / 1000:.3f}"
        self._writer.writerow([time_s, *values, reason, " ".join(row.faults), *model])
