"""Finds the table in a file: its separator, its headings, and its rows."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from radfan_tools.errors import UserError
from radfan_tools.files import check_size, read_text
from radfan_tools.logs.names import DATE, TIME, recognise

LIMIT_MB = 1000
_SEPARATORS = ",;\t| "
_TITLE_LINES = 100
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# The headings of a file with one reading in each row.
_NAME = ("pid", "name", "parameter", "channel", "sensor", "signal")
_VALUE = ("value", "reading")
_UNIT = ("units", "unit")

Cells = list[str]


class Table:
    """A file with one reading in each row is shown as if each had a column of its own."""

    def __init__(self, path: Path, named: Collection[str], text: str | None = None) -> None:
        """`named` are headings that the user has asked for, in lower case.

        Given `text`, the file is not read, and `path` only names it in messages.
        """
        self.path = path
        self._text = read_text(path, LIMIT_MB) if text is None else text
        check_size(str(path), len(self._text), LIMIT_MB)
        self._named = named
        found = [
            (self._score(cells, separator), -line, -_SEPARATORS.index(separator), separator, cells)
            for separator in _SEPARATORS
            for line, cells in islice(self._split(separator, quietly=True), _TITLE_LINES)
        ]
        if not found:
            raise UserError(f"{path} is empty. It needs headings, such as time_s,coolant_c.")
        _, minus_line, _, self.separator, self._header = max(found)
        self.header_line = -minus_line
        self.headings = list(self._header)
        self.units = [""] * len(self.headings)

        lowered = [heading.lower() for heading in self._header]
        self._name, self._value, self._unit = (
            next((i for i, heading in enumerate(lowered) if heading in words), -1)
            for words in (_NAME, _VALUE, _UNIT)
        )
        self._long = self._name >= 0 and self._value >= 0
        self._own_column: dict[tuple[str, str], int] = {}
        self._skip_to = self.header_line
        if self._long:
            self._add_readings_as_columns()
        else:
            self._take_units_row()

    def _split(self, separator: str, quietly: bool = False) -> Iterator[tuple[int, Cells]]:
        lines = (match[0] for match in _LINE.finditer(self._text))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                cells = [cell.strip() for cell in cells]
                if any(cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if not quietly:
                raise UserError(
                    f"{self.path}, line {line}: {error}. Look for a quote that is never closed."
                ) from None

    def _score(self, cells: Cells, separator: str) -> tuple[int, ...]:
        words = [cell for cell in cells if re.search(r"[^\W\d]", cell)]
        roles = {match.role for cell in words if (match := recognise(cell))}
        roles |= {cell for cell in map(str.lower, words) if cell in (*self._named, *_NAME, *_VALUE)}
        mostly_words = 2 * len(words) >= sum(map(bool, cells))
        timed, whole = bool(roles & {TIME, DATE}), sum(not re.search("[,;\t|]", w) for w in words)
        if separator == " ":  # Split at spaces, a sentence can look like headings.
            return timed and len(roles) > 1, False, False, len(roles), 0
        return timed, True, mostly_words, len(roles), whole

    def _rows_after(self, line: int) -> Iterator[tuple[int, Cells]]:
        for number, cells in self._split(self.separator):
            if number > line and not cells[0].startswith(("# ", "//")):
                yield number, cells

    def _take_units_row(self) -> None:
        line, cells = next(self._rows_after(self.header_line), (0, []))
        numbers = sum(bool(re.match(r"[-+.]?\d", cell)) for cell in cells)
        if (
            sum(map(bool, cells)) > 1
            and not re.search(r"\d", cells[0])
            and 4 * numbers < len(cells)
        ):
            self.units = (cells + self.units)[: len(self.headings)]
            self._skip_to = line

    def _reading(self, cells: Cells) -> tuple[str, str]:
        return cells[self._name], cells[self._unit] if 0 <= self._unit < len(cells) else ""

    def _add_readings_as_columns(self) -> None:
        for _, cells in self._rows_after(self.header_line):
            if (
                len(cells) > self._name
                and (reading := self._reading(cells)) not in self._own_column
            ):
                self._own_column[reading] = len(self.headings)
                self.headings.append(reading[0])
                self.units.append(reading[1])

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """A row has a cell for each heading, and any more that the file has."""
        width, order = len(self.headings), None
        for line, cells in self._rows_after(self._skip_to):
            if cells[0] == self._header[0]:
                # Some loggers write the headings again when their sensors change.
                order = [cells.index(h) if h in cells else len(cells) for h in self._header]
                order = None if cells == self._header else order
                continue
            if order:
                cells = [cells[i] if i < len(cells) else "" for i in order]
            if self._long and len(cells) > max(self._name, self._value):
                column, value = self._own_column[self._reading(cells)], cells[self._value]
                cells = (cells[: len(self._header)] + [""] * width)[:width]
                cells[column] = value
            yield line, cells + [""] * (width - len(cells))
