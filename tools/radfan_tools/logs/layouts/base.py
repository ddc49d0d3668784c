"""What every layout gives, and the splitting of text that most of them need."""

import csv
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from itertools import islice

from radfan_tools.errors import UserError
from radfan_tools.logs.content import Content

TITLE_LINES = 100
Cells = list[str]
Rows = Iterator[tuple[int, Cells]]  # With the number of each one's line.


def split(content: Content, separator: str, quietly: bool = False) -> Rows:
    """Empty rows are left out."""
    reader = csv.reader(content.lines(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            cells = [*map(str.strip, cells)]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if not quietly:
            raise UserError(
                f"{content.path}, line {line}: {error}. Look for a quote that is never closed."
            ) from None


def top(content: Content, separator: str) -> Rows:
    return islice(split(content, separator, quietly=True), TITLE_LINES)


class Layout(ABC):
    separator = ","
    header_line = 1

    def __init__(self, content: Content) -> None:
        self.content = content
        self.headings: list[str] = []
        self.units: list[str] = []
        self._columns: dict[tuple[str, str, int], int] = {}

    def column_of(self, heading: str, unit: str, copy: int = 0) -> int:
        """For a file whose channels can change part-way. A new one is added."""
        if (heading, unit, copy) not in self._columns:
            self._columns[heading, unit, copy] = len(self.headings)
            self.headings.append(heading)
            self.units.append(unit)
        return self._columns[heading, unit, copy]

    @abstractmethod
    def rows(self, wanted: Collection[int] | None = None) -> Rows:
        """Each has a cell for every heading. Those that are not `wanted` may be left empty."""
