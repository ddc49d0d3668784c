"""Replaying a log, and simulating a scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, TextIO

from radfan_tools.api.common import Config, Progress, ignore, loaded, plain_text
from radfan_tools.config.differences import Difference, differences
from radfan_tools.history.overview import History
from radfan_tools.report.figure import figure
from radfan_tools.report.page import render_page
from radfan_tools.report.run_data import RunData
from radfan_tools.report.trends import trends_figure
from radfan_tools.schema.units import shown_in
from radfan_tools.sim.jobs import MODEL_CAUTION, Job, play_drive, replay_job, scenario_job
from radfan_tools.sim.replay_files import File, is_a_capture, read_files
from radfan_tools.sim.scenario import Scenario, load_scenario
from radfan_tools.sim.trace import Row

# It is told each line as that is known: a column that was taken, a warning, or a fan's change.
Tell = Callable[[Literal["column", "warning", "change"], str], object]
_LOG_CAUTION = (
    "The temperatures are the log's, so they do not show what other settings would do to the "
    "engine. The current is an estimate, from each file's wiring.fan_current."
)


@dataclass(frozen=True)
class Run:
    title: str  # The scenario's, the log's name, or the drive's number.
    timeline: list[str]  # When each fan changed, and why.
    figures: dict[str, str]  # The summary, in words.
    peaks: dict[str, float]  # By trace column, in its unit.
    running_s: dict[str, float]  # By fan.
    starts: dict[str, int]
    speed_s: dict[str, dict[str, float]]  # By fan: the time at each speed.
    mean_speed_pct: dict[str, float]
    basis: str  # Where its figures come from.
    notes: list[str]  # Which column was taken for what, what was assumed, and any warnings.
    duration_s: float
    _job: Job = field(repr=False)
    _record: RunData = field(repr=False)


def run_of(
    job: Job,
    title: str,
    taken: list[str],
    trace: TextIO | None,
    progress: Progress,
    tell: Tell,
    charted: bool = True,
) -> Run:
    lines: list[str] = []

    def say(line: str) -> None:
        lines.append(line.rstrip())
        tell("change", line)

    def take(row: Row) -> None:
        progress(row.time_ms / job.duration_ms if job.duration_ms else 1)
        record.add(row)

    for line in taken:
        tell("column", line)
    for warning in job.warnings:
        tell("warning", warning)
    estimate = job.estimate if charted else None
    record = RunData(job.installation, job.duration_ms, job.unused, say, trace, estimate)
    job.play(take)
    record.finish()
    summary = record.summary
    summary.add_peaks({n: v for n, v in job.last_values.items() if n in job.installation.inputs})
    return Run(
        title,
        lines,
        summary.figures(),
        summary.peaks,
        {name: fan.running_ms / 1000 for name, fan in summary.fans.items()},
        {name: fan.starts for name, fan in summary.fans.items()},
        {n: {s: ms / 1000 for s, ms in fan.ms_by_speed.items()} for n, fan in summary.fans.items()},
        {name: fan.mean_pct for name, fan in summary.fans.items()},
        job.basis,
        [*job.installation.warnings, *taken, *job.warnings],
        job.duration_ms / 1000,
        job,
        record,
    )


def file_of(content: str | bytes | Path, name: str) -> File:
    if isinstance(content, Path):
        return File(content)
    return File(Path(name), content if isinstance(content, bytes) else plain_text(content))


def is_capture(content: bytes) -> bool:
    """Of a CAN bus. Anything else may be a log."""
    return is_a_capture(file_of(content, "the file"))


def replay(
    config: Config,
    log: str | bytes | Path,
    *,
    name: str = "the log",
    capture: bytes | Path | None = None,
    columns: Mapping[str, str] = {},
    column_units: Mapping[str, str] = {},
    trace: TextIO | None = None,
    units: str | None = None,
    progress: Progress = ignore,
    reading: Progress | None = None,
    tell: Tell = ignore,
    charted: bool = True,
    on_micropython: bool = False,
) -> Run:
    """Play a log, as text or as saved, through the firmware.

    `columns` and `column_units` are by input. A `capture` of a CAN bus feeds the CAN inputs.
    `reading` is the progress of each pass over the files, before the run begins. A run that is not
    `charted` is quicker, and has nothing for `chart` or `report`.
    """
    play = play_drive
    if on_micropython:
        from radfan_tools.host.runtimes import play_on_micropython as play
    with loaded(config, units) as installation:
        file = file_of(log, name)
        captured = None if capture is None else file_of(capture, "the capture")
        drive, bus = read_files(
            installation, file, captured, columns, column_units, reading or (lambda _: progress(0))
        )
        job = replay_job(installation, drive, str(file.path), bus, play)
        taken = drive.taken + (bus.taken if bus else [])
        return run_of(job, file.path.name, taken, trace, progress, tell, charted)


def _scenario(scenario: str | Path, duration: str | None) -> tuple[Scenario, str, list[str]]:
    """With its title and its warnings."""
    is_a_file = isinstance(scenario, Path)
    plan, warnings = load_scenario(scenario if is_a_file else plain_text(str(scenario)), duration)
    return plan, plan.title or (Path(scenario).name if is_a_file else "A scenario"), warnings


def simulate(
    config: Config,
    scenario: str | Path,
    *,
    duration: str | None = None,
    trace: TextIO | None = None,
    units: str | None = None,
    progress: Progress = ignore,
    tell: Tell = ignore,
    charted: bool = True,
) -> Run:
    """Run the firmware against a model car. `scenario` is a name, a file's text or its path."""
    with loaded(config, units) as installation:
        plan, title, warnings = _scenario(scenario, duration)
        job = scenario_job(installation, plan)
        job.warnings[:0] = warnings
        return run_of(job, title, [], trace, progress, tell, charted)


