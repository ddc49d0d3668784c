"""A second temperature, of oil or gearbox, that asks for full speed."""

from radfan.core.faults import Faults
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy
from radfan.strategies.extras.base import Extra

HOT = "oil hot"
SENSOR_FAILED = "oil sensor failed"


class Oil(Extra):
    def __init__(self, spec: dict, inner: Strategy, faults: Faults) -> None:
        super().__init__(spec, inner, faults)
        self._stages = Stages(spec["oil_dc"])

    def adjust(self, readings: Readings) -> None:
        if self._stages.update(readings.oil_dc.value):
            self.cooling_level = self.full_level
            self.cooling_reason = HOT
        elif readings.oil_dc.failed:
            # On the A/C's side, because it never ends by itself, so a parked car must drop it.
            self.ac_level = self.full_level
            self.ac_reason = SENSOR_FAILED
