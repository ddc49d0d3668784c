"""A few small numbers that survive a reset but not a power cut.

Both slots share these words across an update, so a field may move only under a new layout.
"""

from radfan.core.timing import FOREVER_MS, MOST_UNCOOLED_MS
from radfan.hal.chip import port

Field = tuple  # Its word, its lowest bit, and its mask.

HEALTH = (0, 0, 0x3FF)
TIMER = (1, 0, 0xFFFFFF)  # After-run, or a fan module's thermal stops.
_TIME_LEFT = (1, 8, 0xFFFF)  # Of after-run. A module in a stop allows no pause or override.
JUDGEMENT = (2, 0, 0x7FFFFF)  # The next, and COOLANT's low bit.
_DECIDED = (2, 0, 0x3FFFFF)  # The next five.
STATE = (2, 0, 7)
STATE_LASTED = (2, 3, 0x3FF)
STARTER_IGNORED = (2, 13, 1)
UNCOOLED = (2, 14, 0x3F)
HEAT = (2, 20, 3)
COOLANT = (2, 22, 3)
COOLANT_WAS_WARM = 1  # One of its values.
OWNER = (3, 0, 0x3FF)  # Which configuration set TIMER. 0 after a power cut.
SERVICE = (3, 11, 1)
# Older releases kept their judgement here. It is cleared, or a rollback would find it stale.
_FORMER = ((0, 10, 0x3FFF), (3, 10, 1), (3, 12, 0xFFF))

TIMER_STEP_MS = 100
STATE_STEP_MS = 1000
# By word. One that is laid out anew gets a new number, so that each release reads the other's as 0.
_LAYOUTS = (0, 0, 1, 0)


def _seal(value: int, index: int) -> int:
    # Each word carries its own check, so a reset between two writes cannot spoil both.
    # The check is never 0, which is what a word holds at power-on.
    return value << 6 | (value + _LAYOUTS[index]) % 61 + 1


class Backup:
    """A word has 24 bits, which with its check stays inside a small integer."""

    def __init__(self) -> None:
        self._words = [
            word >> 6 if word == _seal(word >> 6 & 0xFFFFFF, index) else 0
            for index, word in enumerate(port.load_backup())
        ]
        for field in _FORMER:
            self.put(field, 0)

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
            port.store_backup(index, _seal(word, index))

    def put_uncooled(self, uncooled_ms: int) -> None:
        self.put(UNCOOLED, -(-min(uncooled_ms, MOST_UNCOOLED_MS) // TIMER_STEP_MS))

    def put_judgement(
        self, state: int, lasted_ms: int, starter_ignored: bool, uncooled_ms: int, heat: int
    ) -> None:
        """Five fields at once. Times round up, so that a run of resets cannot hold them back."""
        lasted = -(-lasted_ms // STATE_STEP_MS) << STATE_LASTED[1]
        uncooled = -(-min(uncooled_ms, MOST_UNCOOLED_MS) // TIMER_STEP_MS) << UNCOOLED[1]
        flags = starter_ignored << STARTER_IGNORED[1] | heat << HEAT[1]
        self.put(_DECIDED, state | lasted | uncooled | flags)

    def forget_warmth(self) -> None:
        """After a time in which nothing has watched the coolant, so it may really have cooled."""
        if self.get(COOLANT) == COOLANT_WAS_WARM:
            self.put(COOLANT, 0)

    def claim(self, owner: int) -> bool:
        """Run out a timer that another configuration has set. True after a power-on."""
        last_owner = self.get(OWNER)
        if last_owner not in (0, owner):  # Release 0.1 names no owner, so its timer runs on.
            self.put(_TIME_LEFT, 0)
        self.put(OWNER, owner)
        return last_owner == 0


class Countdown:
    """Counts time off the remembered after-run, while nothing else is keeping it up to date."""

    def __init__(self, memory: Backup) -> None:
        self._memory = memory
        self._steps = memory.get(_TIME_LEFT)
        self._passed_ms = 0

    def pass_time(self, elapsed_ms: int) -> None:
        self._passed_ms = min(self._passed_ms + elapsed_ms, FOREVER_MS)
        self._memory.put(_TIME_LEFT, max(self._steps - self._passed_ms // TIMER_STEP_MS, 0))
