"""init and check."""

import platform
import shlex
from pathlib import Path
from subprocess import list2cmdline
from typing import Annotated

import typer

from radfan_tools import keep_old_names
from radfan_tools.commands.can import can_entries, check_import
from radfan_tools.commands.common import (
    CanUnits,
    Config,
    EcuName,
    SetOption,
    Units,
    load_and_warn,
    out,
    say,
    say_list,
)
from radfan_tools.config.can_edit import template_with_ecu, template_with_signals
from radfan_tools.config.ecus import find_ecu
from radfan_tools.config.explain import explain
from radfan_tools.config.load import DEFAULT_BOARD
from radfan_tools.config.template import render_template
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_overwrite, write_new
from radfan_tools.presets import find_preset
from radfan_tools.schema.units import System


def init(
    preset: Annotated[str, typer.Argument(help="A preset from `radfan list`.")],
    board: Annotated[
        str, typer.Option(help="A board from `radfan list`, or your own board file.")
    ] = DEFAULT_BOARD,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path(
        "fans.toml"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    dbc: Annotated[Path | None, typer.Option(metavar="CAR.dbc", help="The car's signals.")] = None,
    can: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT=MESSAGE.SIGNAL", help="Take an input from the DBC file."),
    ] = None,
    unit: CanUnits = None,
    units: Annotated[
        System, typer.Option(case_sensitive=False, help="us writes °F, psi and mph.")
    ] = System.METRIC,
    ecu: EcuName = None,
) -> None:
    """Write a configuration file to edit, with pins already assigned."""
    system = find_preset(preset)
    if bool(dbc) != bool(can):
        raise UserError("--dbc and --can go together. `radfan can CAR.dbc` lists the signals.")
    if dbc and ecu:
        raise UserError(
            "Give --ecu or --dbc. `radfan can` can add a DBC file's signals afterwards."
        )
    if dbc and can:
        refuse_overwrite(output, dbc)
        entries = can_entries(system, dbc, can, unit)
        text = template_with_signals(system, board, output.parent, entries, units)
        check_import(text, output, entries)
    elif ecu:
        text = template_with_ecu(system, board, output.parent, find_ecu(ecu), units)
        check_import(text, output, ())
    else:
        text = render_template(system, board, output.parent, system=units)
    write_new(output, text, force)
    quoted = (list2cmdline if platform.system() == "Windows" else shlex.join)([str(output)])
    say(f"Wrote {output}. Edit it to match your car, then: radfan check {quoted}")


def check(config: Config, overrides: SetOption = None, units: Units = None) -> None:
    """Check a configuration, and say what the fans will do."""
    installation = load_and_warn(config, overrides, units)
    out.print(f"{config} is valid.", style="green", soft_wrap=True)
    say(f"System: {installation.preset.title}\nBoard:  {installation.board.title}")
    for heading, sentences in explain(installation).items():
        say_list(heading, sentences)


keep_old_names(__name__)
