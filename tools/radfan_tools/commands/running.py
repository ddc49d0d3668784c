"""What sim, replay and compare do with the rows of a run."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from radfan_tools.commands.common import err, out, say, warn
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_overwrite, replacing
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.report.page import render_page
from radfan_tools.report.record import RunRecord
from radfan_tools.sim.jobs import Job, Take
from radfan_tools.sim.trace import Row

Trace = Annotated[
    Path | None, typer.Option(metavar="OUT.csv", help="Write every change to this file.")
]
Report = Annotated[
    Path | None, typer.Option(metavar="OUT.html", help="Draw the run on one web page.")
]

_LOG_EVERY_S = 5


@contextmanager
def share_done(title: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal; otherwise a line on stderr every few seconds."""
    logged_at = time.monotonic()
    with Progress(console=out, transient=True, disable=not out.is_terminal) as bar:
        task = bar.add_task(title, total=1)

        def show(share: float) -> None:
            nonlocal logged_at
            if out.is_terminal:
                bar.update(task, completed=share)
            elif time.monotonic() > logged_at + _LOG_EVERY_S:
                logged_at = time.monotonic()
                err.print(f"{title}: {int(100 * share)} %")

        yield show


@contextmanager
def progress(title: str, duration_ms: int) -> Iterator[Take]:
    with share_done(title) as show:
        yield lambda row: show(row.time_ms / (duration_ms or 1))


def check_outputs(trace: Path | None, report: Path | None, *inputs: Path | None) -> None:
    refuse_overwrite(trace, *inputs)
    refuse_overwrite(report, trace, *inputs)
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page, so {report} must end in .html.")


@contextmanager
def presenting(
    installation: AnyInstallation,
    duration_ms: int,
    trace: Path | None,
    report: Path | None,
    heading: tuple[str, str],
    unused: Collection[str],
    estimate: Callable[[Row], Row] = lambda row: row,
) -> Iterator[Take]:
    """`unused` inputs are not shown. `estimate` adds columns to the report, but not the trace."""
    with ExitStack() as stack:
        page = stack.enter_context(replacing(report)) if report else None
        table = stack.enter_context(replacing(trace)) if trace else None
        charted = estimate if page else None
        record = RunRecord(installation, duration_ms, unused, say, table, charted)
        with progress("Running", duration_ms) as show:

            def take(row: Row) -> None:
                show(row)
                record.add(row)

            yield take
        record.finish()
        for name, value in record.summary.figures().items():
            say(f"{name}: {value}")
        if page:
            page.write(render_page(*heading, record.summary, record.series))
    if report:
        say(f"\nThe report is in {report}. A web browser opens it.")


def present(job: Job, title: str, trace: Path | None, report: Path | None) -> None:
    for warning in job.warnings:
        warn(warning)
    heading = title, job.basis
    with presenting(
        job.installation, job.duration_ms, trace, report, heading, job.unused, job.estimate
    ) as take:
        job.play(take)
