"""Choosing, opening and editing a set-up."""

import re
from typing import NamedTuple

from radfan_tools import api


class Start(NamedTuple):
    questions: api.Question
    catalogue: api.Catalogue
    read_coolant: list[str]  # Those presets.


class Setup(NamedTuple):
    """All that the form shows."""

    source: api.Source
    form: api.Form
    valid: bool
    problems: list[api.Problem]
    explanation: dict[str, list[str]]
    response: api.Response | None
    micropython_steps: list[str]


class Opened(NamedTuple):
    name: str
    setup: Setup


class Imported(NamedTuple):
    setup: Setup
    warnings: list[str]


def start() -> Start:
    catalogue = api.catalogue()
    cooled = [
        preset
        for preset in catalogue.presets
        if any(setting.key == "inputs.coolant_c.pin" for setting in api.settings(preset))
    ]
    return Start(api.questions(), catalogue, cooled)


def scenarios(units: str) -> dict[str, str]:
    return api.catalogue(units).scenarios


def examine(source: api.Source, name: str = "Your set-up") -> Setup:
    form, check, steps = api.form(source, name), api.check(source), api.micropython_steps(source)
    response = api.response(source) if check.valid else None
    return Setup(source, form, check.valid, check.problems, check.explanation, response, steps)


def read(names: list[str], texts: list[str]) -> Opened:
    """A set-up, with or without its board file, in either order."""
    own = max(range(len(texts)), key=lambda i: bool(re.search(r"(?im)^\s*preset\b", texts[i])))
    source = api.Source(texts[own], texts[1 - own] if texts[1:] else None)
    return Opened(names[own], examine(source, names[own]))


def init(
    preset: str, board: str = "pico", units: str = "metric", ecu: str = "", profile: str = ""
) -> Setup:
    return examine(api.Source(api.init(preset, board, units, ecu=ecu, profile=profile)))


def type_into(source: api.Source, key: str, typed: str) -> Setup:
    return examine(api.type_into(source, key, typed))


def connect(source: api.Source, key: str) -> Setup:
    return examine(api.connect(source, key))


def move_to(source: api.Source, board: str) -> Setup:
    return examine(api.move_to(source, board))


def with_ecu(source: api.Source, ecu: str) -> Setup:
    return examine(api.with_ecu(source, ecu))


def dbc_signals(name: str, content: bytes = b"") -> dict[str, str]:
    return api.dbc_signals(content, name)


def with_signal(
    source: api.Source, name: str, key: str, signal: str, unit: str, content: bytes = b""
) -> Imported:
    imported = api.with_signal(source, content, key, signal, unit, name)
    return Imported(examine(imported.source), imported.warnings)


def decode(name: str, content: bytes = b"") -> str:
    return api.text_of(content, name)


def differences(source: api.Source, other: api.Source) -> list[api.Difference]:
    return api.differences(source, other)


def wiring(source: api.Source) -> str:
    return api.wiring(source).html


def check_fan_result(text: str, name: str) -> None:
    api.fan_result(text, name)


def with_fan(source: api.Source, text: str, fan: str) -> str:
    return api.with_fan(source, api.fan_result(text), fan)
