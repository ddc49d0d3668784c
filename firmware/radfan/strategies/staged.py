"""Stages of speed, from coolant temperature and refrigerant pressure, as on GM's two fans."""

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy


class Staged(Strategy):
    def __init__(self, spec: dict) -> None:
        super().__init__(spec)
        self._coolant = Stages(spec["coolant_dc"])
        self._ac_base_level: int = spec["ac_base_level"]
        self._pressure = Stages(spec["pressure_kpa"])  # The stages above that.
        self._pressure_alone = bool(spec.get("pressure_alone") and spec["pressure_kpa"])

    def update(self, readings: Readings) -> None:
        self.cooling_level = self._coolant.update(readings.coolant_dc.value)

        pressure = readings.ac_pressure_kpa
        watched = readings.ac or self._pressure_alone
        request_level = self._ac_base_level if readings.ac else 0
        stages = self._pressure.update(pressure.value if watched else None)
        if watched and pressure.failed:
            self.ac_level = self.full_level
            self.ac_reason = reasons.PRESSURE_SENSOR_FAILED
        elif stages and request_level < self.full_level:
            self.ac_level = min(self._ac_base_level + stages, self.full_level)
            self.ac_reason = reasons.AC_PRESSURE
        else:
            self.ac_level = request_level
            self.ac_reason = reasons.AC if request_level else reasons.NO_DEMAND
