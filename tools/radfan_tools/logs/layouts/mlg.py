"""TunerStudio's and MegaLogViewer's binary log, versions 1 and 2."""

import struct
from collections.abc import Collection
from itertools import count
from typing import NamedTuple

from radfan_tools.errors import UserError
from radfan_tools.logs.content import Content
from radfan_tools.logs.layouts.base import Layout, Rows
from radfan_tools.logs.names import TIME, recognise

_MARK = b"MLVLG\0"
# By version: the header, which ends with where the data is, a record's length and the fields'
# count; and the bytes of each field's description.
_VERSIONS = {1: (struct.Struct(">6sHIHIHH"), 55), 2: (struct.Struct(">6sHIIIHH"), 89)}
_FIELD = struct.Struct(">B34s10sBff")
_NUMBERS = dict(enumerate("BbHhIiqf"))
_BIT_FIELDS = {10: "B", 11: "H", 12: "I", 16: "B"}
_BLOCK = struct.Struct(">BBH")  # Its kind, a counter, and a time that wraps.
_ERASED = b"\xff" * _BLOCK.size  # A logger that loses its power can leave this at the end.
_TICK_S = 1e-5
_RECORD, _MARKER, _MARKER_BYTES = 0, 1, 50
_RECORDS_IN_A_STEP = 500


class _Field(NamedTuple):
    number: struct.Struct
    offset: int
    scale: float
    shift: float


def _text(padded: bytes) -> str:
    return padded.partition(b"\0")[0].decode("latin-1").strip()


class Mlg(Layout):
    @classmethod
    def find(cls, content: Content) -> "Mlg | None":
        return cls(content) if content.start.startswith(_MARK) else None

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        version = int.from_bytes(content.start[6:8])
        if version not in _VERSIONS:
            raise self._unreadable(f"it is version {version}, and radfan reads 1 and 2")
        header, field_bytes = _VERSIONS[version]
        self._fields: list[_Field] = []
        try:
            *_, self._data_at, self._record_bytes, fields = header.unpack_from(content.start)
            for number in range(fields):
                self._add_field(header.size + number * field_bytes)
        except (struct.error, KeyError):
            raise self._unreadable("its list of fields is damaged") from None
        if sum(field.number.size for field in self._fields) != self._record_bytes:
            raise self._unreadable("its fields do not fill its records")
        if not any((match := recognise(name)) and match.role == TIME for name in self.headings):
            self.column_of("Time", "s")

    def _unreadable(self, why: str) -> UserError:
        return UserError(
            f"{self.content.path} is an MLG log, but {why}. Open it in MegaLogViewer, and save it "
            "as .msl or CSV."
        )

    def _add_field(self, at: int) -> None:
        kind, name, unit, _, scale, shift = _FIELD.unpack_from(self.content.start, at)
        number = struct.Struct(">" + (_NUMBERS | _BIT_FIELDS)[kind])
        offset = self._fields[-1].offset + self._fields[-1].number.size if self._fields else 0
        self._fields.append(
            _Field(number, offset, *((scale, shift) if kind in _NUMBERS else (1, 0)))
        )
        self.column_of(_text(name), _text(unit), len(self._fields))

    def rows(self, wanted: Collection[int] | None = None) -> Rows:
        """A record stands for a line. One of zeros, or with the wrong sum, is passed over."""
        fields = [(i, f) for i, f in enumerate(self._fields) if wanted is None or i in wanted]
        ticks = 0
        with self.content.open() as file:
            file.seek(self._data_at)
            for line in count(1):
                if len(block := file.read(_BLOCK.size)) < _BLOCK.size or block == _ERASED:
                    return
                kind, _, tick = _BLOCK.unpack(block)
                if kind not in (_RECORD, _MARKER):
                    raise self._unreadable(f"it is damaged at record {line}")
                record = file.read(_MARKER_BYTES if kind else self._record_bytes)
                ticks += 0 if kind == _MARKER else tick - ticks & 0xFFFF
                if kind == _MARKER or file.read(1) != bytes([sum(record) & 255]) or not any(record):
                    continue
                if line % _RECORDS_IN_A_STEP == 0:
                    self.content.progress(file.tell() / self.content.size)
                row = [""] * len(self._fields) + [f"{ticks * _TICK_S:.5f}"]
                for i, (number, offset, scale, shift) in fields:
                    row[i] = f"{(number.unpack_from(record, offset)[0] + shift) * scale:.4f}"
                yield line, row[: len(self.headings)]
