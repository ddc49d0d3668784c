"""Four small numbers that survive a reset but not a power cut."""

from radfan.hal.chip import port

BOOT = 0
TIMER = 1
SUPERVISOR = 2
SENSORS = 3


def _seal(value: int) -> int:
    # Each word carries its own check, so a reset between two writes cannot spoil both.
    # The check is never 0, which is what a word holds at power-on.
    return value << 6 | value % 61 + 1


class Backup:
    """Values have 24 bits, which with the check stays inside a small integer."""

    def __init__(self) -> None:
        self._values = [
            word >> 6 if word == _seal(word >> 6 & 0xFFFFFF) else None
            for word in port.load_backup()
        ]

    def get(self, index: int) -> int | None:
        """The value, or None if there has been a power cut since it was put."""
        return self._values[index]

    def put(self, index: int, value: int) -> None:
        if value != self._values[index]:
            self._values[index] = value
            port.store_backup(index, _seal(value))
