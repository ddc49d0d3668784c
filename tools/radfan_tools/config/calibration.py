"""Fits a temperature sensor to points of known temperature and resistance."""

import json
import math
from dataclasses import dataclass

from radfan_tools.config.load import load_source
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.wires import ThermistorInput

_LEAST_SPAN_C = 20
_HOT_C = 80

Point = tuple[float, float]  # °C and ohms.


@dataclass(frozen=True)
class Fit:
    text: str  # The whole file, with the fit in it.
    points: str  # As they stand there.
    findings: list[str]
    warnings: list[str]


def _parse(unit: units.Unit, text: str) -> int:
    try:
        return unit.parse(text)
    except ValueError as error:
        raise UserError(f'"{text}": {error}') from None


def parse_celsius(text: str) -> float:
    return _parse(units.TEMPERATURE, text) / 10


def parse_point(text: str) -> Point:
    temperature, equals, resistance = text.partition("=")
    if not equals:
        example = "".join(units.as_written("20 C").split())
        raise UserError(f'"{text}" must be temperature=resistance, such as {example}=2.5k.')
    return parse_celsius(temperature), _parse(units.RESISTANCE, resistance) / 1000


def thermistor(installation: AnyInstallation, name: str) -> ThermistorInput:
    sensors = {n: w for n, w in installation.inputs.items() if isinstance(w, ThermistorInput)}
    if name not in sensors:
        raise UserError(f'"{name}" is not a temperature sensor here. {suggest(name, sensors)}')
    return sensors[name]


def _written(celsius: float, unit: str = "°C") -> str:
    value, shown_unit = units.convert(celsius, unit)
    return f"{round(value, 1):g} {shown_unit}"


def fit(installation: AnyInstallation, file_name: str, name: str, points: list[Point]) -> Fit:
    """Raises UserError if the points cannot describe a sensor."""
    old = thermistor(installation, name)
    if len(points) < 2:
        raise UserError("A fit needs two or more points, one of them near boiling.")
    (cold_c, cold_ohms), (hot_c, hot_ohms) = min(points), max(points)
    if hot_c - cold_c < _LEAST_SPAN_C:
        least = units.degrees_apart(_LEAST_SPAN_C)
        raise UserError(f"The points are too close. They must differ by {least} or more.")
    written = json.dumps([[_written(c, "C"), f"{ohms:.5g} ohm"] for c, ohms in sorted(points)])
    replaced = [key for key in ("sensor", "beta", "resistance_at_25c") if getattr(old, key)]
    changes = [f"inputs.{name}.{key}=none" for key in replaced]
    changes.append(f"inputs.{name}.points={written}")
    fitted = load_source(installation.source, file_name, changes, installation.units)

    boiling_ohms = thermistor(fitted, name).curve().ohms(100)
    beta = math.log(cold_ohms / hot_ohms) / (1 / (cold_c + 273.15) - 1 / (hot_c + 273.15))
    errors_c = {
        sensor: max(abs(known.curve.celsius(ohms) - celsius) for celsius, ohms in points)
        for sensor, known in THERMISTORS.items()
    }
    nearest, boiling = min(errors_c, key=errors_c.__getitem__), _written(100)
    error = units.degrees_apart(round(errors_c[nearest], 1))
    findings = [
        f"Beta {beta:.0f}; {boiling_ohms:.0f} ohm at {boiling}.",
        f"At a true {boiling}, the present setting reads {{:.1f}} {{}}.".format(
            *units.convert(old.curve().celsius(boiling_ohms), "°C")
        ),
        f'The nearest ready-made sensor is "{nearest}", up to {error} out.',
    ]
    too_cool = f"No point is above {_written(_HOT_C)}, so the fit is a guess where it matters most."
    return Fit(fitted.source.text, written, findings, [too_cool] if hot_c < _HOT_C else [])
