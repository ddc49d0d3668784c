"""can."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.api.files import differences
from radfan_tools.api.signals import dbc_entries, dbc_listing, with_ecu, with_entries
from radfan_tools.commands.common import CanUnits, EcuName, say, table, warn
from radfan_tools.config.load import load, load_source
from radfan_tools.errors import UserError
from radfan_tools.files import replacing
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.source import Source


def can_entries(
    preset: str, dbc: Path, signals: list[str], units: list[str] | None
) -> dict[str, str]:
    entries, warnings = dbc_entries(preset, dbc, signals, units or [])
    for warning in warnings:
        warn(warning)
    return entries


def warn_of(source: Source, path: Path) -> AnyInstallation:
    """Of what is about to be written to that file."""
    installation = load_source(source, str(path))
    for warning in filter(None, [*installation.warnings, installation.refusal]):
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
        if found := dbc_listing(dbc, find=find):
            table(("Signal", "Identifier", "Unit"), found)
        else:
            say(f"{dbc} has no signals" + (f' with "{find}" in their names' if find else "") + ".")
        return
    installation = load(config)
    if dbc and signals:
        source = with_entries(
            installation, can_entries(installation.preset.name, dbc, signals, unit)
        )
    else:
        source = with_ecu(installation, ecu or "")
    for name in sorted(installation.inputs.keys() - warn_of(source, config).inputs.keys()):
        warn(f"{name} came from the old ECU, and this one lacks it. Wire it, if you need it.")
    if changes := [one for one in differences(installation, source) if one.key.startswith("can.")]:
        table(("Setting", "Was", "Now"), changes)
    with replacing(config) as file:
        file.write(source.text)
    say(f"Changed {config}. Check its [can] table, then flash it.")
