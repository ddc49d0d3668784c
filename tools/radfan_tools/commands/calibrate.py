"""calibrate."""

import json
import math
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from radfan_tools.commands.common import Port, say, warn
from radfan_tools.config.load import load
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import replacing
from radfan_tools.protocol.console import connect
from radfan_tools.protocol.status import read_status
from radfan_tools.schema import units
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.wires import ThermistorInput

_LEAST_SPAN_C = 20
_HOT_C = 80


def calibrate(
    config: Annotated[Path, typer.Argument(metavar="[CONFIG]")] = Path("fans.toml"),
    name: Annotated[str, typer.Option("--input", help="The sensor to fit.")] = "coolant_c",
    point: Annotated[
        list[str] | None,
        typer.Option(metavar="TEMPERATURE=OHMS", help="Such as 20C=2.5k. Else the board measures."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Put the fit in the file.")] = False,
    port: Port = None,
) -> None:
    """Fit a temperature sensor from two or more known temperatures."""
    installation = load(config)
    sensors = {n: w for n, w in installation.inputs.items() if isinstance(w, ThermistorInput)}
    if name not in sensors:
        raise UserError(f'"{name}" is not a temperature sensor here. {suggest(name, sensors)}')
    points = [_parse_point(text) for text in point] if point else _measure(port, name)
    if len(points) < 2:
        raise UserError("A fit needs two or more points, one of them near boiling.")
    written = [[f"{celsius:g} C", f"{ohms:.5g} ohm"] for celsius, ohms in sorted(points)]
    old = sensors[name]
    replaced = [key for key in ("sensor", "beta", "resistance_at_25c") if getattr(old, key)]
    changes = [f"inputs.{name}.{key}=none" for key in replaced]
    changes.append(f"inputs.{name}.points={json.dumps(written)}")
    (cold_c, cold_ohms), (hot_c, hot_ohms) = min(points), max(points)
    if hot_c - cold_c < _LEAST_SPAN_C:
        raise UserError(f"The points are too close. Spread them over {_LEAST_SPAN_C} °C or more.")
    fitted = load(config, changes)
    if hot_c < _HOT_C:
        warn(f"No point is above {_HOT_C} °C, so the fit is a guess where it matters most.")

    wire = fitted.inputs[name]
    assert isinstance(wire, ThermistorInput)
    boiling_ohms = wire.curve().ohms(100)
    beta = math.log(cold_ohms / hot_ohms) / (1 / (cold_c + 273.15) - 1 / (hot_c + 273.15))
    errors = {
        sensor: max(abs(known.curve.celsius(ohms) - celsius) for celsius, ohms in points)
        for sensor, known in THERMISTORS.items()
    }
    nearest = min(errors, key=errors.__getitem__)
    say(f"Beta {beta:.0f}; {boiling_ohms:.0f} ohm at 100 °C.")
    say(f"At a true 100 °C, the present setting reads {old.curve().celsius(boiling_ohms):.1f} °C.")
    say(f'The nearest ready-made sensor is "{nearest}", up to {errors[nearest]:.1f} °C out.')
    say(f"points = {json.dumps(written)}")
    if write:
        with replacing(config) as file:
            file.write(fitted.source.text)
    say(f"Written to {config}. Flash it to use it." if write else "Add --write to save it.")


def _parse(unit: units.Unit, text: str) -> int:
    try:
        return unit.parse(text)
    except ValueError as error:
        raise UserError(f'"{text}": {error}') from None


def _parse_point(text: str) -> tuple[float, float]:
    temperature, equals, resistance = text.partition("=")
    if not equals:
        raise UserError(f'"{text}" must be temperature=resistance, such as 20C=2.5k.')
    return _parse(units.TEMPERATURE, temperature) / 10, _parse(units.RESISTANCE, resistance) / 1000


def _measure(port: str | None, name: str) -> list[tuple[float, float]]:
    points: list[tuple[float, float]] = []
    with connect(port) as console:
        installation = console.installation()
        say("Put the sensor in water with a thermometer, let both settle, then type the reading.")
        while text := typer.prompt(
            "Temperature, such as 98 C (Enter to finish)", "", show_default=False
        ):
            try:
                celsius = _parse(units.TEMPERATURE, text) / 10
            except UserError as error:
                warn(str(error))
                continue
            samples = [
                read_status(console, installation)["sensors"].get(name, {}).get("ohms")
                for _ in range(3)
            ]
            if None in samples:
                warn("The board cannot measure that. Check the wires, or try warmer water.")
                continue
            points.append((celsius, median(samples)))
            say(f"{points[-1][1]:.0f} ohm at {celsius:g} °C.")
    return points
