"""Changes settings in a TOML text, and nothing else: not its comments, layout or line ends."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import reduce
from typing import Any

import tomlkit

from radfan_tools.config.comments import OwnComments
from radfan_tools.config.document import normal_key, parse_override
from radfan_tools.schema.board import Board

_CODE = re.compile(r"""(?:[^#"']|"(?:\\.|[^"\\])*"|'[^']*')*""")


def _split(line: str) -> tuple[str, str]:
    """What comes before its comment, and the comment's words."""
    end = found.end() if (found := _CODE.match(line)) else 0
    return (line[:end], line[end + 1 :].strip()) if line[end : end + 1] == "#" else (line, "")


def _as_written(table: Any, key: str) -> str:
    return next((written for written in table if normal_key(written) == key), key)


def _find(text: str, keys: list[str]) -> Any:
    with suppress(tomllib.TOMLDecodeError, KeyError, TypeError):
        return reduce(lambda table, key: table[_as_written(table, key)], keys, tomllib.loads(text))
    return None


def _inline(value: object) -> object:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _parked(keys: list[str]) -> str:
    """What goes before the comment of a line that was removed."""
    return f"# ({'.'.join(keys)} is not set) "


def _with_its_comment_back(text: str, keys: list[str]) -> str:
    """A key that was removed takes its old place, where `_comments_kept` left its comment."""
    for depth in range(1, len(keys) + 1):
        path, value = keys[:depth], "0" if depth == len(keys) else "{}"
        if _parked(path) in text and _find(text, path) is None:
            for start in reversed(range(depth)):  # It may have been a dotted key.
                tried = text.replace(_parked(path), f"{'.'.join(path[start:])} = {value}  # ", 1)
                if _find(tried, path) is not None:
                    return tried
    return text


def _comments_kept(old: str, new: str, lead: str, own: OwnComments) -> Iterator[str]:
    """The new text's lines. A comment of the user's outlasts the line that it was on."""
    before, after = old.split("\n"), new.split("\n")
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, before, after
    ).get_opcodes():
        if change != "equal":
            there = {_split(line)[1] for line in after[new_start:new_end]}
            for code, comment in map(_split, before[start:end]):
                if comment and comment not in there and not own.has(comment):
                    yield (lead if code.strip() else "# ") + comment
        yield from after[new_start:new_end]


def _put(document: Any, keys: list[str], value: object) -> None:
    table = document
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


def _holding(text: str, document: tomlkit.TOMLDocument) -> tomlkit.TOMLDocument:
    """Parsing is slow, so a document that already has this text is used again."""
    return document if tomlkit.dumps(document) == text else tomlkit.parse(text)


def line_end_of(text: str) -> str:
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def edit_text(text: str, overrides: Iterable[str], board: Board | None = None) -> str:
    """The overrides must already have been checked. `board` is the one that the result is for."""
    line_end = line_end_of(text)
    last_end = line_end if text.endswith(("\r", "\n")) else ""
    # Text pasted from a web page brings no-break spaces, which TOML takes only in a comment.
    codes = ((line, _split(line)[0]) for line in text.splitlines())
    text = "".join(
        code.replace("\N{NO-BREAK SPACE}", " ") + line[len(code) :] + "\n" for line, code in codes
    )
    own = OwnComments(str(_find(text, ["preset"])), board)
    document = tomlkit.parse(text)
    for keys, value in map(parse_override, overrides):
        text = text if value is None else _with_its_comment_back(text, keys)
        document = _holding(text, document)
        _put(document, keys, value)
        lead = _parked(keys) if value is None else "# "
        edited = "\n".join(_comments_kept(text, tomlkit.dumps(document), lead, own))
        document = _holding(edited, document)
        own.correct(document, keys)
        text = tomlkit.dumps(document)
    return line_end.join(text.splitlines()) + last_end
