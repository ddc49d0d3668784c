"""Which settings differ between two installations."""

from collections.abc import Iterator
from typing import NamedTuple

from radfan_tools.config.document import Document
from radfan_tools.config.retired import drop_retired
from radfan_tools.config.template import FORMAT
from radfan_tools.presets.installation import AnyInstallation, Settings
from radfan_tools.schema.settings import Section

_NOT_SETTINGS = ("preset", "board", "units")


class Difference(NamedTuple):
    key: str
    old: str  # As it is written in its file.
    new: str


def _differing_keys(old: object, new: object, key: str = "") -> Iterator[str]:
    if isinstance(old, Section) and isinstance(new, Section):
        before, after = dict(old), dict(new)
        for name in before | after:
            inner = f"{key}.{name}".lstrip(".")
            yield from _differing_keys(before.get(name), after.get(name), inner)
    elif old != new and key not in _NOT_SETTINGS:
        yield key


def _document(installation: AnyInstallation) -> Document:
    document = Document(installation.source.text, "")
    document.require_format(FORMAT)
    drop_retired(document.data, installation.preset)
    document.validate(installation.preset.model)
    return document


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_shown(item)}" for key, item in value.items())
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def differences(old: AnyInstallation, new: AnyInstallation) -> list[Difference]:
    """Comments, spelling and units do not count. Of two presets' settings, only the wiring's do."""
    found = []
    if old.board != new.board:
        edited = ", edited" if old.board.title == new.board.title else ""
        found.append(Difference("board", old.board.title, new.board.title + edited))
    if old.preset is not new.preset:
        found.insert(0, Difference("preset", old.preset.name, new.preset.name))
    before, after = _document(old), _document(new)
    for key in _differing_keys(old.settings, new.settings):
        if old.preset is not new.preset and key.partition(".")[0] not in Settings.model_fields:
            continue
        difference = Difference(key, _shown(before.written(key)), _shown(after.written(key)))
        if difference.old != difference.new:  # Else it follows from another, such as a profile.
            found.append(difference)
    return found
