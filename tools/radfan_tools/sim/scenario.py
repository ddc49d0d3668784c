"""Scenario files: what the driver does, and what goes wrong, at chosen times."""

import heapq
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any, Literal

import tomlkit
from pydantic import field_validator

from radfan_tools.config.document import LIMIT_MB, Document, normal_key
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import read_text
from radfan_tools.logs.cells import parse_value
from radfan_tools.logs.drive import EVENTS
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import (
    DUTY,
    Problem,
    Range,
    Section,
    section,
    setting,
    time_between,
)
from radfan_tools.sim.car.parameters import CarParameters

FORMAT = 1
DURATION = time_between("1 s", "744 h")
MENDED = "ok"
_CHANGED = "for this run"
_FOLDER = Path(__file__).parents[1] / "scenarios"
_WHEN = time_between("0 s", "744 h")
_AIR = Range(units.TEMPERATURE, "-40 C", "60 C")
FanHealth = Literal["ok", "dead", "jammed", "overheating"]


class Step(Section):
    """A key that is left out changes nothing."""

    time: int = setting(..., "From the start", _WHEN)
    every: int | None = setting(None, "Repeat it this often", DURATION)
    until: int | None = setting(None, "...up to this time", _WHEN)
    engine: Literal["running", "cranking", "stopped", "off"] = setting(
        "running", "running, cranking, stopped (with the key on) or off"
    )
    speed: int = setting("0 km/h", "Road speed", Range(units.ROAD_SPEED, "0 km/h", "300 km/h"))
    load: int = setting("0 %", "From idle to full power", DUTY)
    ac: bool = setting(False, "A/C and blower on")
    ambient: int | None = setting(None, "A new air temperature", _AIR)
    condenser_blocked: int = setting("0 %", "By dirt or leaves", DUTY)
    alternator: Literal["ok", "dead"] = setting("ok", "ok or dead")
    fans: FanHealth = setting("ok", "ok, dead, jammed or overheating (a fan module)")
    fan1: FanHealth = setting("ok", "Likewise, for the first fan")
    fan2: FanHealth = setting("ok", "...and the second")
    inputs: dict[str, Any] = setting({}, 'What a wire shows, such as { coolant_c = "open" }')
    event: str | None = setting(None, "reset, power_cycle, hang or crash")

    @field_validator("event")
    @classmethod
    def _known_event(cls, word: str | None) -> str | None:
        if word is not None and (word := normal_key(word)) not in EVENTS:
            raise ValueError(f"there is no such event. {suggest(word, EVENTS)}")
        return word

    @field_validator("inputs")
    @classmethod
    def _known_inputs(cls, inputs: dict[str, Any]) -> dict[str, Any]:
        if unknown := next((name for name in inputs if name not in SIGNALS), None):
            raise ValueError(f'there is no input "{unknown}". {suggest(unknown, SIGNALS)}')
        try:
            return {
                name: MENDED
                if str(value).lower() == MENDED
                else parse_value(name, str(value), name)
                for name, value in inputs.items()
            }
        except UserError as error:
            raise ValueError(error.message) from None


class Scenario(Section):
    title: str = setting("", "Shown in the report")
    duration: int = setting(..., "How long it lasts", DURATION)
    ambient: int = setting("30 C", "Air temperature", _AIR)
    start_coolant: int = setting(
        "88 C", "The engine's first temperature", Range(units.TEMPERATURE, "-40 C", "130 C")
    )
    car: CarParameters = section()
    at: list[Step] = []

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for number, step in enumerate(self.at):
            if step.time > self.duration:
                message = "this is after the end, so it never happens. Lengthen duration."
                yield Problem(f"at.{number}.time", message, warning=True)
            if step.until is not None and (step.every is None or step.until < step.time):
                yield Problem(f"at.{number}.until", "this needs every, and must come after time.")

    def unused(self) -> list[str]:
        """The readings that it gives no cause to look at."""
        used = {"ac_pressure_kpa": "ac", "speed_kmh": "speed"}
        return [name for name, key in used.items() if not any(getattr(s, key) for s in self.at)]

    def steps(self) -> Iterator[tuple[int, Step]]:
        """In order of time, and of the file where times are equal."""

        def times_ms(step: Step) -> range:
            last_ms = self.duration if step.until is None else min(step.until, self.duration)
            return range(step.time, last_ms + 1, step.every or self.duration + 1)

        each = (zip(times_ms(step), repeat(step), strict=False) for step in self.at)
        return heapq.merge(*each, key=lambda timed: timed[0])


def shipped_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}


def scenario_path(reference: str) -> Path:
    path, shipped = Path(reference), shipped_scenarios()
    if path.is_file():
        return path
    if reference.lower() not in shipped:
        remedy = suggest(reference.lower(), shipped)
        raise UserError(f'There is no file or scenario "{reference}". {remedy}')
    return shipped[reference.lower()]


def _in_shown_units(table: Any) -> None:
    for key, value in list(table.items() if isinstance(table, dict) else enumerate(table)):
        if isinstance(value, dict | list):
            _in_shown_units(value)
        elif (shown := units.as_written(value)) != value:
            table[key] = shown


def _shipped_title(scenario: Scenario) -> str:
    """A `{}` in one of ours stands for the air's temperature."""
    return scenario.title.format(units.degrees(scenario.ambient / 10))


def scenario_text(path: Path) -> str:
    """For the user to edit. One of our own is put into the units to show."""
    text = read_text(path, LIMIT_MB)
    if path.parent != _FOLDER:
        return text
    document = tomlkit.parse(text)
    _in_shown_units(document)
    document["title"] = load_scenario(path)[0].title
    return tomlkit.dumps(document)


def load_scenario(source: Path | str, duration: str | None = None) -> tuple[Scenario, list[str]]:
    """From a file, a file's text, or the name of one of ours. Also returns its warnings."""
    if isinstance(source, str) and "=" not in source:
        if not (path := shipped_scenarios().get(source.lower())):
            remedy = suggest(source.lower(), shipped_scenarios())
            raise UserError(f'There is no scenario "{source}". {remedy}')
        source = path
    if isinstance(source, str):
        return _check(Document(source, "scenario", _CHANGED), duration)
    ours = source.parent == _FOLDER
    text = source.read_text("utf-8") if ours else read_text(source, LIMIT_MB)
    name = source.stem if ours else str(source)
    scenario, warnings = _check(Document(text, name, _CHANGED), duration)
    if ours:
        scenario = scenario.model_copy(update={"title": _shipped_title(scenario)})
    return scenario, warnings


def _check(document: Document, duration: str | None) -> tuple[Scenario, list[str]]:
    if duration:
        document.override(f"duration={duration}")
    document.require_format(FORMAT)
    scenario = document.validate(Scenario)
    document.report(() if duration else scenario.problems())
    return scenario, document.warnings
