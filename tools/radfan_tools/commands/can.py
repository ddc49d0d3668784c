"""can."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import CanUnits, say, table, warn
from radfan_tools.config.can_edit import file_with_signals
from radfan_tools.config.dbc import Dbc
from radfan_tools.config.load import load, load_text
from radfan_tools.files import replacing
from radfan_tools.presets.base import AnyPreset


def can_entries(
    preset: AnyPreset, dbc: Path, signals: list[str], units: list[str] | None
) -> dict[str, str]:
    return Dbc(dbc).entries(preset, signals, units or [], warn)


def can(
    dbc: Annotated[Path, typer.Argument(metavar="CAR.dbc")],
    signals: Annotated[
        list[str] | None, typer.Argument(metavar="[INPUT=MESSAGE.SIGNAL]...", show_default=False)
    ] = None,
    config: Annotated[Path, typer.Option("--config", "-c", help="The file to change.")] = Path(
        "fans.toml"
    ),
    find: Annotated[str, typer.Option(help="List only signals with this in their names.")] = "",
    unit: CanUnits = None,
) -> None:
    """List a DBC file's signals, or take inputs from them."""
    if not signals:
        table(("Signal", "Identifier", "Unit"), Dbc(dbc).listing(find))
        return
    installation = load(config)
    entries = can_entries(installation.preset, dbc, signals, unit)
    text = file_with_signals(installation, entries)
    for warning in load_text(text, config).warnings:
        warn(warning)
    with replacing(config) as file:
        file.write(text)
    say(f"Changed {config}. Check its [can] table, then flash it.")
