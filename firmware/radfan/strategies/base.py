"""What every strategy offers, and the two shapes of demand that they are made from."""

from radfan.core import reasons
from radfan.core.readings import Readings


class Strategy:
    """What one vehicle asks of one fan. A level is a relay stage, or thousandths; 0 is off.

    It does not look at the key: the supervisor decides which of its demands count.
    """

    def __init__(self, spec: dict) -> None:
        self.full_level: int = spec["full_level"]
        self.quiet_level: int = spec.get(
            "quiet_level", self.full_level
        )  # An ordinary demand's most.
        # The circuit feeds this fan only while the key is on and the engine runs.
        self.needs_engine: bool = spec.get("needs_engine", False)
        # A strategy reads its coolant's thresholds from these very lists, so they can be moved.
        self._bands_dc: list[list[int]] = spec.get("coolant_dc", ())
        self._curve_dc: list[list[int]] = spec.get("coolant_curve", ())
        self.shift_dc = 0
        self.cooling_level = 0
        self.cooling_reason = reasons.COOLANT
        self.ac_level = 0
        self.ac_reason = reasons.NO_DEMAND
        self.blocked_reason: str | None = None  # Set while the circuit forbids this fan to run.

    def update(self, readings: Readings) -> None:
        """Set the levels and their reasons. It must not allocate."""
        raise NotImplementedError

    def shift_coolant(self, shift_dc: int) -> None:
        """From where the configuration has its thresholds."""
        by_dc, self.shift_dc = shift_dc - self.shift_dc, shift_dc
        for band in self._bands_dc:
            band[0] += by_dc
            band[1] += by_dc
        for point in self._curve_dc:
            point[0] += by_dc


class Stages:
    """Rising thresholds, each as [on above, off below]."""

    def __init__(self, bands: list[list[int]]) -> None:
        self._bands = bands
        self._top_stage = len(bands)
        self._stage = 0

    def update(self, value: int | None) -> int:
        """The highest stage that is on. With no value, all are off."""
        stage = 0
        if value is not None:
            stage = self._stage
            bands = self._bands
            while stage < self._top_stage and value > bands[stage][0]:
                stage += 1
            while stage and value < bands[stage - 1][1]:
                stage -= 1
        self._stage = stage
        return stage


def along(points: list[list[int]], x: int) -> int:
    """Read a curve of [x, y] points joined by straight lines, and flat beyond its ends."""
    last_x, last_y = points[0]
    if x <= last_x:
        return last_y
    for next_x, next_y in points:
        if x < next_x:
            return last_y + (next_y - last_y) * (x - last_x) // (next_x - last_x)
        last_x, last_y = next_x, next_y
    return last_y
