"""Digital pins. Pulls are always passed, because the ports differ on what leaving one out means."""

from machine import Pin

_PULLS: dict = {"up": Pin.PULL_UP, "down": Pin.PULL_DOWN, "none": None}


def input_pin(spec: dict) -> Pin:
    return Pin(spec["pin"], Pin.IN, _PULLS[spec["pull"]])


class OutputPin:
    """An on/off output of either polarity. It starts off."""

    def __init__(self, spec: dict) -> None:
        self.name: str = spec["name"]
        self._closings = 0
        self._off_level: int = spec["active_low"]
        # With value=, the level is loaded before the driver turns on, so there is no pulse.
        self._pin = Pin(spec["pin"], Pin.OUT, _PULLS["none"], value=self._off_level)

    def set(self, on: bool) -> None:
        self._pin.value(on != self._off_level)
        self._closings = (self._closings + on) & 0xFFFFFF

    def take_closings(self) -> int:
        """How often it has been turned on since the last call."""
        closings, self._closings = self._closings, 0
        return closings
