"""The comments that radfan writes beside a file's lines. They must stay true through an edit."""

import re
from contextlib import suppress
from typing import Any

from pydantic.fields import FieldInfo

from radfan_tools.config.document import normal_key
from radfan_tools.presets import all_presets
from radfan_tools.schema import units
from radfan_tools.schema.board import Board
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import about, is_default
from radfan_tools.words import Reader, worded

_ORIGINS = {"factory": " (factory figure)", "ours": "", "unconfirmed": " (unconfirmed)"}
_PLACE = re.compile(r", (board relay \d+|terminal [^\s,]+( [A-Z\d]+\b)*|the board's \w+)")


def meaning(field: FieldInfo) -> str:
    return worded(units.anew(field.description or ""), Reader.COMMAND_LINE)


def origin(field: FieldInfo) -> str:
    """It follows the meaning, for as long as the value is the default."""
    return _ORIGINS[details.origin] if (details := about(field)) else ""


def place_note(board: Board, pin: Any) -> str:
    place = board.built_in(pin) if isinstance(pin, int) else ""
    return place and f", {place}"


def _item(table: Any, *keys: str) -> Any:
    """With its comment. None if it is not there."""
    for key in keys:
        found = [one for one in table if normal_key(one) == key] if isinstance(table, dict) else ()
        if not found:
            return None
        table = table.item(found[0]) if hasattr(table, "item") else table[found[0]]
    return table


def _holds_its_default(field: FieldInfo, written: object) -> bool:
    details = about(field)
    with suppress(ValueError):
        return is_default(
            field, details.range.parse(written) if details and details.range else written
        )
    return False


class OwnComments:
    def __init__(self, preset_name: str, board: Board | None) -> None:
        self._board = board
        preset = all_presets().get(preset_name.strip().lower())
        tables = preset.tables.items() if preset else ()
        self._fields = {
            (name, key): field
            for name, table in tables
            for key, field in table.model_fields.items()
        }
        self._wires = {("inputs", name): signal.title for name, signal in SIGNALS.items()}
        self._wires |= {("outputs", s.name): s.title for s in (preset.outputs if preset else ())}

    def has(self, comment: str) -> bool:
        """Is it one of radfan's, with nothing of the user's added?"""
        return _PLACE.sub("", comment) in self._wires.values() or any(
            comment in (meaning(field), meaning(field) + origin(field))
            for field in self._fields.values()
        )

    def correct(self, document: Any, keys: list[str]) -> None:
        """After a change to that key."""
        for wire, title in self._wires.items():
            if self._board and (keys[0] == "board" or tuple(keys[:2]) == wire[: len(keys)]):
                note = place_note(self._board, _item(document, *wire, "pin"))
                self._correct(_item(document, *wire), title, _PLACE, note)
        for place, field in self._fields.items():
            if keys in (list(place), ["preset"]) and origin(field):
                item = _item(document, *place)
                holds = keys != ["preset"] and _holds_its_default(field, item)
                stale = re.compile(re.escape(origin(field)))
                self._correct(item, meaning(field), stale, origin(field) if holds else "")

    @staticmethod
    def _correct(item: Any, own: str, stale: re.Pattern[str], note: str) -> None:
        """Only the note that follows radfan's own words. The rest is the user's."""
        if (trivia := getattr(item, "trivia", None)) and trivia.comment.startswith(f"# {own}"):
            rest = trivia.comment.removeprefix(f"# {own}")
            if (found := stale.match(rest)) or not rest:
                trivia.comment = f"# {own}{note}{rest[found.end() if found else 0 :]}"
