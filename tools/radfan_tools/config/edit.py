"""Changes settings in a TOML text, and keeps its comments and layout."""

from collections.abc import Iterable
from typing import Any

import tomlkit

from radfan_tools.config.document import normal_key, parse_override


def _as_written(table: Any, key: str) -> str:
    return next((written for written in table if normal_key(written) == key), key)


def _inline(value: object) -> object:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def edit_text(text: str, overrides: Iterable[str]) -> str:
    """The overrides must already have been checked."""
    document = tomlkit.parse("\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines()) + "\n")
    for override in overrides:
        keys, value = parse_override(override)
        table: Any = document
        for depth, key in enumerate(keys[:-1]):
            key = _as_written(table, key)
            if key not in table:
                table[key] = tomlkit.inline_table() if depth else tomlkit.table()
            table = table[key]
        key = _as_written(table, keys[-1])
        if value is None:
            del table[key]
        else:
            table[key] = _inline(value)
    return tomlkit.dumps(document)
