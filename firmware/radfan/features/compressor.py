"""Says whether the A/C compressor may run."""

from radfan.core.job import Job
from radfan.core.timing import NOT_HELD, held
from radfan.features.kit import Kit
from radfan.strategies.pressure_window import PressureWindow


class CompressorPermit(Job):
    def __init__(self, spec: dict, kit: Kit) -> None:
        self._output = kit.outputs[spec["output"]]
        self._pressure = kit.readings.ac_pressure_kpa
        self._car = kit.car
        self._window = PressureWindow(spec)
        self._delay_ms: int = spec["delay_ms"]
        self._safe_ms = NOT_HELD

    def drop(self) -> None:
        self._output.release()

    def sample(self, elapsed_ms: int) -> None:
        car, pressure = self._car, self._pressure
        unsafe = (
            self._window.is_outside(pressure.value)
            or pressure.failed
            or pressure.pending
            or car.overheating
            or car.cranking
            or car.sparing
            or car.engine_stopped
        )
        self._safe_ms = held(self._safe_ms, car.key_on and not unsafe, elapsed_ms)
        self._output.drive(self._safe_ms >= self._delay_ms, elapsed_ms)
