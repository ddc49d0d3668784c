"""The `radfan` command."""

import sys
from typing import Annotated

import typer

from radfan import VERSION
from radfan_tools.commands import configure, listing, simulate
from radfan_tools.commands.common import err, say
from radfan_tools.errors import UserError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("list")(listing.list_)
for command in (configure.init, configure.check, simulate.replay, configure.build):
    app.command()(command)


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
    """Configure, simulate and build a radfan cooling-fan controller."""


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="radfan")
    except UserError as error:
        err.print(str(error), style="red")
        sys.exit(1)
    except OSError as error:
        err.print(f"{error.filename or 'radfan'}: {error.strerror or error}.", style="red")
        sys.exit(1)
