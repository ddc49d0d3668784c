"""The frames in a capture of a CAN bus, however it was saved."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any

from radfan_tools.logs.content import Content
from radfan_tools.logs.frame_lines import Frame, frames_in
from radfan_tools.logs.layouts.base import TITLE_LINES, Cells, split, top
from radfan_tools.schema.spellings import decimal_mark, parse_number

FORMATS = (
    "candump's .log, .asc, .blf, .trc, CRTD, BUSMASTER, CANHacker, and CSV from SavvyCAN or"
    " python-can"
)

# python-can's reader for each kind of text, by a line that only that kind has.
_READERS = {
    "CanutilsLogReader": re.compile(r"\([\d.]+\) \S+ \w+#"),
    "TRCReader": re.compile(r"(?i);\$FILEVERSION|;.*PCAN|\d+\) [\d.]+ "),
    "ASCReader": re.compile(r"(?i)base (hex|dec)|Begin Triggerblock|[\d.]+ \d+ \w+ [RT]x d "),
}
# As candump shows a frame, with its time.
_ON_SCREEN = re.compile(r"^(\([\d.]+\) \S+ \w+) \[\d\]((?: \w\w\b)*).*")
_UNTIMED = re.compile(r"\S+ \w+ \[\d\]")


class _Lines(io.StringIO):
    """As a file, for python-can."""

    def __init__(self, lines: Iterable[str]) -> None:
        super().__init__()
        self._lines = iter(lines)

    def readline(self, size: Any = -1, /) -> Any:
        return next(self._lines, "")


def _tidy_lines(content: Content) -> Iterator[str]:
    """Without what a spreadsheet adds."""
    for line in content.lines():
        line = re.sub(r"(?<=\d),(?=\d{3,}\b)", ".", line.replace('"', ""), count=1)
        if line := " ".join(line.split()).rstrip(",; "):
            yield (
                _ON_SCREEN.sub(lambda frame: f"{frame[1]}#{frame[2].replace(' ', '')}", line) + "\n"
            )


def _from(first: re.Pattern[str], lines: Iterable[str]) -> Iterator[str]:
    return dropwhile(lambda line: not first.match(line), lines)


def _of_messages(messages: Any) -> Iterator[Frame]:
    with messages:
        for frame in messages:
            if not (frame.is_error_frame or frame.is_remote_frame or frame.is_fd):
                key = frame.arbitration_id & 0x1FFFFFFF | frame.is_extended_id << 29
                yield frame.timestamp, key, bytes(frame.data[:8])


def _identifier(cell: str, extended: bool) -> int:
    """A spreadsheet takes 3E8 for a number, and saves it as 3.00E+08."""
    if not (number := re.fullmatch(r"(?i)(\d)(?:[.,](\d*))?E\+0*(\d+)", cell)):
        return int(cell, 16)
    if extended or int(number[2] or 0) or len(number[3]) > 1:
        raise ValueError(f"a spreadsheet has made {cell} of an identifier. Use the original file")
    return int(f"{number[1]}E{number[3]}", 16)


def _number(cell: str, mark: str | None) -> float:
    if not (parsed := parse_number(cell, mark)):
        raise ValueError(f'"{cell}" is not a number')
    return parsed[0]


def _savvycan(rows: Iterator[dict[str, str]]) -> Iterator[Frame]:
    """Its times are whole microseconds, or seconds with a fraction."""
    first = list(islice(rows, TITLE_LINES))
    stamps = [row["time stamp"] for row in first]
    mark = decimal_mark(stamps)
    unit_s = 1 if any(_number(stamp, mark) % 1 for stamp in stamps) else 1e-6
    for row in chain(first, rows):
        stamp = row["time stamp"]
        if re.fullmatch(r"(?i)[\d.,]{1,7}E\+\d+", stamp):
            raise ValueError(
                f"a spreadsheet has rounded its time to {stamp}. Use the original file"
            )
        extended = row["extended"].lower() in ("true", "1", "wahr", "vrai")
        cells = [row.get(f"d{n + 1}", "") for n in range(min(int(_number(row["len"], mark)), 9))]
        if len(cells) <= 8 and all(cells):
            identifier = _identifier(row["id"], extended) & 0x1FFFFFFF
            key = identifier | (extended or identifier > 0x7FF) << 29
            yield unit_s * _number(stamp, mark), key, bytes(int(cell, 16) for cell in cells)


def _records(
    content: Content, separator: str, after: int, header: Cells
) -> Iterator[dict[str, str]]:
    for line, cells in split(content, separator):
        if line > after and [cell.lower() for cell in cells] != header:
            yield dict(zip(header, cells + [""] * len(header), strict=False))


def frames_of(content: Content) -> Iterator[Frame]:
    """Whatever this raises, the file is at fault."""
    import can  # It is slow to load.

    if content.start.startswith(b"LOGG"):
        return _of_messages(can.BLFReader(content.open()))
    if content.is_a_file and content.path.suffix.lower() in (".gz", ".db"):
        return _of_messages(can.LogReader(content.path))
    content.require_text()
    for separator in ",;\t|":
        for line, cells in top(content, separator):
            header = [cell.lower() for cell in cells]
            rows = _records(content, separator, line, header)
            if {"time stamp", "id", "extended", "len"} <= set(header):
                return _savvycan(rows)
            if "arbitration_id" in header:
                keys = ("timestamp", "arbitration_id", "extended", "remote", "error", "dlc", "data")
                lines = (",".join(row[key].replace(",", ".") for key in keys) for row in rows)
                return _of_messages(can.CSVReader(_Lines(chain(["headings"], lines))))
    start = list(islice(_tidy_lines(content), TITLE_LINES))
    for name, pattern in _READERS.items():
        if any(map(pattern.match, start)):
            begins = pattern if name == "CanutilsLogReader" else re.compile(r"(?i)date|base|[;\d]")
            return _of_messages(getattr(can, name)(_Lines(_from(begins, _tidy_lines(content)))))
    if any(map(_UNTIMED.match, start)):
        raise ValueError("its frames have no times. Record it again, with candump -l")
    return frames_in(start, _tidy_lines(content))
