"""wiring."""

from pathlib import Path
from typing import Annotated

import typer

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
from radfan_tools.diagram.sheet import wiring_of
from radfan_tools.errors import UserError
from radfan_tools.files import replacing


def wiring(
    config: Config,
    output: Annotated[Path, typer.Option("--output", "-o", help="The diagram to write.")] = Path(
        "wiring.svg"
    ),
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Show the pins and the parts list, and draw the wiring diagram."""
    if output.suffix.lower() != ".svg":
        raise UserError(f"The diagram is an SVG file, so {output} must end in .svg.")
    sheet = wiring_of(load_and_warn(config, overrides, units))
    table(("GPIO", "", "Name", ""), (tuple(map(str, pin)) for pin in sheet.pins))
    table(("Parts", ""), ((f"{count} x", name) for name, count in sheet.parts.items()))
    say_list("Before you wire it", sheet.cautions[:-1])
    with replacing(output) as file:
        file.write(sheet.svg)
    out.print(f"\n{sheet.cautions[-1]}", style="bold red")
    say(f"The diagram is in {output}. A web browser opens it.")
