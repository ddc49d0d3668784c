"""Notices an engine that is running although the ignition input reads off, or keeps dropping."""

from micropython import const

from radfan.core.readings import Readings
from radfan.core.timing import NOT_HELD, held
from radfan.supervisor.chatter import Chatter

_LOOSE_AFTER_DROPS = const(3)


class BrokenIgnition:
    def __init__(self, spec: dict, was_broken: bool) -> None:
        self._charging_above_mv: int = spec["charging_above_mv"]
        self._charging_below_mv: int = spec["charging_below_mv"]
        self._delay_ms: int = spec["delay_ms"]
        self._chatter = Chatter(_LOOSE_AFTER_DROPS, was_broken)  # So a reset brings no new delay.
        self._running_ms = NOT_HELD
        self.broken = self.suspect = was_broken

    def update(self, readings: Readings, elapsed_ms: int) -> bool:
        if readings.ignition:
            if self._chatter.count:
                self._chatter.update(False, elapsed_ms)
                self._running_ms = NOT_HELD
                self.broken = self.suspect = False
            return False
        if not readings.settled:
            return self.broken  # No battery reading yet: a reset must not restart the delay.
        running = bool(readings.engine_running)
        battery_mv = readings.battery_mv.value
        if battery_mv is not None and not running:
            # The fans pull the voltage down, and that must not stop them.
            running = (
                battery_mv >= self._charging_below_mv
                if self.broken
                else battery_mv > self._charging_above_mv
            )
        self.suspect = running
        loose = self._chatter.update(running, elapsed_ms)
        self._running_ms = held(self._running_ms, running, elapsed_ms)
        self.broken = running and (loose or self._running_ms >= self._delay_ms)
        return self.broken
