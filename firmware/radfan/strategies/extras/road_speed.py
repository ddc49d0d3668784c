"""Leaves the cooling to ram air at speed, unless there is any sign that it is not enough."""

from radfan.core import reasons
from radfan.core.faults import Faults
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy
from radfan.strategies.extras.base import Extra

CUT = "road speed"


class RoadSpeed(Extra):
    def __init__(self, spec: dict, inner: Strategy, faults: Faults) -> None:
        super().__init__(spec, inner, faults)
        self._faults = faults.all
        self._fast = Stages(spec["speed_kmh"])
        self._hot = Stages(spec["coolant_dc"])

    def adjust(self, readings: Readings) -> None:
        coolant_dc = readings.coolant_dc.value
        hot = self._hot.update(coolant_dc)
        if not self._fast.update(readings.speed_kmh.value) or hot or readings.coolant_switch:
            return
        for fault in self._faults:
            if fault.active:
                return
        if self.ac_reason == reasons.AC or (self.cooling_level and not self.ac_level):
            self.ac_level = 0
            self.ac_reason = CUT
        self.cooling_level = 0
