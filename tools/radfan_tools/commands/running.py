"""What sim, replay and compare do with the rows of a run."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, TextIO

import typer
from rich.progress import Progress

from radfan_tools.api.runs import Run, report
from radfan_tools.commands.common import err, out, say, warn
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_other_kind, refuse_overwrite, replacing

Trace = Annotated[
    Path | None, typer.Option(metavar="OUT.csv", help="Write every change to this file.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace even a file of another kind.")]
Report = Annotated[
    Path | None, typer.Option(metavar="OUT.html", help="Draw the run on one web page.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="INPUT=NAME", help="Take an input from this column, or from none."),
]
ColumnUnits = Annotated[
    list[str] | None,
    typer.Option(metavar="[INPUT=]UNIT", help="A column's unit, such as coolant_c=F, or F."),
]

_LOG_EVERY_S = 5


@contextmanager
def share_done(title: str) -> Iterator[Callable[..., None]]:
    """A bar on a terminal; otherwise a line on stderr every few seconds."""
    logged_at, on_a_terminal = time.monotonic(), out.is_terminal
    with Progress(console=out, transient=True, disable=not on_a_terminal) as bar:
        task = bar.add_task(title, total=1)

        def show(share: float, title: str = title) -> None:
            nonlocal logged_at
            if on_a_terminal:
                bar.update(task, completed=share, description=title)
            elif time.monotonic() > logged_at + _LOG_EVERY_S:
                logged_at = time.monotonic()
                err.print(f"{title}: {int(100 * share)} %")

        yield show


def check_outputs(
    data: Path | None, page: Path | None, *inputs: Path | None, force: bool, start: str = "time_s,"
) -> None:
    """`data` is a trace, unless its `start` is given."""
    refuse_overwrite(data, *inputs)
    if not force:
        refuse_other_kind(data, start, "Choose another name, or add --force.")
    refuse_overwrite(page, data, *inputs)
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page, so {page} must end in .html.")


def tell(kind: str, line: str) -> None:
    (warn if kind == "warning" else say)(line)


def only_warn(kind: str, line: str) -> None:
    if kind == "warning":
        warn(line)


@contextmanager
def writing(path: Path | None) -> Iterator[TextIO | None]:
    """Open before the run, so that a wrong name does not waste that."""
    with replacing(path) if path else nullcontext() as file:
        yield file


def present(run: Run, title: str, page: TextIO | None) -> None:
    for name, value in run.figures.items():
        say(f"{name}: {value}")
    if page:
        page.write(report(run, title))


def say_where(page: Path | None) -> None:
    if page:
        say(f"\nThe report is in {page}. A web browser opens it.")
