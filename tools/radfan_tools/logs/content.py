"""A file that may be large. It is read afresh for each pass, and so takes no memory."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import BinaryIO

from radfan_tools.errors import UserError
from radfan_tools.files import check_size, encoding_of, read_bytes
from radfan_tools.words import Message, Remedy

Progress = Callable[[float], object]
_SAMPLE_BYTES = 1 << 20
_LINES_IN_A_STEP = 500
_LONGEST_LINE = 1 << 20
_SPREADSHEET = ("a spreadsheet", "Open it, and save it as CSV")
# By how it starts, or by the end of its name: what it is, and how to get a table out of it.
_BINARY: dict[bytes | str, tuple[str, str]] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), _SPREADSHEET),
    ".hpl": ("an HP Tuners log", "Open it in VCM Scanner, and export it as CSV"),
    ".ld": ("a MoTeC log", "Open it in i2, and export it as CSV"),
    **dict.fromkeys((".llg", ".llgx"), ("a Link log", "Open it in PCLink, and export it as CSV")),
    **dict.fromkeys((".dl", ".dlz"), ("a Holley log", "Export it as CSV from Holley's software")),
    ".emulog": ("an ECUMaster log", "Export it as CSV from the EMU software"),
    ".daq": ("an AEM log", "Open it in AEMdata, and export it as CSV"),
    ".efi": ("an EFILive log", "Export it as CSV from EFILive"),
    **dict.fromkeys((".xrk", ".drk"), ("an AiM log", "Export it as CSV from RaceStudio")),
    **dict.fromkeys((b"MDF ", b"UnFinMF"), ("an MDF file", "Export it as CSV or ASC with asammdf")),
    b"LOGG": ("a BLF capture of a CAN bus", Message(Remedy.GIVE_CAPTURE)),
    b"\xd0\xcf\x11\xe0": _SPREADSHEET,
    b"PK\x03\x04": ("a spreadsheet or a zip file", "Save it as CSV, or unpack it"),
    b"\x1f\x8b": ("a compressed file", "Unpack it first"),
    b"%PDF": ("a PDF", "Export the log itself as CSV"),
}
_UNKNOWN = ("in a binary format that radfan does not know", "Export it as CSV from its own program")


class Content:
    def __init__(self, path: Path, limit_mb: int, given: str | bytes | None = None) -> None:
        """If its content is `given`, `path` only names it in messages."""
        self.path = path
        if given is None and not path.is_file():  # A pipe can be read only once.
            given = read_bytes(path, limit_mb)
        self._given = given.encode(errors="replace") if isinstance(given, str) else given
        self.size = path.stat().st_size if self._given is None else len(self._given)
        check_size(str(path), self.size, limit_mb)
        self.progress: Progress = lambda share: None  # Of each pass.
        with self.open() as file:
            self.start = file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES)
        # Cut after a line feed, UTF-16 is a byte short.
        self._encoding = encoding_of(self.start + b"\n" * (len(self.start) % 2))
        text = self.start.decode(self._encoding, "replace")
        self.is_text = "\0" not in (text.rstrip("\0") if len(text.splitlines()) > 1 else text)

    @property
    def is_a_file(self) -> bool:
        return self._given is None

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self._given is None else io.BytesIO(self._given)

    def require_text(self) -> None:
        marks = (m for m in _BINARY if isinstance(m, bytes) and self.start.startswith(m))
        if (mark := next(marks, None)) or not self.is_text:
            what, how = _BINARY.get(self.path.suffix.lower()) or _BINARY.get(mark or "", _UNKNOWN)
            raise UserError(Message("{} is not a text file. It is {}. {}.", self.path, what, how))

    def lines(self) -> Iterator[str]:
        """With their endings."""
        with io.TextIOWrapper(self.open(), self._encoding, "replace", newline="") as file:
            lines = iter(partial(file.readline, _LONGEST_LINE), "")
            while first := next(lines, ""):
                # A logger that loses its power can leave zeros at the end.
                step = chain([first], islice(lines, _LINES_IN_A_STEP))
                yield from map(str.strip, step, repeat("\ufeff\0"))
                self.progress(file.buffer.tell() / self.size)
