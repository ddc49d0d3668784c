"""Arguments and output that the commands share."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.units import System, show_in
from radfan_tools.words import Reader, worded

DEFAULT_FILE = Path("fans.toml")

# Markup is off so that a user's text is never taken for formatting.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)

Config = Annotated[
    str, typer.Argument(metavar="CONFIG", help="Your TOML file, or the name of a preset.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Try a setting, such as coolant.on_above=98C."),
]
Units = Annotated[
    System | None,
    typer.Option(case_sensitive=False, help="us for °F, psi and mph. It outranks the file."),
]
EcuName = Annotated[
    str | None, typer.Option("--ecu", metavar="NAME", help="Read this ECU, from `radfan list`.")
]
CanUnits = Annotated[
    list[str] | None,
    typer.Option("--unit", metavar="INPUT=UNIT", help="A signal's unit, if the DBC lacks it."),
]
Port = Annotated[
    str | None,
    typer.Option(
        envvar="RADFAN_PORT", help="The board's serial port. One board is found by itself."
    ),
]


def words(text: str) -> str:
    return worded(text, Reader.COMMAND_LINE)


def say(line: str, style: str | None = None) -> None:
    out.print(words(line), soft_wrap=True, style=style)


def say_list(heading: str, items: Iterable[str]) -> None:
    out.print(f"\n{heading}", style="bold")
    for item in items:
        width = min(out.width, 100)
        say(textwrap.fill(words(item), width, initial_indent="  - ", subsequent_indent="    "))


def warn(message: str) -> None:
    err.print(f"Warning: {words(message)}", style="yellow")


def complain(error: UserError) -> None:
    for warning in error.warnings:
        warn(warning)
    err.print(words(error.message), style="red")


def assignments(entries: list[str] | None) -> dict[str, str]:
    """From each NAME=TEXT. A word that stands alone has no text."""
    return dict(one.partition("=")[::2] for one in entries or ())


def load_and_warn(
    config: str, overrides: list[str] | None, units: System | None = None, to_run: bool = True
) -> AnyInstallation:
    """The rest of the command then shows its figures in this installation's units."""
    show_in(units or System.METRIC)
    installation = load(config, overrides or (), units)
    show_in(installation.units)
    for warning in installation.warnings:
        warn(warning)
    if to_run:
        installation.require_runnable()
    elif installation.refusal:
        warn(installation.refusal)
    return installation


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    grid = Table(box=None, pad_edge=False)
    for i, heading in enumerate(headings):
        grid.add_column(heading, no_wrap=i == 0, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    out.print(grid)
    out.print()
