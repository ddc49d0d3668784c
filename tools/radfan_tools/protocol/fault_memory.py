"""A board's stored faults and running totals, in the units of the trace columns."""

from dataclasses import dataclass

from radfan_tools.protocol.console import Console
from radfan_tools.protocol.status import in_column_units
from radfan_tools.schema.fault_codes import FAULTS


@dataclass(frozen=True)
class StoredFault:
    code: str
    title: str  # This and `check` are empty for a code that this release does not know.
    check: str
    count: int
    active: bool
    first_readings: dict[str, float | None]


@dataclass(frozen=True)
class FaultMemory:
    faults: list[StoredFault]
    peak_coolant_c: float | None
    fan_hours: dict[str, float]
    relay_cycles: dict[str, int]


def read_fault_memory(console: Console) -> FaultMemory:
    """With any fault that is active, but not yet stored."""
    stored, active = console.ask("faults"), console.ask("status")["faults"]
    totals, faults = stored.pop("totals"), []
    for code in sorted({*stored, *active}):
        entry = stored.get(code, {"count": 1, "readings": {}})
        _, title, check = FAULTS.get(code, (0, "", ""))
        readings = in_column_units(entry["readings"])
        faults.append(StoredFault(code, title, check, entry["count"], code in active, readings))
    return FaultMemory(
        faults,
        totals["peak_coolant_dc"] / 10 if totals["peak_coolant_dc"] else None,
        {name: seconds / 3600 for name, seconds in sorted(totals["fan_s"].items())},
        dict(sorted(totals["relay_cycles"].items())),
    )
