"""Arguments and output that the commands share."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from radfan_tools import keep_old_names
from radfan_tools.config.load import load
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.units import System, show_in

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


def say(line: str) -> None:
    out.print(line, soft_wrap=True)


def say_list(heading: str, items: Iterable[str]) -> None:
    out.print(f"\n{heading}", style="bold")
    for item in items:
        say(
            textwrap.fill(
                item, min(out.width, 100), initial_indent="  - ", subsequent_indent="    "
            )
        )


def warn(message: str) -> None:
    err.print(f"Warning: {message}", style="yellow")


def load_and_warn(
    config: str, overrides: list[str] | None, units: System | None = None
) -> AnyInstallation:
    """The rest of the command then shows its figures in this installation's units."""
    show_in(units or System.METRIC)
    installation = load(config, overrides or (), units)
    show_in(installation.units)
    for warning in installation.warnings:
        warn(warning)
    return installation


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    grid = Table(box=None, pad_edge=False)
    for i, heading in enumerate(headings):
        grid.add_column(heading, no_wrap=i == 0, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    out.print(grid)
    out.print()


keep_old_names(__name__)
