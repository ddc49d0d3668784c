"""replay."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import Config, Overrides, load_and_warn, say, warn
from radfan_tools.files import refuse_overwrite, replacing
from radfan_tools.presets import fan_check
from radfan_tools.sim.drive import first_values
from radfan_tools.sim.drive_file import read_drive
from radfan_tools.sim.replay import Runtime
from radfan_tools.sim.replay import replay as run_replay
from radfan_tools.sim.timeline import Timeline
from radfan_tools.sim.trace import Row, TraceWriter


def replay(
    config: Config,
    inputs: Annotated[Path, typer.Argument(metavar="INPUT.csv", help="The inputs over time.")],
    trace: Annotated[
        Path | None, typer.Option(metavar="OUT.csv", help="Write every change to this file.")
    ] = None,
    runtime: Annotated[
        Runtime, typer.Option(case_sensitive=False, help="micropython runs the built bundle.")
    ] = Runtime.CPYTHON,
    overrides: Overrides = None,
) -> None:
    """Play a drive through the firmware, and show when each fan changed and why."""
    refuse_overwrite(trace, inputs, Path(config))
    installation = load_and_warn(config, overrides)
    drive = read_drive(inputs, installation)
    for note in drive.notes:
        warn(note)
    # Read as zero, these would make every fan look dead.
    if (
        absent := (installation.inputs.keys() & set(fan_check.INPUTS))
        - first_values(drive.moments).keys()
    ):
        warn(f"{inputs} has no {' or '.join(sorted(absent))}, so that fan check is left out.")
        installation = installation.without_inputs(absent)
    timeline = Timeline(installation, say)
    with ExitStack() as stack:
        writer = TraceWriter(installation, stack.enter_context(replacing(trace))) if trace else None

        def take(row: Row) -> None:
            timeline.add(row)
            if writer:
                writer.add(row)

        run_replay(installation, drive, runtime, take)
    timeline.finish()
