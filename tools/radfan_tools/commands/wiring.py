"""wiring."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.api.building import wiring as wiring_of
from radfan_tools.commands.common import (
    Config,
    SetOption,
    Units,
    load_and_warn,
    out,
    say,
    say_list,
    table,
)
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_overwrite, replacing


def wiring(
    config: Config,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="sheet.html for the whole sheet, or .svg for the diagrams."
        ),
    ] = Path("wiring.svg"),
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Show the pins and the parts, and draw the wiring. -o sheet.html gives a sheet to print."""
    kind = output.suffix.lower()
    if kind not in (".svg", ".html", ".htm"):
        raise UserError(
            f"{output} must end in .html, for a sheet to print, or .svg, for the diagrams alone. "
            "For a PDF, print the sheet from a web browser."
        )
    refuse_overwrite(output, Path(config))
    sheet = wiring_of(load_and_warn(config, overrides, units, to_run=False))
    with replacing(output) as file:
        file.write(sheet.svg if kind == ".svg" else sheet.html)
    say(f"To build: {sheet.work}.\n")
    table(("Pin", "", "Name", ""), ((sheet.legs[pin.gpio], *pin[1:]) for pin in sheet.pins))
    table(("Parts", ""), ((f"{count} x", name) for name, count in sheet.parts.items()))
    say_list("If the board dies", sheet.if_the_board_dies)
    say_list("Parked drain", sheet.parked_drain)
    if sheet.cautions[:-1]:
        say_list("Before you wire it", sheet.cautions[:-1])
    out.print(f"\n{sheet.cautions[-1]}", style="bold red")
    if kind == ".svg":
        say(f"The diagram is in {output}. A web browser opens it.")
        say("For the wire list and the meter checks too, use -o sheet.html.")
    else:
        say(f"The sheet is in {output}. Open it in a web browser, and print it.")
