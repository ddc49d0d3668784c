"""GM two-fan system: stages of speed, from coolant temperature and refrigerant pressure."""

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy


class Gm(Strategy):
    def __init__(self, spec: dict) -> None:
        super().__init__(spec)
        self._coolant = Stages(spec["coolant_dc"])
        self._ac_base_level: int = spec["ac_base_level"]
        self._pressure = Stages(spec["pressure_kpa"])  # The stages above that.

    def update(self, readings: Readings) -> None:
        self.cooling_level = self._coolant.update(readings.coolant_dc.value)

        pressure = readings.ac_pressure_kpa
        extra_stages = self._pressure.update(pressure.value if readings.ac else None)
        level = self._ac_base_level + extra_stages
        if not (readings.ac and (level or pressure.failed)):
            self.ac_level = 0
            self.ac_reason = reasons.NO_DEMAND
        elif pressure.failed:
            self.ac_level = self.full_level
            self.ac_reason = reasons.PRESSURE_SENSOR_FAILED
        else:
            self.ac_level = level
            self.ac_reason = reasons.AC_PRESSURE if extra_stages else reasons.AC
