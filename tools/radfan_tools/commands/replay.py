"""replay."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.api.runs import replay as replay_log
from radfan_tools.commands.common import Config, SetOption, Units, assignments, load_and_warn, say
from radfan_tools.commands.running import (
    Columns,
    ColumnUnits,
    Force,
    Report,
    Trace,
    check_outputs,
    present,
    say_where,
    share_done,
    tell,
    writing,
)


class Runtime(StrEnum):
    CPYTHON = "cpython"
    MICROPYTHON = "micropython"


def replay(
    config: Config,
    inputs: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A log of a drive, or inputs over time.")
    ],
    trace: Trace = None,
    report: Report = None,
    column: Columns = None,
    unit: ColumnUnits = None,
    can_log: Annotated[
        Path | None, typer.Option(metavar="BUS.log", help="A capture that feeds the CAN inputs.")
    ] = None,
    runtime: Annotated[
        Runtime, typer.Option(case_sensitive=False, help="micropython runs the built bundle.")
    ] = Runtime.CPYTHON,
    force: Force = False,
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Play a drive through the firmware, and show when each fan changed and why."""
    check_outputs(trace, report, inputs, Path(config), can_log, force=force)
    installation = load_and_warn(config, overrides, units)
    kinds = [""]

    def tell_in_parts(kind: str, line: str) -> None:
        if kind == "column" != kinds[-1]:
            say(f"From {inputs}:")
        elif kinds[-1] == "column" != kind:
            say("")
        kinds[-1] = kind
        tell(kind, f"  {line}" if kind == "column" else line)

    with writing(report) as page, writing(trace) as table, share_done("Running") as show:
        run = replay_log(
            installation,
            inputs,
            capture=can_log,
            columns=assignments(column),
            column_units=assignments(unit),
            trace=table,
            progress=show,
            reading=partial(show, title=f"Reading {inputs.name}"),
            tell=tell_in_parts,
            charted=bool(page),
            on_micropython=runtime is Runtime.MICROPYTHON,
        )
        present(run, f"{Path(config).name}: {run.title}", page)
    say_where(report)
