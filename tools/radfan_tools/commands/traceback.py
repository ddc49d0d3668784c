"""traceback."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import Port, say
from radfan_tools.commands.on_board import open_board
from radfan_tools.files import read_text
from radfan_tools.host.bundle import firmware_units
from radfan_tools.host.link.tracebacks import in_source


def traceback(
    file: Annotated[
        Path | None, typer.Argument(help="A traceback that you have copied, in place of a board's.")
    ] = None,
    port: Port = None,
) -> None:
    """Show where in the firmware's source the board last failed."""
    if file:
        text = read_text(file, 1)
    else:
        with open_board(port) as board:
            text = board.traceback()
    if text:
        print(in_source(text, firmware_units()).rstrip())
    else:
        say("There is no traceback.")
