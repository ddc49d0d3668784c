"""Where a measured reading comes from."""

from radfan.core.readings import WAITING


class Source:
    """It gives raw numbers and their meaning, and judges nothing: `Sensor` does that."""

    # Why `read` last gave None: WAITING, ASLEEP or LOST.
    silence = WAITING
    noise_raw = 1  # Two samples that differ by less than this are of the same value.

    def read(self, elapsed_ms: int) -> int | None:
        """The raw number now, or None if there is none. Called ten times a second."""
        raise NotImplementedError

    def peek(self) -> int:
        """For a fan tester: its value at this instant, or for pulses how many there have been."""
        raise NotImplementedError

    def convert(self, raw: int) -> int:
        """The reading for a raw number that is within the sensor's limits."""
        return raw
