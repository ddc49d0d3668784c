"""replay."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import Config, SetOption, Units, load_and_warn, say
from radfan_tools.commands.running import Report, Trace, check_outputs, present, share_done
from radfan_tools.host import runtimes
from radfan_tools.host.runtimes import Runtime
from radfan_tools.logs.drive import Drive
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.jobs import Take, replay_job
from radfan_tools.sim.replay_files import File, read_files


def replay(
    config: Config,
    inputs: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A log of a drive, or inputs over time.")
    ],
    trace: Trace = None,
    report: Report = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT=NAME", help="Take an input from this column, or from none."),
    ] = None,
    unit: Annotated[
        list[str] | None,
        typer.Option(metavar="[INPUT=]UNIT", help="A column's unit, such as coolant_c=F, or F."),
    ] = None,
    can_log: Annotated[
        Path | None, typer.Option(metavar="BUS.log", help="A capture that feeds the CAN inputs.")
    ] = None,
    runtime: Annotated[
        Runtime, typer.Option(case_sensitive=False, help="micropython runs the built bundle.")
    ] = Runtime.CPYTHON,
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Play a drive through the firmware, and show when each fan changed and why."""
    check_outputs(trace, report, inputs, Path(config), can_log)
    installation = load_and_warn(config, overrides, units)
    bus = File(can_log) if can_log else None
    with share_done(f"Reading {inputs.name}") as show:
        drive, capture = read_files(installation, File(inputs), bus, column or (), unit or (), show)
    if drive.taken:
        say("\n".join([f"From {inputs}:", *(f"  {line}" for line in drive.taken), ""]))

    def play(installation: AnyInstallation, drive: Drive, take: Take) -> None:
        runtimes.replay(installation, drive, runtime, take)

    job = replay_job(installation, drive, str(inputs), capture, play)
    present(job, f"{Path(config).name}: {inputs.name}", trace, report)
