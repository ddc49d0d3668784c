"""A log as headings and rows, whatever its layout."""

from collections.abc import Collection
from pathlib import Path

from radfan_tools.logs.content import Content
from radfan_tools.logs.layouts.base import Cells, Layout, Rows
from radfan_tools.logs.layouts.haltech import Haltech
from radfan_tools.logs.layouts.headed import Headed
from radfan_tools.logs.layouts.mlg import Mlg
from radfan_tools.logs.layouts.vcds import Vcds

__all__ = ["LIMIT_MB", "Cells", "Table"]

LIMIT_MB = 1000


def _layout_of(content: Content, named: Collection[str]) -> Layout:
    if binary := Mlg.find(content):
        return binary
    content.require_text()
    return Haltech.find(content) or Vcds.find(content) or Headed(content, named)


class Table:
    def __init__(self, path: Path, named: Collection[str], content: Content | None = None) -> None:
        """`named` are headings that the user has asked for, in lower case."""
        self.path = path
        self._layout = layout = _layout_of(content or Content(path, LIMIT_MB), named)
        self.headings, self.units = layout.headings, layout.units
        self.separator, self.header_line = layout.separator, layout.header_line

    def rows(self, wanted: Collection[int] | None = None) -> Rows:
        """A row has a cell for each heading. Those that are not `wanted` may be left empty."""
        return self._layout.rows(wanted)
