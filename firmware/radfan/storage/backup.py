"""A few small numbers that survive a reset but not a power cut.

Both slots share these words across an update, so no field may move or change its meaning.
"""

from radfan.core.timing import FOREVER_MS
from radfan.hal.chip import port

Field = tuple  # Its word, its lowest bit, and its mask.

HEALTH = (0, 0, 0x3FF)
SENSORS = (0, 10, 0xFF)  # A bit for each sensor at which a very cold reading would be a failure.
JUDGEMENT = (0, 18, 0x3F)
BATTERY_FLAT = (0, 21, 1)  # One of those.
TIMER = (1, 0, 0xFFFFFF)  # After-run, or a fan module's thermal stops.
_TIME_LEFT = (1, 8, 0xFFFF)  # Of after-run. A module in a stop allows no pause or override.
PARKED = (2, 0, 0xFFFFFF)
OWNER = (3, 0, 0x3FF)  # Which configuration set TIMER. 0 after a power cut.
STARTING = (3, 10, 1)
SERVICE = (3, 11, 1)
WINDOW = (3, 12, 0x1F)
GUESS = (3, 17, 0x7F)

TIMER_STEP_MS = 100
WINDOW_STEP_MS = 4000
GUESS_STEP_MS = 8000
_COUNTDOWNS = ((_TIME_LEFT, TIMER_STEP_MS), (WINDOW, WINDOW_STEP_MS), (GUESS, GUESS_STEP_MS))


def _seal(value: int) -> int:
    # Each word carries its own check, so a reset between two writes cannot spoil both.
    # The check is never 0, which is what a word holds at power-on.
    return value << 6 | value % 61 + 1


class Backup:
    """A word has 24 bits, which with its check stays inside a small integer."""

    def __init__(self) -> None:
        self._words = [
            word >> 6 if word == _seal(word >> 6 & 0xFFFFFF) else 0 for word in port.load_backup()
        ]

    def get(self, field: Field) -> int:
        """0 if there has been a power cut since it was put."""
        index, shift, mask = field
        return self._words[index] >> shift & mask

    def put(self, field: Field, value: int) -> None:
        """The value must fit the field."""
        index, shift, mask = field
        old = self._words[index]
        word = old & ~(mask << shift) | value << shift
        if word != old:
            self._words[index] = word
            port.store_backup(index, _seal(word))

    def claim(self, owner: int) -> bool:
        """Run out a timer that another configuration has set. True after a power-on."""
        last_owner = self.get(OWNER)
        if last_owner != owner:
            self.put(_TIME_LEFT, 0)
            self.put(OWNER, owner)
        return last_owner == 0


class Countdowns:
    """Counts time off the remembered timers, while nothing else is keeping them up to date."""

    def __init__(self, memory: Backup) -> None:
        self._memory = memory
        self._starts = [(field, step_ms, memory.get(field)) for field, step_ms in _COUNTDOWNS]
        self._passed_ms = 0

    def pass_time(self, elapsed_ms: int) -> None:
        self._passed_ms = min(self._passed_ms + elapsed_ms, FOREVER_MS)
        for field, step_ms, steps in self._starts:
            self._memory.put(field, max(steps - self._passed_ms // step_ms, 0))
