"""Haltech: a list of channels, and then rows of whole numbers with no headings."""

import re
from collections.abc import Collection, Iterator

from radfan_tools.errors import UserError
from radfan_tools.logs.content import Content
from radfan_tools.logs.layouts.base import Cells, Layout, Rows, split, top
from radfan_tools.schema.spellings import parse_number

# By a channel's type: its unit, and the scale and offset that give it.
_TYPES = {
    "temperature": ("°C", 0.1, -273.15),
    "speed": ("km/h", 0.1, 0),
    "batteryvoltage": ("V", 0.001, 0),
    "enginespeed": ("rpm", 1, 0),
    "percentage": ("%", 0.1, 0),
    "pressure": ("kPa", 0.1, -101.3),
}
_NO_READING_BELOW = -2_000_000_000
_ROW = re.compile(r"\d+:\d\d[\d:.,]*(?: ?[AaPp][Mm])?")
_Channels = list[tuple[int, str]]  # In the file's order: each one's column and type.


def _reading(cell: str, kind: str) -> str:
    """They are whole numbers, so a spreadsheet's mark before three digits is a thousands'."""
    if not (parsed := parse_number(re.sub(r"[.,](?=\d{3}\b)", "", cell), ".")):
        return cell
    _, scale, offset = _TYPES.get(kind, ("", 1, 0))
    unfitted = parsed[0] < _NO_READING_BELOW or (kind == "temperature" and parsed[0] <= 0)
    return "" if unfitted else f"{parsed[0] * scale + offset:.4f}"


class Haltech(Layout):
    @classmethod
    def find(cls, content: Content) -> "Haltech | None":
        if not any(cells[0].lower().startswith("%datalog%") for _, cells in top(content, ",")):
            return None
        starts = (re.match(r'"?\d+:\d\d.*?([,;\t|])"?-?\d+"?(\1|\s*$)', n) for n in content.lines())
        row = next(filter(None, starts), None)
        return cls(content, next((s for s in ";\t|" if row and s in row.string), ","))

    def __init__(self, content: Content, separator: str) -> None:
        super().__init__(content)
        self.separator = separator
        self.column_of("Time", "")
        for _ in self._readings():  # A later log in the file may have other channels.
            pass

    def _readings(self) -> Iterator[tuple[int, Cells, _Channels]]:
        listed: list[list[str]] = []
        channels: _Channels = []
        for line, cells in split(self.content, self.separator):
            if _ROW.fullmatch(cells[0]):
                if listed:
                    channels = [(self._column(*one), one[1]) for one in listed]
                    listed = []
                yield line, cells, channels
                continue
            key, _, value = (part.strip() for part in " ".join(cells).partition(":"))
            if key.lower() == "channel":
                listed.append([value, ""])
            elif key.lower() == "type" and listed:
                listed[-1][1] = value.lower()

    def _column(self, name: str, kind: str) -> int:
        return self.column_of(name, _TYPES[kind][0] if kind in _TYPES else "")

    def rows(self, wanted: Collection[int] | None = None) -> Rows:
        for line, (time, *cells), channels in self._readings():
            if any(cells[len(channels) :]):
                raise UserError(
                    f"{self.content.path}, line {line}: there are more readings than channels. "
                    "Export the log again."
                )
            row = [time] + [""] * (len(self.headings) - 1)
            for cell, (column, kind) in zip(cells, channels, strict=False):
                if wanted is None or column in wanted:
                    row[column] = _reading(cell, kind)
            yield line, row
