"""Notices an engine that is running although the ignition input reads off, or keeps dropping."""

from micropython import const

from radfan.core.readings import Readings
from radfan.core.timing import NOT_HELD, Chatter, HeldOff, held

_LOOSE_AFTER_DROPS = const(3)
_OVERHEAT_WAITS_MS = const(9400)  # Whatever the setting, and however the wait is broken up.
_READING_LAG_MS = const(500)  # Of the coolant. The limit above leaves as much for the battery's.
_OVERHEAT_RUNS_MS = const(5000)  # However far the fans pull the voltage down.


class BrokenIgnition:
    def __init__(self, spec: dict, readings: Readings) -> None:
        self._readings = readings
        self._charging_above_mv: int = spec["charging_above_mv"]
        self._charging_below_mv: int = spec["charging_below_mv"]
        self._delay_ms: int = spec["delay_ms"]
        self._drops = Chatter(_LOOSE_AFTER_DROPS)
        self._hot_drops = Chatter(_LOOSE_AFTER_DROPS)
        self._held_off = HeldOff()
        self._key_was_on = self._was_overheated = False

    def recall(self, was_broken: bool) -> None:
        """A reset brings no new delay."""
        self.broken = self._was_running = was_broken
        self._watching = False
        self._drops.assume(was_broken)
        self._running_ms = self._broken_ms = NOT_HELD

    def update(self, key_on: bool, overheated: bool, elapsed_ms: int) -> None:
        dropped = self._key_was_on and not key_on
        self._key_was_on = key_on
        if overheated and not self._was_overheated:
            # One that began before a restart may have had its whole wait already.
            served_ms = _READING_LAG_MS if self._watching else _OVERHEAT_WAITS_MS - _READING_LAG_MS
            self._held_off.update(True, served_ms)
        self._was_overheated = overheated
        self._watching = not self._readings.coolant_dc.pending
        timing = self._drops.count or self._hot_drops.count or self._held_off.total_ms
        if key_on and not (self.broken or timing):
            return
        if not key_on and self._readings.battery_mv.pending and self.broken:
            return  # Just after a reset, there is no reading yet to go by.
        running = not key_on and (self.engine_shows() or self._still_runs(overheated))
        self._running_ms = held(self._running_ms, running, elapsed_ms)
        self._held_off.update(overheated and running and not self.broken, elapsed_ms)
        waited = (
            self._drops.update(running, elapsed_ms)
            or self.broken
            or self._running_ms >= self._delay_ms
            or self._held_off.total_ms >= _OVERHEAT_WAITS_MS
        )
        # On a hot engine a loose wire is enough: the engine need not show in any other way.
        hot = overheated or self._readings.coolant_switch
        loose = self._hot_drops.update(dropped and hot, elapsed_ms)
        self.broken = (running and waited) or (loose and not key_on)
        self._broken_ms = held(self._broken_ms, self.broken, elapsed_ms)
        self._was_running = running

    def engine_shows(self) -> bool:
        """With no allowance for a sag, so that a resting lithium battery does not count."""
        battery_mv = self._readings.battery_mv.value or 0
        return self._readings.engine_running is True or battery_mv > self._charging_above_mv

    def _still_runs(self, overheated: bool) -> bool:
        """The fans pull the voltage down, and that must not stop them."""
        battery_mv = self._readings.battery_mv.value or 0
        just_begun = overheated and self._broken_ms < _OVERHEAT_RUNS_MS
        charging = battery_mv >= self._charging_below_mv
        return self.broken and self._was_running and (charging or just_begun)