@dataclass(frozen=True)
class Comparison:
    title: str
    figures: dict[str, tuple[str, str]]
    basis: str
    differences: list[Difference]  # Each setting, as the first has it and as the second has.
    notes: list[str]


def comparison(
    a: Config,
    b: Config,
    scenario: str | Path | None = None,
    *,
    log: str | bytes | Path | None = None,
    units: str | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Comparison:
    """Two files side by side, in the first one's units, in one scenario or on one log.

    `options` are those of `simulate`, or of `replay`.
    """
    run: Callable[..., Run]
    if scenario is not None and log is None:
        run = partial(simulate, scenario=scenario, charted=False, **options)
    elif log is not None and scenario is None:
        run = partial(replay, log=log, **options)
    else:
        raise TypeError("give either a scenario or a log")
    with loaded(a, units) as first, loaded(b, first.units) as second:
        runs = (
            run(first, progress=lambda share: progress(share / 2)),
            run(second, progress=lambda share: progress(0.5 + share / 2)),
        )
        left, right = (one._record.summary.for_comparison() for one in runs)
        last = ("Energy", "Faults")
        names = sorted(left | right, key=lambda name: name in last)
        return Comparison(
            runs[0].title,
            {name: (left.get(name, ""), right.get(name, "")) for name in names},
            MODEL_CAUTION if log is None else _LOG_CAUTION,
            differences(first, second),
            list(dict.fromkeys(runs[0].notes + runs[1].notes)),
        )


def compare(
    a: Config, b: Config, scenario: str | Path | None = None, **options: Any
) -> dict[str, tuple[str, str]]:
    """The figures of their `comparison`."""
    return comparison(a, b, scenario, **options).figures


def chart(run: Run) -> dict[str, object]:
    """The report's charts, as the data and layout that plotly.js takes."""
    with shown_in(run._job.installation.units):
        return figure(run._record.series)


def report(run: Run, title: str = "radfan") -> str:
    """One web page, which needs no network."""
    with shown_in(run._job.installation.units):
        return render_page(title, run.basis, run._record.summary, run._record.series)


def trends_chart(history: History) -> dict[str, object] | None:
    """For plotly.js. None while no trend has a point."""
    return trends_figure(history.trends)
