"""Remembers, across the reset that follows, that the firmware hung or crashed, and how often."""

from micropython import const

from radfan.core.faults import Faults
from radfan.hal import chip
from radfan.storage import backup

_FAULTED = const(1)
_PROVEN = const(2)  # This boot has lasted long enough to be of use.
_UNLOGGED = const(4)
_INTERRUPTED = const(8)  # On purpose, so the watchdog's reset is no fault.
_SERVICE = const(16)
_SCORE_SHIFT = const(5)

# From reset until the clock starts. An estimate: it has not been measured on a board.
_BOOT_MS = const(300)
_PROVEN_AFTER_ROUNDS = const(30)
_COOLS_IN_ROUNDS = const(25)  # Fans that only twitch between two failures cool nothing.
# Two failures in a row straight after boot, or eight that come faster than they are forgiven.
_EARLY_CRASH_SCORE = const(4)
_EARLY_HANG_SCORE = const(7)  # It costs 4 s of cooling, so after any other failure it is enough.
_MINIMAL_MODE_SCORE = const(8)
# A hang in the first second, before the fans can be on, gets no second try.
_STARTED_AFTER_ROUNDS = const(10)
_FORGIVE_EVERY_MS = const(60_000)


class Health:
    def __init__(self) -> None:
        hung = chip.port.watchdog_expired()
        self.memory = backup.Backup()
        self.faults = Faults()
        self.fault = self.faults.add("P0606")
        self.downtime_ms = _BOOT_MS + (chip.WATCHDOG_MS if hung else 0)
        saved = self.memory.get(backup.HEALTH)
        self.fault.active = bool(saved & _FAULTED)
        self._proven = bool(saved & _PROVEN)
        self._unlogged = bool(saved & _UNLOGGED)
        self._score = saved >> _SCORE_SHIFT
        self._key_on = True
        self._up_ms = self._rounds = self._cooling_rounds = 0
        self.service = bool(saved & _SERVICE)
        self.interrupted = hung and bool(saved & _INTERRUPTED)  # Within the last minute.
        if hung and not self.interrupted:
            starting = self.memory.get(backup.STARTING)
            self.note_failure(_MINIMAL_MODE_SCORE if starting else _EARLY_HANG_SCORE)
        self.restarted_by = "reset"
        if self._unlogged:
            self.restarted_by = "hang" if hung else "crash"
        # A fault that has come through a requested reset is no new occurrence.
        self.fault.counted = self.fault.active and not self._unlogged
        self.was_paused = bool(self.memory.get(backup.SERVICE))
        self.memory.put(backup.SERVICE, 0)
        self.memory.put(backup.STARTING, 0)
        self._proven = self._unlogged = False
        self._save()

    @property
    def needs_minimal_mode(self) -> bool:
        return self._score >= _MINIMAL_MODE_SCORE

    def _save(self, flags: int = 0) -> None:
        flags |= self.fault.active * _FAULTED | self._proven * _PROVEN | self._unlogged * _UNLOGGED
        self.memory.put(backup.HEALTH, self._score << _SCORE_SHIFT | flags)

    def note_failure(self, if_early: int = _EARLY_CRASH_SCORE) -> None:
        self.fault.active = self._unlogged = True
        self._score = min(self._score + (1 if self._proven else if_early), 31)
        self._save()

    def note_starting(self) -> None:
        self.memory.put(backup.STARTING, 1)

    def forget_interrupt(self) -> None:
        self.interrupted = False

    def note_interrupt(self) -> None:
        self._save(_INTERRUPTED)

    def ask_for_service(self) -> None:
        self._save(_SERVICE)

    def forgive(self, for_good: bool = True) -> None:
        """Otherwise only for one more try."""
        self._score = 0 if for_good else _MINIMAL_MODE_SCORE - 1
        self.fault.active = not for_good
        self._save()

    def note_running(self, key_on: bool, cooling: bool, elapsed_ms: int) -> None:
        """Ten times a second."""
        if key_on != self._key_on:
            self._key_on = key_on
            if key_on:  # A new key cycle ends the fault.
                self.fault.active = False
                self._save()
        if not self._proven:
            self._prove(cooling)
        elif self._score or self.interrupted:
            self._up_ms += elapsed_ms
            if self._up_ms >= _FORGIVE_EVERY_MS:
                self._up_ms = 0
                self._score = max(self._score - 1, 0)
                self.interrupted = False
                self._save()

    def _prove(self, cooling: bool) -> None:
        """It counts rounds, not time, because the time spent loading proves nothing."""
        self._rounds += 1
        self._cooling_rounds = self._cooling_rounds + 1 if cooling else 0
        if self._rounds == _STARTED_AFTER_ROUNDS:
            self.memory.put(backup.STARTING, 0)
        if self._rounds >= _PROVEN_AFTER_ROUNDS and not 0 < self._cooling_rounds < _COOLS_IN_ROUNDS:
            self._proven = True
            self._save()
