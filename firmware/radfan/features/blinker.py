"""A board with no configuration blinks its own LED, if it has one."""

from radfan.core.job import Job
from radfan.features.kit import Kit
from radfan.hal.chip import port


class Blinker(Job):
    def __init__(self, spec: dict, kit: Kit) -> None:
        self._led = port.board_led()
        self._on = False

    def sample(self, elapsed_ms: int) -> None:
        self._on = not self._on
        if self._led:
            self._led.value(self._on)
