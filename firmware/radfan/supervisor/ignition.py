"""Notices an engine that is running although the ignition input reads off."""

from radfan.inputs.readings import Readings
from radfan.timing import FOREVER_MS, NOT_HELD, held


class BrokenIgnition:
    def __init__(self, spec: dict, was_broken: bool) -> None:
        self._charging_above_mv: int = spec["charging_above_mv"]
        self._charging_below_mv: int = spec["charging_below_mv"]
        self._delay_ms: int = spec["delay_ms"]
        self._running_ms = FOREVER_MS if was_broken else NOT_HELD
        self.broken = was_broken

    def update(self, readings: Readings, elapsed_ms: int) -> bool:
        if not readings.settled:
            return self.broken  # No battery reading yet: a reset must not restart the delay.
        running = False
        if not readings.ignition:
            battery_mv = readings.battery_mv.value
            if readings.engine_running:
                running = True
            elif battery_mv is not None:
                # The fans pull the voltage down, and that must not stop them.
                running = (
                    battery_mv >= self._charging_below_mv
                    if self.broken
                    else battery_mv > self._charging_above_mv
                )
        self._running_ms = held(self._running_ms, running, elapsed_ms)
        self.broken = self._running_ms >= self._delay_ms
        return self.broken
