"""Keeps the fans still while the key is off and someone may be working beside them."""

from radfan.core.readings import Readings
from radfan.strategies.extras.base import Extra

OPEN = "bonnet open"


class Bonnet(Extra):
    def adjust(self, readings: Readings) -> None:
        if readings.bonnet_open and not (readings.ignition or readings.engine_running):
            self.blocked_reason = OPEN
