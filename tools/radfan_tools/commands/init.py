"""init."""

import platform
import shlex
from pathlib import Path
from subprocess import list2cmdline
from typing import Annotated, Any

import typer

from radfan_tools.api.building import builds, work
from radfan_tools.api.building import init as new_file
from radfan_tools.commands.can import can_entries, warn_of
from radfan_tools.commands.common import (
    CanUnits,
    EcuName,
    say,
)
from radfan_tools.config.boards import find_board, is_board_name, read_board, reference_from
from radfan_tools.config.load import DEFAULT_BOARD
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_overwrite, write_new
from radfan_tools.schema.source import Source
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
    profile: Annotated[
        str | None, typer.Option(metavar="NAME", help="A PWM fan's signal, from `radfan list`.")
    ] = None,
    with_: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="NAME,...", help="Add inputs, outputs or after_run."),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="NAME,...", help="Leave these out.")
    ] = None,
    backup: Annotated[
        str | None,
        typer.Option(metavar="switch|factory|ecu", help="What runs the fans if the board dies."),
    ] = None,
) -> None:
    """Write a file for the smallest safe build, with pins already assigned."""
    if bool(dbc) != bool(can):
        raise UserError("--dbc and --can go together. `radfan can CAR.dbc` lists the signals.")
    if dbc and ecu:
        raise UserError(
            "Give --ecu or --dbc. `radfan can` can add a DBC file's signals afterwards."
        )
    refuse_overwrite(output, dbc)
    signals = can_entries(preset, dbc, can, unit) if dbc and can else {}
    find_board(board)  # So that an error names it as it was typed.
    own = None if is_board_name(board) else read_board(Path(board))
    reference = reference_from(output.parent, board)
    wishes: dict[str, Any] = {"ecu": ecu, "signals": signals, "profile": profile, "backup": backup}
    wishes |= {"with_": with_ or (), "without": without or ()}
    text = new_file(preset, reference, units, own, **wishes)
    installation = warn_of(Source(text, own), output)
    write_new(output, text, force)
    quoted = (list2cmdline if platform.system() == "Windows" else shlex.join)([str(output)])
    wires = [*installation.wired_inputs, *installation.outputs]
    wires += [f"{name} (from the ECU)" for name in installation.can_inputs]
    say(f"It has {', '.join(wires)}. --with and --without change that.")
    say(f"To build: {(own_work := work(installation))}.")
    for other, less in list(builds(preset, True, **wishes).items())[:1]:
        if less.joints < own_work.joints:
            say(f"With --board {other} it is {less}.")
    say(f"Wrote {output}. Edit it to match your car, then: radfan check {quoted}")
