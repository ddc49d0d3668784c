"""A second temperature, of oil or gearbox, that asks for full speed."""

from radfan.core import demand, reasons
from radfan.core.demand import Demand
from radfan.core.readings import Readings
from radfan.strategies.base import Stages


class Oil(Demand):
    def __init__(self, spec: dict, full_level: int) -> None:
        super().__init__(demand.OIL)
        self._full_level = full_level
        self._hot = Stages(spec["oil_dc"])

    def update(self, readings: Readings, elapsed_ms: int) -> None:
        failed = readings.oil_dc.failed
        self.level = self._full_level if self._hot.update(readings.oil_dc.value) or failed else 0
        self.kind = demand.GUESS if failed else demand.OIL
        self.reason = reasons.OIL_SENSOR_FAILED if failed else reasons.OIL
