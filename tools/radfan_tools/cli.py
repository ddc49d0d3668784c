"""The `radfan` command."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from radfan import VERSION
from radfan_tools.commands import (
    bench,
    calibrate,
    can,
    configure,
    install,
    listing,
    replay,
    simulate,
    virtual,
    watch,
    wiring,
)
from radfan_tools.commands.common import err, say
from radfan_tools.errors import UserError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Set up": (
        listing.list_,
        configure.init,
        configure.check,
        can.can,
        wiring.wiring,
        calibrate.calibrate,
    ),
    "Without hardware": (
        simulate.sim,
        simulate.compare,
        simulate.scenario,
        replay.replay,
        virtual.virtual,
        virtual.pins,
    ),
    "Install": (install.flash, install.set_, install.pull, configure.build, install.service),
    "On a board": (bench.bench, watch.status, watch.monitor, watch.faults),
}
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(command)


def _show_version(asked: bool) -> None:
    if asked:
        say(f"radfan {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Configure, simulate, flash and test a radfan cooling-fan controller."""


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has a degree sign.
    try:
        app(arguments, prog_name="radfan")
    except UserError as error:
        err.print(str(error), style="red")
        sys.exit(1)
    except OSError as error:
        err.print(f"{error.filename or 'radfan'}: {error.strerror or error}.", style="red")
        sys.exit(1)
