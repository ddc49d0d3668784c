"""Says whether the A/C compressor may run."""

from radfan.core.timing import NOT_HELD, held
from radfan.runtime.controller import Controller
from radfan.strategies.pressure_window import PressureWindow


class CompressorPermit:
    def __init__(self, spec: dict, controller: Controller) -> None:
        self._output = controller.outputs[spec["output"]]
        self._readings = controller.readings
        self._supervisor = controller.supervisor
        self._window = PressureWindow(spec)
        self._delay_ms: int = spec["delay_ms"]
        self._safe_ms = NOT_HELD

    def sample(self, elapsed_ms: int) -> None:
        readings, supervisor = self._readings, self._supervisor
        pressure = readings.ac_pressure_kpa
        unsafe = (
            self._window.is_outside(pressure.value)
            or pressure.failed
            or supervisor.overheat.active
            or supervisor.starter.cranking
            or supervisor.ac_dropped
            or readings.engine_running is False
        )
        self._safe_ms = held(self._safe_ms, readings.ignition and not unsafe, elapsed_ms)
        self._output.drive(self._safe_ms >= self._delay_ms, elapsed_ms)
