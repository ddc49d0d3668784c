"""Remembers, across the reset that follows, that the firmware hung or crashed."""

from radfan import backup
from radfan.faults import Faults
from radfan.hal import chip

_FAULTED = 1

# From reset to the first pass. An estimate: it has not been measured on a board.
_BOOT_MS = 300


class Health:
    def __init__(self) -> None:
        hung = chip.port.watchdog_expired()
        self.memory = backup.Backup()
        self.faults = Faults()
        self._fault = self.faults.add("P0606")
        self._ignition = True
        self.downtime_ms = _BOOT_MS + (chip.WATCHDOG_MS if hung else 0)
        self._set(hung or self.memory.get(backup.BOOT) == _FAULTED)

    def _set(self, faulted: bool) -> None:
        self._fault.active = faulted
        self.memory.put(backup.BOOT, _FAULTED if faulted else 0)

    def note_crash(self) -> None:
        self._set(True)

    def note_ignition(self, ignition: bool) -> None:
        """A new key cycle ends the fault."""
        if ignition and not self._ignition:
            self._set(False)
        self._ignition = ignition
