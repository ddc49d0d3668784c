"""The fault memory's file."""

from micropython import const

from radfan.hal import flash
from radfan.storage import record

_FILE = const("radfan.log")
_KIND = const("radfan-log 1")


class FaultLog:
    """The file's content, which is read once. A missing or damaged file is an empty one."""

    def __init__(self) -> None:
        content = record.unpack(_KIND, flash.read(_FILE)) or {}
        self.faults: dict[str, dict] = content.get("faults", {})
        self.peak_coolant_dc: int | None = content.get("peak_coolant_dc")
        self.fan_s: dict[str, int] = content.get("fan_s", {})
        self.relay_cycles: dict[str, int] = content.get("relay_cycles", {})

    def count(self, code: str, readings: dict) -> None:
        """The readings of a code's first time are the ones that are kept."""
        self.faults.setdefault(code, {"count": 0, "readings": readings})["count"] += 1

    def totals(self) -> dict:
        return {
            "peak_coolant_dc": self.peak_coolant_dc,
            "fan_s": self.fan_s,
            "relay_cycles": self.relay_cycles,
        }

    def store(self) -> bool:
        """False if the flash cannot be written."""
        content = self.totals()
        content["faults"] = self.faults
        return flash.write(_FILE, record.pack(_KIND, content))

    def erase_faults(self) -> bool:
        """False, with nothing erased, if the flash cannot be written."""
        faults, self.faults = self.faults, {}
        if faults and not self.store():
            self.faults = faults
            return False
        return True
