"""Puts CAN inputs into a configuration's text."""

from itertools import product
from pathlib import Path
from typing import Any

import tomlkit

from radfan_tools.config.boards import find_board
from radfan_tools.config.document import Document, normal_key
from radfan_tools.config.edit import edit_text
from radfan_tools.config.pin_checks import pins_for
from radfan_tools.config.template import aligned_settings, render_template
from radfan_tools.errors import UserError
from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.board import Board
from radfan_tools.schema.can.settings import SPI_KEYS, CanSettings, SpiOutput
from radfan_tools.schema.units import System


def choose_spi_pins(board: Board, taken: set[int]) -> dict[str, int]:
    free = [pin for pin in pins_for(SpiOutput, board) if pin not in taken]
    tiers = [[pin for pin in free if pin not in board.analogue], free]
    for pins in tiers:
        for chosen in product(pins, repeat=len(SPI_KEYS)):
            if len(set(chosen)) == len(chosen) and board.mcu.spi_bus(*chosen[:3]) is not None:
                return dict(zip(SPI_KEYS, chosen, strict=True))
    raise UserError("This board has no four pins left for the MCP2515. Delete an input first.")


def add_signals(text: str, entries: dict[str, str], spi_pins: dict[str, int]) -> str:
    """Each entry replaces whatever its input had."""
    data = Document(text, "").data
    text = edit_text(
        text,
        [
            f"{table}.{name}=none"
            for table in ("inputs", "can_inputs")
            for name in entries
            if name in data.get(table, {})
        ],
    )
    if "can" not in data:
        text += "\n".join(["", "[can]", *aligned_settings(CanSettings), ""])
    document: Any = tomlkit.parse(text if "can_inputs" in data else f"{text}\n[can_inputs]\n")
    for name, entry in entries.items():
        table = next(key for key in document if normal_key(key) == "can_inputs")
        document[table][name] = tomlkit.value(entry)
    return edit_text(
        tomlkit.dumps(document), [f"can.{key}.pin={pin}" for key, pin in spi_pins.items()]
    )


def template_with_signals(
    preset: AnyPreset, board: str, folder: Path, entries: dict[str, str], system: System
) -> str:
    """As `render_template`, with these inputs on CAN."""
    pins = choose_spi_pins(find_board(board), set())
    text = render_template(preset, board, folder, entries, pins.values(), system)
    return add_signals(text, entries, pins)


def file_with_signals(installation: AnyInstallation, entries: dict[str, str]) -> str:
    """The installation's file with these inputs on CAN, and pins for the MCP2515 if it had none."""
    pins = {}
    if not installation.settings.can.wires:
        kept = [wire for name, wire in installation.wired_inputs.items() if name not in entries]
        taken = {wire.pin for wire in (*kept, *installation.outputs.values())}
        pins = choose_spi_pins(installation.board, taken)
    return add_signals(installation.source.text, entries, pins)
