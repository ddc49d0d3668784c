"""Turns the wrapping tick counter into elapsed time."""

from time import sleep_ms, ticks_diff, ticks_ms


class Clock:
    def __init__(self) -> None:
        self._lap_start = ticks_ms()

    def lap_ms(self) -> int:
        """End the current lap, start the next, and return the length of the one that ended."""
        now = ticks_ms()
        elapsed_ms = ticks_diff(now, self._lap_start)
        self._lap_start = now
        return elapsed_ms

    def so_far_ms(self) -> int:
        return ticks_diff(ticks_ms(), self._lap_start)

    def finish_lap(self, length_ms: int) -> None:
        """Sleep until the lap is this long. A late lap is not made up: debouncing needs the gap."""
        left_ms = length_ms - self.so_far_ms()
        sleep_ms(left_ms if left_ms > 0 else 0)
