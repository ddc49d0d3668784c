"""One of the Honda L4's two fans: on for hot coolant, or for A/C inside its pressure window."""

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.strategies.base import Stages, Strategy
from radfan.strategies.pressure_window import PressureWindow


class Honda(Strategy):
    def __init__(self, spec: dict) -> None:
        super().__init__(spec)
        self._coolant = Stages(spec["coolant_dc"])
        self._is_outside_window = PressureWindow(spec).is_outside

    def update(self, readings: Readings) -> None:
        self.cooling_level = self._coolant.update(readings.coolant_dc.value)

        pressure = readings.ac_pressure_kpa
        cut = self._is_outside_window(pressure.value)
        if not readings.ac or pressure.pending:
            self.ac_level = 0
            self.ac_reason = reasons.NO_DEMAND
        elif cut:
            self.ac_level = 0
            self.ac_reason = reasons.AC_PRESSURE_CUT
        else:
            self.ac_level = 1
            self.ac_reason = reasons.PRESSURE_SENSOR_FAILED if pressure.failed else reasons.AC
