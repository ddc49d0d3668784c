"""Remembers, across the reset that follows, that the firmware hung or crashed, and how often."""

from micropython import const

from radfan.core.faults import Faults
from radfan.core.timing import MOST_UNCOOLED_MS
from radfan.hal import chip
from radfan.storage import backup

# In backup.HEALTH.
_FAULTED = const(1)
_CRASHED = const(4)
_INTERRUPTED = const(8)  # On purpose, so the watchdog's reset is no fault.
_SERVICE = const(16)
_FAILURES_SHIFT = const(5)

_LOADING_MS = const(400)  # An estimate, since a boot that fails cannot time itself.
_MOST_FAILURES = const(3)
_HOPELESS_FAILURES = const(8)  # Minimal mode has then failed five times too.
_FORGIVE_EVERY_MS = const(60_000)
_NEW_DRIVE_AFTER_MS = const(10_000)


class Health:
    def __init__(self) -> None:
        hung = chip.port.watchdog_expired()
        memory = self.memory = backup.Backup()
        self.faults = Faults()
        self.fault = self.faults.add("P0606")
        self.errors: list[Exception] = []  # Of the parts that have been dropped.
        self.downtime_ms = chip.port.RESTART_MS + (chip.WATCHDOG_MS if hung else 0)
        saved = memory.get(backup.HEALTH)
        self.service = bool(saved & _SERVICE)
        self.was_paused = bool(memory.get(backup.SERVICE))
        memory.put(backup.SERVICE, 0)
        # The guard is charged here, so that a boot which never gets as far still counts.
        uncooled_ms = memory.get(backup.UNCOOLED) * backup.TIMER_STEP_MS
        uncooled_ms += self.downtime_ms + _LOADING_MS
        memory.put_uncooled(uncooled_ms)

        hung = hung and not saved & _INTERRUPTED
        failed = hung or saved & _CRASHED != 0
        self.restarted_by = "hang" if hung else "crash" if failed else "reset"
        self.fault.active = failed or saved & _FAULTED != 0
        self.fault.counted = self.fault.active and not failed
        self._failures = min((saved >> _FAILURES_SHIFT) + failed, _HOPELESS_FAILURES)
        if failed and uncooled_ms >= MOST_UNCOOLED_MS:
            self._failures = max(self._failures, _MOST_FAILURES)  # No time for another try.
        self.needs_minimal_mode = self._failures >= _MOST_FAILURES
        self.hopeless = self._failures == _HOPELESS_FAILURES
        self.booted_on_trial = False
        self._up_ms = self._unused_ms = 0
        self._save()

    def _save(self, flags: int = 0) -> None:
        flags |= _FAULTED if self.fault.active else 0
        self.memory.put(backup.HEALTH, self._failures << _FAILURES_SHIFT | flags)

    def note_crash(self) -> None:
        self.fault.active = True
        self._save(_CRASHED)

    def note_drop(self, error: Exception) -> None:
        self.errors.append(error)
        self.fault.active = True
        self._save()

    def note_interrupt(self) -> None:
        self._save(_INTERRUPTED)

    def ask_for_service(self) -> None:
        self._save(_SERVICE)

    def forgive(self, failures: int = 0) -> None:
        self._failures = min(self._failures, failures)
        self.fault.active = False
        self._save()

    def is_whole(self) -> bool:
        return not (self.needs_minimal_mode or self.errors)

    def note_running(self, in_use: bool, elapsed_ms: int) -> bool:
        """Ten times a second: time forgives failures, and a key cycle ends the fault.

        True at a new drive, which is the safest time to try all the firmware again.
        """
        whole = self.is_whole()
        retries = False
        if not in_use:
            self._unused_ms = min(self._unused_ms + elapsed_ms, _NEW_DRIVE_AFTER_MS)
        elif self._unused_ms:
            retries = not whole and self._unused_ms == _NEW_DRIVE_AFTER_MS
            self._unused_ms = 0
            if whole or retries:
                self.forgive(_MOST_FAILURES - 1)
        if self._failures > (0 if whole else _MOST_FAILURES):
            self._up_ms += elapsed_ms
            if self._up_ms >= _FORGIVE_EVERY_MS:
                self._up_ms = 0
                self._failures -= 1
                self._save()
        return retries
