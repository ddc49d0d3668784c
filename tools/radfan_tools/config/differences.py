"""Which settings differ between two installations."""

from collections.abc import Iterator
from typing import NamedTuple

from radfan_tools.config.document import Document
from radfan_tools.config.template import FORMAT
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import Section

_NOT_SETTINGS = ("preset", "board", "units")


class Difference(NamedTuple):
    key: str
    old: str  # As it is written in its file.
    new: str


def _differing_keys(old: object, new: object, key: str = "") -> Iterator[str]:
    if isinstance(old, Section) and isinstance(new, Section):
        for name, value in old:
            yield from _differing_keys(value, getattr(new, name), f"{key}.{name}".lstrip("."))
    elif old != new and key not in _NOT_SETTINGS:
        yield key


def _document(installation: AnyInstallation) -> Document:
    document = Document(installation.source.text, "")
    document.require_format(FORMAT)
    document.validate(installation.preset.model)
    return document


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_shown(item)}" for key, item in value.items())
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def differences(old: AnyInstallation, new: AnyInstallation) -> list[Difference]:
    """Comments, spelling and units do not count. Between presets, only those are named."""
    found = []
    if old.board != new.board:
        edited = ", edited" * (old.board.title == new.board.title)
        found.append(Difference("board", old.board.title, new.board.title + edited))
    if old.preset is not new.preset:
        return [Difference("preset", old.preset.name, new.preset.name), *found]
    before, after = _document(old), _document(new)
    for key in _differing_keys(old.settings, new.settings):
        difference = Difference(key, _shown(before.written(key)), _shown(after.written(key)))
        if difference.old != difference.new:  # Else it follows from another, such as a profile.
            found.append(difference)
    return found
