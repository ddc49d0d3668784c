"""The arguments that the API's functions share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from radfan_tools.config.document import UNNAMED, Document, as_overrides
from radfan_tools.config.load import check_document
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets.installation import AnyInstallation, Installation
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import System, shown_in

# A file's text; or that, with the text of the board file that it names; or a file that is checked.
Config = str | Source | Installation[Any]
Progress = Callable[[float], object]  # Told how far a call has got, from 0 to 1.


class Cancelled(Exception):  # noqa: N818
    """Raise it from a `progress` function. The call stops, and it comes out of that call."""


def ignore(*news: object) -> None:
    pass


def system_named(units: str) -> System:
    if units.lower() not in tuple(System):
        raise UserError(f'There are no units "{units}". {suggest(units.lower(), System)}')
    return System(units.lower())


def plain_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"this takes a file's text, not {type(text).__name__}")
    return text.removeprefix("\ufeff")


def source_of(config: Config) -> Source:
    if isinstance(config, Installation):
        return config.source
    text, board_text = config if isinstance(config, Source) else Source(config)
    return Source(plain_text(text), board_text and plain_text(board_text))


def load_changed(
    config: Config, changes: Mapping[str, object], units: str | None
) -> AnyInstallation:
    system = system_named(units) if units else None
    if isinstance(config, Installation) and not changes:
        return replace(config, units=system or config.units)
    text, board_text = source_of(config)
    document = Document(text, UNNAMED, "as changed")
    return check_document(document, as_overrides(changes), None, board_text, system)


@contextmanager
def loaded(config: Config, units: str | None) -> Iterator[AnyInstallation]:
    installation = load_changed(config, {}, units)
    with shown_in(installation.units):
        yield installation
