"""Puts CAN inputs into a configuration's text."""

from collections.abc import Collection
from typing import Any

import tomlkit

from radfan_tools.config.advice.figures import all_figures
from radfan_tools.config.advice.reach import unreached
from radfan_tools.config.advice.unused import in_use
from radfan_tools.config.document import Document, normal_key
from radfan_tools.config.ecus import Ecu, find_ecu
from radfan_tools.config.edit import edit_text, line_end_of
from radfan_tools.config.placing import choose_spi_pins
from radfan_tools.config.template import aligned_settings
from radfan_tools.errors import UserError
from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.board import Board
from radfan_tools.schema.can.settings import CanSettings
from radfan_tools.schema.units import shown_in
from radfan_tools.words import Message, Remedy

_FASTEST_AT_8_MHZ = 500
_CRYSTAL_MHZ = 16  # Of the module that the sheet names.


def add_signals(text: str, entries: dict[str, str], spi_pins: dict[str, int], board: Board) -> str:
    """Each entry replaces whatever its input had."""
    data = Document(text, "").data
    had = data.get("can_inputs", {})
    entries = {name: one for name, one in entries.items() if tomlkit.value(one) != had.get(name)}
    text = edit_text(
        text,
        [
            f"{table}.{name}=none"
            for table in ("inputs", "can_inputs")
            for name in entries
            if name in data.get(table, {})
        ],
    )
    line_end, text = line_end_of(text), "\n".join([*text.splitlines(), ""])
    if "can" not in data:
        crystal = {"crystal": f"{board.can.crystal_mhz if board.can else _CRYSTAL_MHZ} MHz"}
        text += "\n".join(["", "[can]", *aligned_settings(CanSettings, values=crystal), ""])
    document: Any = tomlkit.parse(text if "can_inputs" in data else f"{text}\n[can_inputs]\n")
    for name, entry in entries.items():
        table = next(key for key in document if normal_key(key) == "can_inputs")
        document[table][name] = tomlkit.value(entry)
    text = line_end.join([*tomlkit.dumps(document).splitlines(), ""])
    return edit_text(text, [f"can.{key}.pin={pin}" for key, pin in spi_pins.items()])


def ecu_entries(preset: AnyPreset, ecu: Ecu, left_out: Collection[str]) -> dict[str, str]:
    if "coolant_c" not in preset.all_inputs:
        raise UserError(f"{preset.name} reads no coolant, so it has no use for an ECU's signals.")
    taken = set(preset.all_inputs) - set(left_out)
    return {name: entry for name, entry in ecu.signals.items() if name in taken}


def with_ecu_settings(text: str, ecu: Ecu) -> str:
    fast = units.BITRATE.parse(ecu.bitrate) > _FASTEST_AT_8_MHZ
    changes = [f'can.ecu="{ecu.name}"', f'can.bitrate="{ecu.bitrate}"']
    changes.append(f"can.acknowledge={str(ecu.often_alone).lower()}")
    return edit_text(text, changes + (['can.crystal="16 MHz"'] if fast else []))


def file_with_ecu(installation: AnyInstallation, ecu: Ecu) -> str:
    """It takes the place of any other ECU. Of the wires, it replaces only the coolant's."""
    unasked = set(ecu.on_request) - installation.can_inputs.keys()
    wired = installation.wired_inputs.keys() - {"coolant_c"}
    entries = ecu_entries(installation.preset, ecu, unasked | wired)
    before = installation.settings.can.ecu
    stale = find_ecu(before).signals.keys() & installation.can_inputs.keys() if before else set()
    text = file_with_signals(installation, entries)
    text = edit_text(text, [f"can_inputs.{name}=none" for name in sorted(stale - entries.keys())])
    # With the same ECU, the rate and the crystal are the user's own corrections.
    return text if before and find_ecu(before).name == ecu.name else with_ecu_settings(text, ecu)


def refuse_unreachable(installation: AnyInstallation, imported: Collection[str]) -> None:
    """A signal that never crosses its thresholds is the wrong one, or in the wrong scale."""
    figures = in_use(installation, all_figures(installation))
    with shown_in(installation.units):
        for name, figure, gives in unreached(installation, figures, imported):
            words = "{} {}. That is {}. Choose another signal, or if its unit is wrong, {}."
            remedy = Message(Remedy.SIGNAL_UNIT, name)
            raise UserError(Message(words, name, gives, figure.key, remedy))


def file_with_signals(installation: AnyInstallation, entries: dict[str, str]) -> str:
    """The installation's file with these inputs on CAN, and pins for the MCP2515 if it had none."""
    pins = {}
    if not installation.settings.can.wires:
        kept = [wire for name, wire in installation.wired_inputs.items() if name not in entries]
        taken = {
            wire.pin for wire in (*kept, *(installation.outputs | installation.bus_wires).values())
        }
        pins = choose_spi_pins(installation.board, taken)
    return add_signals(installation.source.text, entries, pins, installation.board)
