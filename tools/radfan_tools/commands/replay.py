"""replay."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import Config, SetOption, Units, load_and_warn, say, warn
from radfan_tools.commands.running import Report, Trace, check_outputs, presenting
from radfan_tools.host.runtimes import Runtime
from radfan_tools.host.runtimes import replay as run_replay
from radfan_tools.logs.drive import first_values
from radfan_tools.logs.read import read_drive
from radfan_tools.presets import fan_check
from radfan_tools.sim.capture import Capture
from radfan_tools.sim.car.meter import Meter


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
    captured = installation.can_inputs if can_log else {}
    drive = read_drive(inputs, installation, column or (), unit or (), captured)
    if can_log:
        capture = Capture(can_log, installation)
        drive.capture = capture.stimuli
        drive.notes += capture.notes
        if capture.duration_ms > drive.duration_ms + 1000:
            drive.notes.append(f"The run ends with {inputs}, and {can_log} goes on longer.")
    if drive.taken:
        say("\n".join([f"From {inputs}:", *(f"  {line}" for line in drive.taken), ""]))
    for note in drive.notes:
        warn(note)
    # Read as zero, these would make every fan look dead.
    unused = set(installation.inputs) - {*first_values(drive.moments), *captured, "battery_v"}
    if absent := unused & set(fan_check.INPUTS):
        warn(f"{inputs} has no {' or '.join(sorted(absent))}, so that fan check is left out.")
        installation = installation.without_inputs(absent)
    heading = (
        f"{Path(config).name}: {inputs.name}",
        "The temperatures are the file's, so these fans do not change them. The current is an "
        "estimate, for fans of 18 A.",
    )
    meter = Meter(installation).measure
    with presenting(installation, drive.duration_ms, trace, report, heading, unused, meter) as take:
        run_replay(installation, drive, runtime, take)
