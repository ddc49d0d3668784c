"""A few small numbers that survive a reset but not a power cut."""

from radfan.hal.chip import port

HEALTH = 0
SENSORS = 1
SUPERVISOR = 2
TIMER = 3
PARKED = 4
# Where each of those lives: its word, its lowest bit, and its mask.
_FIELDS = ((0, 0, 0x3FF), (0, 10, 0xFF), (0, 18, 0x3F), (1, 0, 0xFFFFFF), (2, 0, 0xFFFFFF))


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
        self._values = [self._words[index] >> shift & mask for index, shift, mask in _FIELDS]

    def get(self, field: int) -> int:
        """0 if there has been a power cut since it was put."""
        return self._values[field]

    def put(self, field: int, value: int) -> None:
        if value != self._values[field]:
            self._values[field] = value
            index, shift, mask = _FIELDS[field]
            word = self._words[index] = self._words[index] & ~(mask << shift) | value << shift
            port.store_backup(index, _seal(word))
