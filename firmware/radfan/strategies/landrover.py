"""Land Rover V8: one relay, closed by hot coolant or by the A/C with its blower on."""

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy


class LandRover(Strategy):
    def __init__(self, spec: dict) -> None:
        super().__init__(spec)
        self._coolant = Stages(spec["coolant_dc"])

    def update(self, readings: Readings) -> None:
        self.cooling_level = self._coolant.update(readings.coolant_dc.value)
        self.cooling_reason = reasons.COOLANT
        if readings.coolant_switch and not self.cooling_level:
            self.cooling_level = 1
            self.cooling_reason = reasons.COOLANT_SWITCH

        if readings.ac and readings.blower:
            self.ac_level = 1
            self.ac_reason = reasons.AC
        else:
            self.ac_level = 0
            self.ac_reason = reasons.NO_DEMAND
