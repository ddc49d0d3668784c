"""history."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import Port, Units, say, say_list, table, warn
from radfan_tools.commands.running import Report, check_outputs, present, share_done
from radfan_tools.errors import UserError
from radfan_tools.files import replacing
from radfan_tools.history.overview import History, history_of
from radfan_tools.history.trends import DRIFTED
from radfan_tools.host.serial_board import open_board
from radfan_tools.protocol.history import open_archive
from radfan_tools.schema.units import clock, show_in
from radfan_tools.sim.recorded import recorded_job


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
    port: Port = None,
    units: Units = None,
) -> None:
    """List the recorded drives, and say what has drifted. Or show one drive."""
    check_outputs(output, report)
    if as_json and (drive or output or report):
        raise UserError("--json prints the list of drives. For one drive, use -o DRIVE.csv alone.")
    with open_board(port) as board:
        installation, archive = board.installation, open_archive(board.console)
        show_in(units or installation.units)
        if not (drive or output or report):
            with share_done("Reading the drives") as show:
                found = history_of(archive.drives(show), installation, archive.is_recording)
            if as_json:
                facts = asdict(found)
                print(json.dumps({k: facts[k] for k in ("drives", "trends", "notes")}, indent=2))
            else:
                _say_history(found)
            return
        with share_done("Reading the drive") as show:
            recording = archive.recording(drive, show)
    if output:
        with replacing(output) as file:
            recording.write_csv(file)
    if output and not report:
        for note in recording.notes:
            warn(note)
    else:
        title = f"Drive {recording.number}"
        say(f"{title}\n")
        present(recorded_job(installation, recording), title, None, report)
    if output:
        length = clock(recording.samples[-1].time_ms)
        say(f"Drive {recording.number}, {length} long, is in {output}. `radfan replay` reads it.")


def _say_history(found: History) -> None:
    if found.drives:
        table(tuple(found.headings), found.rows)
        say("The board has no calendar. The highest number is the latest drive.")
        say("To see one: radfan history --drive NUMBER --report drive.html")
    for trend in found.trends:
        heading = f"{trend.title}: {'DRIFTED' if trend.state == DRIFTED else trend.state}"
        say_list(heading, filter(None, [trend.words, trend.check]))
    for note in found.notes:
        say(f"\n{note}")
