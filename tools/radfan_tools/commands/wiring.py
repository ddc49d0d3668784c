"""wiring."""

from collections import Counter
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
from radfan_tools.config.explain import wiring_cautions
from radfan_tools.diagram.circuits import KEY_OUT_WARNING, circuits, parts_to_buy
from radfan_tools.errors import UserError
from radfan_tools.files import replacing
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.schema.inputs import SIGNALS


def wiring(
    config: Config,
    output: Annotated[Path, typer.Option("--output", "-o", help="The diagram to write.")] = Path(
        "wiring.svg"
    ),
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Show the pins and the parts list, and draw the wiring diagram."""
    from radfan_tools.diagram.drawing import draw  # schemdraw is slow to load.

    if output.suffix.lower() != ".svg":
        raise UserError(f"The diagram is an SVG file, so {output} must end in .svg.")
    installation = load_and_warn(config, overrides, units)
    rows = [
        (wire.pin, "in", name, SIGNALS[name].title)
        for name, wire in installation.wired_inputs.items()
    ]
    rows += [
        (installation.outputs[s.name].pin, "out", s.name, s.title)
        for s in wired_outputs(installation)
    ]
    if installation.can_inputs:
        spi = installation.settings.can.wires.items()
        rows += [(w.pin, "in" if key == "miso" else "out", key, "The MCP2515") for key, w in spi]
    table(("GPIO", "", "Name", ""), (tuple(map(str, row)) for row in sorted(rows)))
    plan = circuits(installation)
    parts = Counter(parts_to_buy(plan))
    table(("Parts", ""), ((f"{times} x", name) for name, times in sorted(parts.items())))
    say_list(
        "Before you wire it", (c for c in wiring_cautions(installation) if c != KEY_OUT_WARNING)
    )
    with replacing(output) as file:
        file.write(draw(f"{installation.preset.name} on {installation.board.title}", plan).decode())
    out.print(f"\n{KEY_OUT_WARNING}", style="bold red")
    say(f"The diagram is in {output}. A web browser opens it.")
