"""VCDS: headings over three lines, and a time for each group of readings."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise, zip_longest

from radfan_tools.logs.content import Content
from radfan_tools.logs.layouts.base import Cells, Layout, Rows, split, top

_TIME, _STAMP = ("time", "zeit"), ("stamp", "marke", "stempel")
_CODES = re.compile(r"(?i)\(?\b(Loc\.|[A-Z]{3}\d{5}|[GF] ?\d{1,3})(\b|\s)\)?")  # Such as G62.
_SECONDS = re.compile(r"\d+([.,]\d*)?")
_Groups = dict[int, list[tuple[int, int]]]  # By time's place: each reading's place, and column.


def _time_places(above: Cells, cells: Cells) -> list[int]:
    pairs = enumerate(zip(above, cells, strict=False))
    return [i for i, (a, b) in pairs if a.lower() in _TIME and b.lower() in _STAMP]


class Vcds(Layout):
    @classmethod
    def find(cls, content: Content) -> "Vcds | None":
        for separator in ",;\t|":
            for (_, above), (line, cells) in pairwise(top(content, separator)):
                if _time_places(above, cells):
                    return cls(content, separator, line)
        return None

    def __init__(self, content: Content, separator: str, header_line: int) -> None:
        super().__init__(content)
        self.separator, self.header_line = separator, header_line
        self.column_of("Time", "s")
        for _ in self._readings():  # A later session in the file may have other channels.
            pass

    def _groups(self, places: list[int], names: Cells, units: Cells) -> _Groups:
        groups: _Groups = {place: [] for place in places}
        copies: Counter[tuple[str, str]] = Counter()
        for i, (name, unit) in enumerate(zip_longest(names, units, fillvalue="")):
            name = " ".join(_CODES.sub(" ", name).split())
            if name and i > places[0] and i not in places:
                column = self.column_of(name, unit, copies[name, unit])
                groups[max(place for place in places if place < i)].append((i, column))
                copies[name, unit] += 1
        return groups

    def _readings(self) -> Iterator[tuple[int, Cells, _Groups]]:
        groups: _Groups = {}
        earlier: Cells = []
        above: Cells = []
        rows = split(self.content, self.separator)
        for line, cells in rows:
            if not (places := _time_places(above, cells)):
                if not re.search(r"[^\W\d]", cells[0]):
                    yield line, cells, groups
            elif above[0] and not cells[0]:  # Advanced measuring values: names, and then units.
                groups = self._groups(places, cells, next(rows, (0, []))[1])
            else:  # Measuring blocks: a name may take two lines.
                names = [f"{a} {b}" for a, b in zip_longest(earlier, above, fillvalue="")]
                groups = self._groups(places, names, cells)
            earlier, above = above, cells

    def rows(self, wanted: Collection[int] | None = None) -> Rows:
        for line, cells, groups in self._readings():
            timed = [i for i in groups if i < len(cells) and _SECONDS.fullmatch(cells[i])]
            for place in sorted(timed, key=lambda i: float(cells[i].replace(",", "."))):
                row = [cells[place].replace(",", ".")] + [""] * (len(self.headings) - 1)
                for i, column in groups[place]:
                    row[column] = cells[i] if i < len(cells) else ""
                if any(row[1:]):
                    yield line, row
