"""Choosing, opening and editing a set-up."""

import re
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import NamedTuple

from radfan_tools import api
from radfan_tools.words import with_facts

_CARRIED_TO_A_RIVAL = ("ignition", "cranking", "ac")


class Problem(NamedTuple):
    keys: list[str]  # Its own, and any other that it speaks of.
    place: str  # The name of its own control.
    message: str
    warning: bool


class Setup(NamedTuple):
    """All that the form shows."""

    source: api.Source
    form: api.Form
    valid: bool
    problems: list[Problem]
    explanation: dict[str, list[str]]
    response: api.Response | None
    micropython_steps: list[str]


class Opened(NamedTuple):
    name: str
    setup: Setup


class Imported(NamedTuple):
    setup: Setup
    warnings: list[str]


class Saved(NamedTuple):
    source: api.Source
    board_name: str


def start() -> api.Catalogue:
    return api.catalogue()


_interview = lru_cache(api.interview)  # Trying every board takes a second or two.


def interview(answers: list[str]) -> api.Interview:
    return _interview(tuple(answers))


def scenarios(units: str) -> dict[str, str]:
    return api.catalogue(units).scenarios


def _problems(form: api.Form, problems: list[api.Problem]) -> list[Problem]:
    titles = {table.key: table.title for table in (*form.tables, *form.connections)}

    def control(key: str) -> str:
        table, _, name = key.rpartition(".")
        return titles.get(key) or (
            f"{titles[table]}: {name.replace('_', ' ')}" if table in titles else key
        )

    def named(fact: object) -> object:
        return f"“{control(fact)}”" if isinstance(fact, api.Key) else fact

    return [
        Problem(p.keys, control(p.key), with_facts(p.message, named), p.warning) for p in problems
    ]


def examine(source: api.Source, name: str = "Your set-up") -> Setup:
    form, check, steps = api.form(source, name), api.check(source), api.micropython_steps(source)
    response, problems = (
        api.response(source) if check.valid else None,
        _problems(form, check.problems),
    )
    return Setup(source, form, check.valid, problems, check.explanation, response, steps)


def read(names: list[str], texts: list[str]) -> Opened:
    """A set-up, with or without its board file, in either order."""
    setups = [i for i, text in enumerate(texts) if re.search(r"(?im)^\s*preset\b", text)]
    if len(setups) > 1:
        raise api.UserError(f"{' and '.join(names)} are both set-ups. Open one at a time.")
    own = setups[0] if setups else 0
    source = api.Source(texts[own], texts[1 - own] if texts[1:] else None)
    setup = examine(source, names[own])
    if texts[1:] and setup.form.board in api.catalogue().boards:
        raise api.UserError(f"{names[own]} needs no board file. Open it without {names[1 - own]}.")
    return Opened(names[own], setup)


def to_save(source: api.Source) -> Saved:
    """A browser puts every download in one folder, so its board file can have no path."""
    board = api.form(source).board if source.board_text else ""
    name = PureWindowsPath(board).name
    return Saved(source if name == board else api.type_into(source, "board", f'"{name}"'), name)


def sample(preset: str) -> Setup:
    return examine(api.Source(api.init(preset)))


def rival(preset: str, source: api.Source) -> api.Source:
    """That preset, in the same car and with the same fans."""
    form, can_have = api.form(source), {setting.key for setting in api.settings(preset)}
    has = {one.key for one in (*form.tables, *(one for one in form.connections if one.wired))}
    wires = [
        name
        for name in _CARRIED_TO_A_RIVAL
        if has & {f"inputs.{name}", f"can_inputs.{name}"} and f"inputs.{name}.pin" in can_have
    ]
    key = "wiring.fan_current"
    amps = next(one.value for table in form.tables for one in table.fields if one.key == key)
    return api.type_into(api.init(preset, units=form.units, with_=wires), key, amps)


def type_into(source: api.Source, key: str, typed: str) -> Setup:
    return examine(api.type_into(source, key, typed))


def connect(source: api.Source, key: str, other: api.Source) -> Setup:
    """`other` is the set-up as it was when that was last wired."""
    return examine(api.connect(source, key, other))


def move_to(source: api.Source, board: str) -> Setup:
    return examine(api.move_to(source, board))


def with_ecu(source: api.Source, ecu: str, other: api.Source) -> Setup:
    return examine(api.with_ecu(source, ecu) if ecu else api.without_ecu(source, other))


def with_changes(source: api.Source, other: api.Source, new: api.Source) -> Setup | None:
    """None if it is for other fans or another board, or the changes do not suit it."""
    own, theirs = api.form(source), api.form(other)
    if (own.preset_title, own.board) != (theirs.preset_title, theirs.board):
        return None
    changed = examine(api.with_changes(source, other, new))
    return changed if changed.valid else None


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
