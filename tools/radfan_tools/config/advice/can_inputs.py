"""CAN signals that cannot tell the rules what they need to know."""

from collections.abc import Iterator
from itertools import combinations

from radfan_tools.config.advice.figures import warning
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can.settings import CanInput
from radfan_tools.schema.column_units import find_unit
from radfan_tools.schema.inputs import is_switch
from radfan_tools.schema.settings import Problem
from radfan_tools.words import Key

_LOWEST_IDLE_RPM = 600


def can_warnings(installation: AnyInstallation) -> Iterator[Problem]:
    entries = installation.can_inputs
    running = entries.get("engine_running")
    if running and find_unit("rpm", running.unit or "") and running.on_above > _LOWEST_IDLE_RPM:
        yield warning(
            "can_inputs.engine_running.on_above",
            "an idling engine can be slower than this, and would count as stopped. Use 400.",
        )
    for first, second in combinations(entries, 2):
        if _clash(first, entries[first], second, entries[second]):
            yield warning(
                f"can_inputs.{second}",
                "this reads the same bits as {}, and one signal cannot mean both. "
                "Check id, start and length.",
                Key(f"can_inputs.{first}"),
            )


def _clash(first: str, one: CanInput, second: str, other: CanInput) -> bool:
    if (
        one.message != other.message
        or one.key != other.key
        or set(one.bits()).isdisjoint(other.bits())
    ):
        return False
    if not is_switch(first) and not is_switch(second):
        return True
    # Switches may share a signal, such as a selector's position. But cranking stops the fans.
    return "cranking" in (first, second) and one == other
