"""history."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.api.board import Board
from radfan_tools.commands.common import Port, Units, say, say_list, table, words
from radfan_tools.commands.on_board import open_board
from radfan_tools.commands.running import (
    Force,
    Report,
    check_outputs,
    only_warn,
    present,
    say_where,
    share_done,
    writing,
)
from radfan_tools.errors import UserError
from radfan_tools.history.overview import History
from radfan_tools.history.trends import DRIFTED
from radfan_tools.schema.units import clock


def history(
    drive: Annotated[
        int | None, typer.Option(min=1, metavar="NUMBER", help="This drive, in place of the last.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DRIVE.csv", help="Write a drive, for replay."),
    ] = None,
    report: Report = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
    force: Force = False,
    port: Port = None,
    units: Units = None,
) -> None:
    """List the recorded drives, and say what has drifted. Or show one drive."""
    check_outputs(output, report, force=force)
    if as_json and (drive or output or report):
        raise UserError("--json prints the list of drives. For one drive, use -o DRIVE.csv alone.")
    with open_board(port, units) as board:
        if drive or output or report:
            _show_drive(board, drive, output, report)
            return
        with share_done("Reading the drives") as show:
            found = board.history(show)
    if as_json:
        facts = asdict(found)
        print(json.dumps({key: facts[key] for key in ("drives", "trends", "notes")}, indent=2))
    else:
        _say_history(found)


def _show_drive(board: Board, number: int | None, output: Path | None, report: Path | None) -> None:
    with writing(report) as page, writing(output) as rows:
        with share_done("Reading the drive") as show:
            run = board.drive(number, trace=rows, progress=show, tell=only_warn)
        if report or not output:
            say("\n".join([run.title, "", *run.timeline, ""]))
            present(run, run.title, page)
    say_where(report)
    if output:
        length = clock(round(1000 * run.duration_s))
        say(f"{run.title}, {length} long, is in {output}. `radfan replay` reads it.")


def _say_history(found: History) -> None:
    if found.drives:
        table(tuple(found.headings), found.rows)
        say("The board has no calendar. The highest number is the latest drive.")
        say("To see one: radfan history --drive NUMBER --report drive.html")
    for trend in found.trends:
        heading = f"{trend.title}: {'DRIFTED' if trend.state == DRIFTED else trend.state}"
        say_list(heading, filter(None, [trend.words, trend.check]))
    for note in found.notes:
        say(f"\n{words(note)}")
