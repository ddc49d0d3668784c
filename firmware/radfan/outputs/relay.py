"""One relay."""

from radfan.hal.pins import OutputPin
from radfan.outputs.base import Output


class Relay(Output):
    def __init__(self, spec: dict) -> None:
        self._pin = OutputPin(spec)
        self.relays = (self._pin,)
        self._level = 0
        self.busy = False

    def drive(self, level: int, elapsed_ms: int) -> None:
        if level != self._level:
            self._level = level
            self._pin.set(level > 0)

    def release(self) -> None:
        self._level = 0
        self._pin.set(False)
