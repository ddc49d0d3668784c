"""One relay."""

from radfan.hal.pins import OutputPin
from radfan.outputs.base import Output


class Relay(Output):
    """With `safe_on`, its safe state is closed: it may be what holds the board's own supply."""

    def __init__(self, spec: dict) -> None:
        self._pin = OutputPin(spec)
        self.relays = (self._pin,)
        self._safe_level = int(spec.get("safe_on", 0))
        self._level = 0
        self.busy = self.on = False

    def drive(self, level: int, elapsed_ms: int) -> None:
        if level != self._level:
            self._level = level
            self.on = level > 0
            self._pin.set(self.on)

    def release(self) -> None:
        self._level = self._safe_level
        self.on = self._safe_level > 0
        self._pin.set(self.on)
