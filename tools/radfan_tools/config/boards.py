"""Finds and reads board files."""

import os
from functools import lru_cache
from pathlib import Path

from radfan_tools.config.document import LIMIT_MB, Document
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import BOARDS_DIR, read_text
from radfan_tools.schema.board import Board

FORMAT = 1


def board_names() -> list[str]:
    return sorted(path.stem for path in BOARDS_DIR.glob("*.toml"))


def is_board_name(reference: str) -> bool:
    return reference.strip().lower() in board_names()


@lru_cache
def parse_board(text: str, name: str) -> Board:
    document = Document(text, name)
    document.require_format(FORMAT)
    return document.validate(Board)


def board_path(reference: str, folder: Path | None) -> Path:
    """A built-in board's name, or a file relative to `folder`. Raises LookupError if neither."""
    if is_board_name(reference):
        return BOARDS_DIR / f"{reference.strip().lower()}.toml"
    if folder is None:
        remedy = suggest(reference.lower(), board_names())
        raise LookupError(f"there is no such board, and no board file's text was given. {remedy}")
    if not (path := folder / reference).is_file():
        remedy = suggest(reference.lower(), board_names())
        raise LookupError(f"there is no such board, and no file {path}. {remedy}")
    return path


def read_board(path: Path) -> str:
    return path.read_text("utf-8") if path.parent == BOARDS_DIR else read_text(path, LIMIT_MB)


def reference_from(folder: Path, board: str) -> str:
    """How a file in that folder names this board, which may be a path from here."""
    if is_board_name(board):
        return board
    try:
        return Path(os.path.relpath(board, folder)).as_posix()
    except ValueError:  # On Windows, it is on another drive.
        return Path(board).resolve().as_posix()


def find_board(reference: str) -> Board:
    """A name or a path from the command line."""
    try:
        path = board_path(reference, Path())
    except LookupError as error:
        raise UserError(f'Board "{reference}": {error}') from None
    return parse_board(read_board(path), str(path))
