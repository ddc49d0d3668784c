"""The fault memory's file."""

from binascii import crc32

from micropython import const

from radfan.hal import flash
from radfan.storage import record

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

_FILE = const("radfan.log")
_KIND = const("radfan-log 1")


class FaultLog:
    """The file's content, which is read once. A missing or damaged file is an empty one."""

    def __init__(self) -> None:
        content = record.unpack(_KIND, flash.read(_FILE)) or {}
        self.faults: dict[str, list] = {}  # A count, its readings' names, and their values.
        self._names: tuple[str, ...] = ()
        for code, fault in content.get("faults", {}).items():
            self._add(code, fault["count"], fault["readings"])
        self.peak_coolant_dc: int | None = content.get("peak_coolant_dc")
        self.fan_s: dict[str, int] = content.get("fan_s", {})
        self.relay_cycles: dict[str, int] = content.get("relay_cycles", {})

    def _add(self, code: str, count: int, readings: dict) -> None:
        """Faults share their readings' names, which halves the heap that they take."""
        if tuple(readings) != self._names:
            self._names = tuple(readings)
        self.faults[code] = [count, self._names, tuple(readings.values())]

    def count(self, code: str, readings: dict) -> None:
        """The readings of a code's first time are the ones that are kept."""
        if code not in self.faults:
            self._add(code, 0, readings)
        self.faults[code][0] += 1

    def entries(self) -> "Iterator[tuple[str, dict]]":
        """As the file has them. A new fault may come between two."""
        for code, (count, names, values) in list(self.faults.items()):
            yield code, {"count": count, "readings": dict(zip(names, values))}

    def totals(self) -> dict:
        return {
            "peak_coolant_dc": self.peak_coolant_dc,
            "fan_s": self.fan_s,
            "relay_cycles": self.relay_cycles,
        }

    def store(self) -> bool:
        """False if the flash cannot be written."""
        crc = 0
        for piece in self._pieces(b""):
            crc = crc32(piece, crc)
        return flash.write_pieces(_FILE, self._pieces(record.header(_KIND, crc)))

    def _pieces(self, header: bytes) -> "Iterator[bytes]":
        """A fault at a time, since the heap may have no hole for them all."""
        yield header + record.as_json(self.totals())[:-1] + b',"faults":{'
        comma = b""
        for code, fault in self.entries():
            yield comma + record.as_json({code: fault})[1:-1]
            comma = b","
        yield b"}}"

    def erase_faults(self) -> bool:
        """False, with nothing erased, if the flash cannot be written."""
        faults, self.faults = self.faults, {}
        if faults and not self.store():
            self.faults = faults
            return False
        return True
