"""Board files: which of a chip's pins a board brings out, and which drive its relays."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from radfan_tools.config.document import LIMIT_MB, Document
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import BOARDS_DIR, read_text
from radfan_tools.schema.chips import CHIPS, Chip
from radfan_tools.schema.settings import Problem, Section

FORMAT = 1


class Board(Section):
    title: str = "your board"
    chip: Literal["rp2040", "esp32", "esp32s3"]
    relays: list[int] = []
    relay_active: Literal["high", "low"] = "high"
    analogue: list[int] = []
    digital: list[int] = []  # In the order that `radfan init` hands them out.
    taken: dict[int, str] = {}
    notes: list[str] = []

    @property
    def mcu(self) -> Chip:
        return CHIPS[self.chip]

    def problems(self) -> Iterator[Problem]:
        mcu = self.mcu
        seen = set(self.taken)
        for key in ("relays", "analogue", "digital"):
            for pin in getattr(self, key):
                if pin not in mcu.pins:
                    wrong = f"the {mcu.title} has no pin {pin}"
                elif pin in mcu.reserved:
                    wrong = f"pin {pin} belongs to {mcu.reserved[pin]}"
                elif pin in seen:
                    wrong = f"pin {pin} is listed twice"
                elif key == "analogue" and pin not in mcu.adc_pins:
                    wrong = f"pin {pin} has no usable ADC"
                elif key == "relays" and pin in mcu.input_only:
                    wrong = f"pin {pin} can only be an input"
                else:
                    seen.add(pin)
                    continue
                yield Problem(key, f"{wrong}. Take it out of this list.")


def board_names() -> list[str]:
    return sorted(path.stem for path in BOARDS_DIR.glob("*.toml"))


def is_board_name(reference: str) -> bool:
    return reference.strip().lower() in board_names()


def parse_board(text: str, name: str) -> Board:
    document = Document(text, name)
    document.require_format(FORMAT)
    return document.validate(Board)


def board_path(reference: str, folder: Path) -> Path:
    """A built-in board's name, or a file relative to `folder`. Raises LookupError if neither."""
    if is_board_name(reference):
        return BOARDS_DIR / f"{reference.strip().lower()}.toml"
    if not (path := folder / reference).is_file():
        remedy = suggest(reference.lower(), board_names())
        raise LookupError(f"there is no such board, and no file {path}. {remedy}")
    return path


def find_board(reference: str) -> Board:
    """A name or a path from the command line."""
    try:
        path = board_path(reference, Path())
    except LookupError as error:
        raise UserError(f'Board "{reference}": {error}') from None
    return parse_board(read_text(path, LIMIT_MB), str(path))
