"""Saves the file that a board carries, before that is replaced."""

from itertools import count
from pathlib import Path

from radfan_tools.config.differences import Difference, differences
from radfan_tools.config.document import LIMIT_MB
from radfan_tools.config.load import BOARDS_FILE, files_of, load_source
from radfan_tools.errors import UserError
from radfan_tools.files import read_text, replacing
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.source import Source


def _files(source: Source, path: Path) -> dict[Path, str]:
    try:
        return files_of(source, path)
    except UserError:  # This release cannot load it, so it is saved just as it is.
        return {path: source.text, path.with_stem(f"{path.stem}-board"): source.board_text or ""}


def _is_free(path: Path, text: str) -> bool:
    if not path.exists():
        return True
    return path.is_file() and read_text(path, LIMIT_MB).splitlines() == text.splitlines()


def save_beside(source: Source, users_file: Path) -> Path:
    """Returns where it went. No file with other content is replaced."""
    stem = users_file.stem.partition("-from-board")[0]
    for number in count(1):
        suffix = f"-{number}" if number > 1 else ""
        path = users_file.with_name(f"{stem}-from-board{suffix}.toml")
        files = _files(source, path)
        if all(_is_free(*file) for file in files.items()):
            break
    try:
        for place, text in files.items():
            with replacing(place) as file:
                file.write(text)
    except OSError as error:
        raise UserError(
            f"The board's own settings cannot be saved as {path}: {error.strerror}. Nothing was "
            "changed. Move your file to a folder that you can write to."
        ) from None
    return path


def worth_keeping(source: Source, new: AnyInstallation) -> list[Difference] | None:
    """What would change on a board that has this file. None if nothing would."""
    try:
        return differences(load_source(source, BOARDS_FILE), new) or None
    except UserError:
        return []  # Such as a later release's file, which is all the more worth saving.
