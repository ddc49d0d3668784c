"""Choosing, opening and editing a set-up."""

import re
from typing import Any

from radfan_tools import api


def start() -> dict[str, Any]:
    catalogue = api.catalogue()
    cooled = [
        p
        for p in catalogue.presets
        if any(s.key == "inputs.coolant_c.pin" for s in api.settings(p))
    ]
    return {"questions": api.questions(), "catalogue": catalogue, "read_coolant": cooled}


def scenarios(units: str) -> dict[str, str]:
    return api.catalogue(units).scenarios


def examine(source: api.Source, name: str = "Your set-up") -> dict[str, Any]:
    """All that the form shows."""
    form, check = api.form(source, name), api.check(source)
    return {
        "source": source,
        "form": form,
        "valid": check.valid,
        "problems": check.problems,
        "explanation": check.explanation,
        "response": api.response(source) if check.valid else None,
        "micropython_steps": api.micropython_steps(source),
    }


def read(names: list[str], texts: list[str]) -> dict[str, Any]:
    """A set-up, with or without its board file, in either order."""
    own = max(range(len(texts)), key=lambda i: bool(re.search(r"(?im)^\s*preset\b", texts[i])))
    source = api.Source(texts[own], texts[1 - own] if texts[1:] else None)
    return {"name": names[own], "setup": examine(source, names[own])}


def init(preset: str, **choices: str) -> dict[str, Any]:
    return examine(api.Source(api.init(preset, **choices)))


def type_into(source: api.Source, key: str, typed: str) -> dict[str, Any]:
    return examine(api.type_into(source, key, typed))


def connect(source: api.Source, key: str) -> dict[str, Any]:
    return examine(api.connect(source, key))


def move_to(source: api.Source, board: str) -> dict[str, Any]:
    return examine(api.move_to(source, board))


def with_ecu(source: api.Source, ecu: str) -> dict[str, Any]:
    return examine(api.with_ecu(source, ecu))


def dbc_signals(name: str, content: bytes = b"") -> dict[str, str]:
    return api.dbc_signals(content, name)


def with_signal(
    source: api.Source, name: str, key: str, signal: str, unit: str, content: bytes = b""
) -> dict[str, Any]:
    imported = api.with_signal(source, content, key, signal, unit, name)
    return {"setup": examine(imported.source), "warnings": imported.warnings}


def decode(name: str, content: bytes = b"") -> dict[str, str]:
    return {"text": api.text_of(content, name)}


def differences(source: api.Source, other: api.Source) -> list[api.Difference]:
    return api.differences(source, other)


def wiring(source: api.Source) -> dict[str, str]:
    return {"html": api.wiring(source).html}


def check_fan_result(text: str, name: str) -> None:
    api.fan_result(text, name)


def with_fan(source: api.Source, text: str, fan: str) -> dict[str, str]:
    return {"text": api.with_fan(source, api.fan_result(text), fan)}
