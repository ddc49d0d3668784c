"""A switch that asks for full speed: on the dashboard, or a trinary switch's fan contact."""

from radfan.core.faults import Faults
from radfan.core.readings import Readings
from radfan.strategies.base import Strategy
from radfan.strategies.extras.base import Extra


class FullSpeedSwitch(Extra):
    def __init__(self, spec: dict, inner: Strategy, faults: Faults) -> None:
        super().__init__(spec, inner, faults)
        self._trinary: bool = spec["trinary"]
        self._reason: str = spec["reason"]

    def adjust(self, readings: Readings) -> None:
        if readings.ac_trinary if self._trinary else readings.fans_on:
            self.ac_level = self.full_level
            self.ac_reason = self._reason
