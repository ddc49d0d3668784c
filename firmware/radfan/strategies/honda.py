"""One of the Honda L4's two fans: on for hot coolant, or for A/C inside its pressure window."""

from radfan import reasons
from radfan.inputs.readings import Readings
from radfan.strategies.base import Stages, Strategy


class Honda(Strategy):
    def __init__(self, spec: dict) -> None:
        super().__init__(spec)
        self._coolant = Stages(spec["coolant_dc"])
        self._low_cut_kpa, self._low_return_kpa = spec["low_pressure_kpa"]
        self._high_cut_kpa, self._high_return_kpa = spec["high_pressure_kpa"]
        self._needs_engine: bool = spec["needs_engine"]
        self._too_low = self._too_high = False

    def update(self, readings: Readings) -> None:
        self.cooling_level = self._coolant.update(readings.coolant_dc.value)

        pressure = readings.ac_pressure_kpa
        kpa = pressure.value
        if kpa is None:
            self._too_low = self._too_high = False
        else:
            self._too_low = (
                kpa <= self._low_return_kpa if self._too_low else kpa < self._low_cut_kpa
            )
            self._too_high = (
                kpa >= self._high_return_kpa if self._too_high else kpa > self._high_cut_kpa
            )
        if not readings.ac:
            self.ac_level = 0
            self.ac_reason = reasons.NO_DEMAND
        elif self._too_low or self._too_high:
            self.ac_level = 0
            self.ac_reason = reasons.AC_PRESSURE_CUT
        else:
            self.ac_level = 1
            self.ac_reason = reasons.PRESSURE_SENSOR_FAILED if pressure.failed else reasons.AC

        if self._needs_engine:
            if not readings.ignition:
                self.blocked_reason = reasons.IGNITION_OFF
            elif readings.engine_running is False:
                self.blocked_reason = reasons.ENGINE_STOPPED
            else:
                self.blocked_reason = None
