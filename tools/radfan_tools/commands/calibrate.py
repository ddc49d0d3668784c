"""calibrate."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import Port, Units, say, warn
from radfan_tools.commands.on_board import open_board
from radfan_tools.config import calibration
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.files import replacing
from radfan_tools.schema.units import degrees, show_in


def calibrate(
    config: Annotated[Path, typer.Argument(metavar="[CONFIG]")] = Path("fans.toml"),
    name: Annotated[str, typer.Option("--input", help="The sensor to fit.")] = "coolant_c",
    point: Annotated[
        list[str] | None,
        typer.Option(metavar="TEMPERATURE=OHMS", help="Such as 20C=2.5k. Else the board measures."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Put the fit in the file.")] = False,
    port: Port = None,
    units: Units = None,
) -> None:
    """Fit a temperature sensor from two or more known temperatures."""
    installation = load(config if write else str(config), (), units)
    show_in(installation.units)
    calibration.thermistor(installation, name)  # Before any water is boiled.
    points = [calibration.parse_point(text) for text in point] if point else _measure(port, name)
    fit = calibration.fit(installation, str(config), name, points)
    for warning in fit.warnings:
        warn(warning)
    say("\n".join([*fit.findings, f"points = {fit.points}"]))
    if write:
        with replacing(config) as file:
            file.write(fit.text)
    say(f"Written to {config}. Flash it to use it." if write else "Add --write to save it.")


def _measure(port: str | None, name: str) -> list[calibration.Point]:
    points, question = [], f"Temperature, such as {degrees(98, 'C')} (Enter to finish)"
    with open_board(port) as board:
        say("Put the sensor in water with a thermometer, let both settle, then type the reading.")
        while text := typer.prompt(question, "", show_default=False):
            try:
                celsius = calibration.parse_celsius(text)
            except UserError as error:
                warn(error.message)
                continue
            if (ohms := board.ohms(name)) is None:
                warn("The board cannot measure that. Check the wires, or try warmer water.")
                continue
            points.append((celsius, ohms))
            say(f"{ohms:.0f} ohm at {degrees(celsius)}.")
    return points
