"""can."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import CanUnits, EcuName, say, table, warn
from radfan_tools.config.can_edit import file_with_ecu, file_with_signals, refuse_unreachable
from radfan_tools.config.dbc import Dbc
from radfan_tools.config.ecus import find_ecu
from radfan_tools.config.load import load, load_text
from radfan_tools.errors import UserError
from radfan_tools.files import replacing
from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.installation import AnyInstallation


def can_entries(
    preset: AnyPreset, dbc: Path, signals: list[str], units: list[str] | None
) -> dict[str, str]:
    return Dbc(dbc).entries(preset, signals, units or [], warn)


def check_import(text: str, path: Path, from_a_dbc: Collection[str]) -> AnyInstallation:
    installation = load_text(text, path)
    if from_a_dbc:
        refuse_unreachable(installation, from_a_dbc)
    for warning in installation.warnings:
        warn(warning)
    return installation


def can(
    dbc: Annotated[Path | None, typer.Argument(metavar="CAR.dbc", show_default=False)] = None,
    signals: Annotated[
        list[str] | None, typer.Argument(metavar="[INPUT=MESSAGE.SIGNAL]...", show_default=False)
    ] = None,
    config: Annotated[Path, typer.Option("--config", "-c", help="The file to change.")] = Path(
        "fans.toml"
    ),
    find: Annotated[str, typer.Option(help="List only signals with this in their names.")] = "",
    unit: CanUnits = None,
    ecu: EcuName = None,
) -> None:
    """List a DBC file's signals, or take inputs from them or from a known ECU."""
    if dbc and ecu:
        raise UserError(f"--ecu takes no DBC file. If that is the file to change, write -c {dbc}.")
    if not (dbc or ecu):
        raise UserError("Give a DBC file, or else --ecu with a name from `radfan list`.")
    if dbc and not signals:
        if found := list(Dbc(dbc).listing(find)):
            table(("Signal", "Identifier", "Unit"), found)
        else:
            say(f"{dbc} has no signals" + f' with "{find}" in their names' * bool(find) + ".")
        return
    installation = load(config)
    if dbc and signals:
        entries = can_entries(installation.preset, dbc, signals, unit)
        text = file_with_signals(installation, entries)
    else:
        entries, text = {}, file_with_ecu(installation, find_ecu(ecu or ""))
    for name in sorted(
        installation.inputs.keys() - check_import(text, config, entries).inputs.keys()
    ):
        warn(f"{name} came from the old ECU, and this one lacks it. Wire it, if you need it.")
    with replacing(config) as file:
        file.write(text)
    say(f"Changed {config}. Check its [can] table, then flash it.")
