"""Replaying a log, and simulating a scenario."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from radfan_tools.api.common import Config, Progress, ignore, loaded, plain_text
from radfan_tools.config.document import Document
from radfan_tools.errors import UserError, suggest
from radfan_tools.history.overview import History
from radfan_tools.report.figure import figure
from radfan_tools.report.page import render_page
from radfan_tools.report.record import RunRecord
from radfan_tools.report.trends import trends_figure
from radfan_tools.schema.units import shown_in
from radfan_tools.sim.jobs import Job, replay_job, scenario_job
from radfan_tools.sim.replay_files import File, read_files
from radfan_tools.sim.scenario import Scenario, check_scenario, shipped_scenarios
from radfan_tools.sim.trace import Row

_CHANGED = "for this run"


@dataclass(frozen=True)
class Run:
    timeline: list[str]  # When each fan changed, and why.
    figures: dict[str, str]  # The summary, in words.
    peaks: dict[str, float]  # By trace column, in its unit.
    running_s: dict[str, float]  # By fan.
    starts: dict[str, int]
    notes: list[str]  # Which column was taken for what, what was assumed, and any warnings.
    _job: Job = field(repr=False)
    _record: RunRecord = field(repr=False)


def run_of(job: Job, notes: list[str], trace: TextIO | None, progress: Progress) -> Run:
    lines: list[str] = []
    record = RunRecord(
        job.installation, job.duration_ms, job.unused, lines.append, trace, job.estimate
    )

    def take(row: Row) -> None:
        progress(row.time_ms / job.duration_ms if job.duration_ms else 1)
        record.add(row)

    job.play(take)
    record.finish()
    summary = record.summary
    return Run(
        [line.rstrip() for line in lines],
        summary.figures(),
        summary.peaks,
        {name: fan.running_ms / 1000 for name, fan in summary.fans.items()},
        {name: fan.starts for name, fan in summary.fans.items()},
        [*job.installation.warnings, *notes, *job.warnings],
        job,
        record,
    )


def replay(
    config: Config,
    log: str | bytes,
    *,
    name: str = "the log",
    capture: bytes | None = None,
    columns: Mapping[str, str] = {},
    column_units: Mapping[str, str] = {},
    trace: TextIO | None = None,
    units: str | None = None,
    progress: Progress = ignore,
) -> Run:
    """Play a log, as text or as saved, through the firmware.

    `columns` and `column_units` are by input. A `capture` of a CAN bus feeds the CAN inputs.
    """
    named, in_units = ([f"{k}={v}" for k, v in given.items()] for given in (columns, column_units))
    with loaded(config, units) as installation:
        file = File(Path(name), log if isinstance(log, bytes) else plain_text(log))
        captured = None if capture is None else File(Path("the capture"), capture)
        drive, bus = read_files(
            installation, file, captured, named, in_units, lambda _: progress(0)
        )
        return run_of(replay_job(installation, drive, name, bus), drive.taken, trace, progress)


def scenario_of(scenario: str, duration: str | None) -> tuple[Scenario, list[str]]:
    if "=" in scenario:
        return check_scenario(Document(plain_text(scenario), "scenario", _CHANGED), duration)
    if not (path := shipped_scenarios().get(scenario.lower())):
        remedy = suggest(scenario.lower(), shipped_scenarios())
        raise UserError(f'There is no scenario "{scenario}". {remedy}')
    return check_scenario(Document(path.read_text("utf-8"), path.stem, _CHANGED), duration)


def simulate(
    config: Config,
    scenario: str,
    *,
    duration: str | None = None,
    trace: TextIO | None = None,
    units: str | None = None,
    progress: Progress = ignore,
) -> Run:
    """Run the firmware against a model car. `scenario` is a name, or a scenario file's text."""
    with loaded(config, units) as installation:
        plan, warnings = scenario_of(scenario, duration)
        return run_of(scenario_job(installation, plan), warnings, trace, progress)


def compare(
    a: Config,
    b: Config,
    scenario: str,
    *,
    duration: str | None = None,
    units: str | None = None,
    progress: Progress = ignore,
) -> dict[str, tuple[str, str]]:
    """Figures for two files in one scenario, side by side, in the first one's units."""
    with loaded(a, units) as first, loaded(b, first.units) as second:
        plan, _ = scenario_of(scenario, duration)
        runs = (
            run_of(scenario_job(first, plan), [], None, lambda share: progress(share / 2)),
            run_of(scenario_job(second, plan), [], None, lambda share: progress(0.5 + share / 2)),
        )
        left, right = (run._record.summary.for_comparison() for run in runs)
    return {name: (left[name], right[name]) for name in left}


def chart(run: Run) -> dict[str, object]:
    """The report's charts, as the data and layout that plotly.js takes."""
    with shown_in(run._job.installation.units):
        return figure(run._record.series)


def report(run: Run, title: str = "radfan") -> str:
    """One web page, which needs no network."""
    with shown_in(run._job.installation.units):
        return render_page(title, run._job.basis, run._record.summary, run._record.series)


def trends_chart(history: History) -> dict[str, object] | None:
    """For plotly.js. None while no trend has a point."""
    return trends_figure(history.trends)
