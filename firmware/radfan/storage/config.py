"""The running slot's compiled configuration, and its copy of the last one that ran well."""

import sys
from binascii import crc32

from radfan.hal import flash
from radfan.storage import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_BEFORE_SOURCE = b'"source":"'
_PIECE_BYTES = 240


def _file_crc(path: str) -> int:
    crc = 0
    for piece in flash.pieces(path):
        crc = crc32(piece, crc)
    return crc


def _unpack(stored: bytes) -> dict | None:
    """What another release compiled names parts that this one may not have."""
    settings = record.unpack(record.CONFIG_KIND, stored)
    return settings if settings and settings.get("layout") == record.CONFIG_LAYOUT else None


class Config:
    """The constructor reads all that control needs, since a read would later hold it up."""

    def __init__(self) -> None:
        self.slot = sys.path[0]  # main.py puts it there.
        self._current = self.slot + "/" + record.CONFIG_FILE
        self._last_good = self.slot + "/radfan.good"
        stored = flash.read(self._current)
        settings = _unpack(stored)
        self._crc = crc32(stored)
        self.damaged = settings is None
        if self.damaged:
            stored = flash.read(self._last_good)
            settings = _unpack(stored)
        self._settings = settings
        self.console: dict = settings["console"] if settings else {}
        self._source_at = stored.rfind(_BEFORE_SOURCE) + len(_BEFORE_SOURCE)
        self._source_length = len(self.console.pop("source", ""))
        self.ignition_on_pin = bool(settings and "ignition" in settings["watched"])
        self._uncopied = not self.damaged and _file_crc(self._last_good) != self._crc
        named = flash.read(record.SLOT_FILE)
        # A new slot, which the next reset would roll back.
        self.on_trial = named.startswith(b"radfan_") and named != self.slot.encode()

    def take_settings(self) -> dict | None:
        """None if there is no configuration to trust. Only once, so that its tables are freed."""
        settings, self._settings = self._settings, None
        return settings

    def source(self) -> "Iterator[bytes] | None":
        """The user's file, packed. It is left in flash, since it can take 8 KB."""
        path = self._last_good if self.damaged else self._current
        end = self._source_at + self._source_length
        starts = range(self._source_at, end, _PIECE_BYTES)
        pieces = (flash.part(path, at, min(_PIECE_BYTES, end - at)) for at in starts)
        return pieces if self._source_length else None

    def approve(self) -> None:
        """This firmware and this configuration have run well. It may write to flash."""
        if self.on_trial:
            self.on_trial = not flash.write(record.SLOT_FILE, self.slot.encode())
        if self._uncopied:
            flash.write_pieces(self._last_good, self._as_it_booted())

    def _as_it_booted(self) -> "Iterator[bytes]":
        crc = 0
        for piece in flash.pieces(self._current):
            crc = crc32(piece, crc)
            yield piece
        if crc != self._crc:
            raise OSError  # So the copy is dropped.
