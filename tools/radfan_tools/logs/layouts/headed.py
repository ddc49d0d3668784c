"""A row of headings over the readings, or one named reading in each row."""

import re
from collections.abc import Collection
from itertools import islice, pairwise

from radfan_tools.errors import UserError
from radfan_tools.logs.content import Content
from radfan_tools.logs.layouts.base import TITLE_LINES, Cells, Layout, Rows, split, top
from radfan_tools.logs.names import DATE, TIME, recognise

_SEPARATORS = ",;\t| "
# The headings of a file with one reading in each row.
_NAME = ("pid", "name", "parameter", "channel", "sensor", "signal")
_VALUE = ("value", "reading")
_UNIT = ("units", "unit")
_LATEST_START_S = 10
_SUMMARY = re.compile(r"(?i)(totals?|sum|summe|average|mean|mittelwert):?")  # A spreadsheet's row.


def _is_a_time(heading: str) -> bool:
    return bool((match := recognise(heading)) and match.role in (TIME, DATE))


def _are_numbered(rows: list[Cells]) -> bool:
    """The first cells count the rows, and the second are times."""
    counts = [cells[0] for cells in rows]
    if len(rows) < 3 or counts not in (
        [str(n + start) for n in range(len(rows))] for start in (0, 1)
    ):
        return False
    if all(":" in cells[1] for cells in rows):
        return True
    numbers = [float(c[1].replace(",", ".")) for c in rows if re.fullmatch(r"\d+([.,]\d+)?", c[1])]
    rising = all(earlier < later for earlier, later in pairwise(numbers))
    return len(numbers) == len(rows) and rising and numbers[0] < _LATEST_START_S


class Headed(Layout):
    """A file with one reading in each row is shown as if each had a column of its own."""

    def __init__(self, content: Content, named: Collection[str]) -> None:
        super().__init__(content)
        self._named = named
        found = [
            (self._score(cells, separator), -line, -_SEPARATORS.index(separator), separator, cells)
            for separator in _SEPARATORS
            for line, cells in top(content, separator)
        ]
        if not found:
            raise UserError(
                f"{content.path} is empty. It needs headings, such as time_s,coolant_c."
            )
        _, minus_line, _, self.separator, self._header = max(found)
        self.header_line = self._skip_to = -minus_line
        self._first = next(i for i, heading in enumerate(self._header) if heading)
        if self._has_a_nameless_first_column():
            self._header, self._first = ["", *self._header], 1
        self.headings += self._header
        self.units += [""] * len(self.headings)

        lowered = [heading.lower() for heading in self._header]
        self._name, self._value, self._unit = (
            next((i for i, heading in enumerate(lowered) if heading in words), -1)
            for words in (_NAME, _VALUE, _UNIT)
        )
        self._long = self._name >= 0 and self._value >= 0
        if self._long:
            for _, cells in self._rows_after(self.header_line):
                if len(cells) > self._name:
                    self._column_for(cells)
        else:
            self._take_units_row()

    def _score(self, cells: Cells, separator: str) -> tuple[int, ...]:
        words = [cell for cell in cells if re.search(r"[^\W\d]", cell)]
        roles = {match.role for cell in words if (match := recognise(cell))}
        roles |= {cell for cell in map(str.lower, words) if cell in (*self._named, *_NAME, *_VALUE)}
        mostly_words = 2 * len(words) >= sum(map(bool, cells))
        timed, whole = bool(roles & {TIME, DATE}), sum(not re.search("[,;\t|]", w) for w in words)
        if separator == " ":  # Split at spaces, a sentence can look like headings.
            return timed and len(roles) > 1, False, False, len(roles), 0
        return timed, True, mostly_words, len(roles), whole

    def _rows_after(self, line: int) -> Rows:
        for row in split(self.content, self.separator):
            if row[0] > line and (row[1][0][:1].isdigit() or not self._is_a_remark(row[1])):
                yield row

    def _is_a_remark(self, cells: Cells) -> bool:
        # In a first column of notes, a remark may have readings beside it.
        remark = cells[0].startswith(("# ", "//")) and not (self._first and any(cells[1:]))
        return remark or bool(_SUMMARY.fullmatch(cells[0]))

    def _has_a_nameless_first_column(self) -> bool:
        """One with not even an empty heading shows as long rows, with no time first."""
        rows = [cells for _, cells in islice(self._rows_after(self.header_line), TITLE_LINES)]
        width = len(self._header)
        if not (rows and _is_a_time(self._header[0])) or any(len(cells) < 2 for cells in rows):
            return False
        if all(len(cells) > width for cells in rows) and _are_numbered(rows):
            return True
        too_long = [cells for cells in rows if any(cells[width:])]
        no_times = not any(re.match(r"[\d.]", cells[0]) for cells in rows)
        return bool(too_long and no_times and re.match(r"\d", too_long[0][1]))

    def _take_units_row(self) -> None:
        line, cells = next(self._rows_after(self.header_line), (0, []))
        numbers = sum(bool(re.match(r"[-+.]?\d", cell)) for cell in cells[self._first :])
        time = next(
            (i for i, heading in enumerate(self._header) if _is_a_time(heading)), self._first
        )
        has_a_time = re.search(r"\d", "".join(cells[time : time + 1]))
        if sum(map(bool, cells)) > 1 and not has_a_time and 4 * numbers < len(cells):
            self.units[:] = (cells + self.units)[: len(self.headings)]
            self._skip_to = line

    def _column_for(self, cells: Cells) -> int:
        unit = cells[self._unit] if 0 <= self._unit < len(cells) else ""
        return self.column_of(cells[self._name], unit)

    def rows(self, wanted: Collection[int] | None = None) -> Rows:
        """A row also has any more cells that the file has."""
        width, order, first = len(self.headings), None, self._header[self._first]
        for line, cells in self._rows_after(self._skip_to):
            if first in cells[: self._first + 1]:
                # Some loggers write the headings again when their sensors change.
                cells = [""] * (self._first - cells.index(first)) + cells
                order = [cells.index(h) if h in cells else len(cells) for h in self._header]
                order = None if cells == self._header else order
                continue
            if order:
                cells = [cells[i] if i < len(cells) else "" for i in order]
            if self._long and len(cells) > max(self._name, self._value):
                column, value = self._column_for(cells), cells[self._value]
                cells = (cells[: len(self._header)] + [""] * width)[:width]
                cells[column] = value
            yield line, cells if len(cells) >= width else cells + [""] * (width - len(cells))
