"""What an older release's file may hold, and this release no longer acts on."""

from collections.abc import Iterator
from typing import Any

from radfan_tools.config.placing import new_entry, pins_for
from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.outputs import OUTPUTS
from radfan_tools.schema.settings import Problem

NO_IGNITION_ON_CAN = "ignition cannot come over CAN, where a sleeping bus and a cut one look alike."

_RETIRED = {
    "stuck_ignition": ("drop_ac_after", "drop_all_after", "fault_below"),
    "guess": ("charging_for", "window", "dip_below", "lasts"),
}


def drop_retired(data: dict[str, Any], preset: AnyPreset) -> list[Problem]:
    """Takes the retired settings out of a file's data, with a warning for each."""
    warnings = []
    for table_name, names in _RETIRED.items():
        if not isinstance(table := data.get(table_name), dict):
            continue
        # A preset of the user's own may have a setting of the same name.
        in_use = preset.tables[table_name].model_fields if table_name in preset.tables else {}
        for name in names:
            if name in table and name not in in_use:
                del table[name]
                message = "this setting is retired, and has no effect. Delete it."
                warnings.append(Problem(f"{table_name}.{name}", message, warning=True))
        if not table:
            del data[table_name]
    return warnings


def ignition_on_can(installation: AnyInstallation) -> Problem:
    """The two ways out, each with the lines that it takes in this file."""
    feed_lines = ", and ".join(_without_ignition(installation)) or "add no line."
    return Problem(
        "can_inputs.ignition",
        f"{NO_IGNITION_ON_CAN} This file cannot be installed or simulated until you delete the "
        "ignition line under [can_inputs], and choose one of these:\n"
        f"  A pin. {_with_a_pin(installation)}\n"
        f"  A switched feed. Power the board only while the key is on, and {feed_lines}",
    )


def _with_a_pin(installation: AnyInstallation) -> str:
    board, kind = installation.board, SIGNALS["ignition"].wire
    wires = installation.wired_inputs | installation.outputs | installation.bus_wires
    taken = {wire.pin for wire in wires.values()}
    if not (free := [pin for pin in pins_for(kind, board) if pin not in taken]):
        if {wire.pin for wire in installation.wired_inputs.values()} & {*pins_for(kind, board)}:
            return "This board has none left, so first delete an input, and give ignition its pin."
        return "This board has none to give. It takes a soldered box, on a board such as pico."
    entry = new_entry(kind, free[0], installation.preset, board, "ignition")
    return f"Wire ignition to the board, and under [inputs] write: ignition = {entry}"


def _without_ignition(installation: AnyInstallation) -> Iterator[str]:
    for table in ("inputs", "can_inputs", "outputs"):
        for name, wire in getattr(installation.settings, table):
            record = (OUTPUTS if table == "outputs" else SIGNALS).get(name)
            need = record and record.rule and record.rule.needs
            if wire and need and need.input_name == "ignition":
                yield f"delete the {name} line under [{table}]"
    if getattr(getattr(installation.settings, "after_run", None), "enabled", False):
        yield "under [after_run] write: enabled = false"
