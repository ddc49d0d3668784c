"""One variable-speed fan: speed follows curves of coolant temperature and refrigerant pressure."""

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy, along


class JlrPwm(Strategy):
    def __init__(self, spec: dict) -> None:
        super().__init__(spec)
        self._coolant = Stages(spec["coolant_dc"])
        self._coolant_curve: list[list[int]] = spec["coolant_curve"]
        self._pressure_curve: list[list[int]] = spec["pressure_curve"]
        self._ac_base_level = self._pressure_curve[0][1]
        # With no A/C input: the pressures at which the fan starts and stops.
        self._pressure_alone = Stages([spec["pressure_alone"]] if "pressure_alone" in spec else [])
        self._always_watched = "pressure_alone" in spec

    def update(self, readings: Readings) -> None:
        coolant_dc = readings.coolant_dc.value
        if self._coolant.update(coolant_dc) and coolant_dc is not None:
            self.cooling_level = along(self._coolant_curve, coolant_dc)
        else:
            self.cooling_level = 0

        pressure = readings.ac_pressure_kpa
        high_alone = self._always_watched and self._pressure_alone.update(pressure.value)
        if pressure.failed and (readings.ac or self._always_watched):
            self.ac_level = self.full_level
            self.ac_reason = reasons.PRESSURE_SENSOR_FAILED
        elif readings.ac or high_alone:
            level = self._ac_base_level
            if pressure.value is not None:
                level = along(self._pressure_curve, pressure.value)
            self.ac_level = level
            high = high_alone or level > self._ac_base_level
            self.ac_reason = reasons.AC_PRESSURE if high else reasons.AC
        else:
            self.ac_level = 0
            self.ac_reason = reasons.NO_DEMAND
