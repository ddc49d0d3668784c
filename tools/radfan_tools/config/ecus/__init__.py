"""Ready-made signals for common ECUs: one file in this folder for each."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomlkit

from radfan_tools.errors import UserError, suggest

_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Ecu:
    name: str
    title: str
    bitrate: str
    sources: list[str]
    setup: list[str]  # What its owner must do.
    limits: list[str]
    unconfirmed: list[str]
    signals: dict[str, str]  # By input, each as it goes under [can_inputs].
    on_request: Sequence[str] = ()  # Inputs that are taken only when they are asked for.
    often_alone: bool = False  # With no other unit on its bus, the board must acknowledge it.


@cache
def ecu_names() -> list[str]:
    return sorted((path.stem for path in _FOLDER.glob("*.toml")), key=lambda n: (n != "obd2", n))


def find_ecu(name: str) -> Ecu:
    if (name := name.strip().lower()) not in ecu_names():
        raise UserError(f'There is no ECU "{name}". {suggest(name, ecu_names())}')
    text = (_FOLDER / f"{name}.toml").read_text("utf-8")
    written: Any = tomlkit.parse(text)["signals"]  # As written, so that identifiers stay in hex.
    signals = {key: entry.as_string() for key, entry in written.items()}
    facts: dict[str, Any] = tomllib.loads(text) | {"name": name, "signals": signals}
    return Ecu(**facts)
