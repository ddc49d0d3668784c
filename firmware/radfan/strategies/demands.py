"""A strategy's two levels as demands, each marked with the evidence that it rests on."""

from radfan.core import demand
from radfan.core.car_state import CarState
from radfan.core.demand import Demand
from radfan.core.readings import LOST, Readings
from radfan.strategies.base import Stages, Strategy


class CoolantDemand(Demand):
    """It also updates the strategy, so it must come before that strategy's `AcDemand`."""

    def __init__(self, strategy: Strategy) -> None:
        super().__init__(demand.COOLANT)
        self._strategy = strategy

    def update(self, readings: Readings, elapsed_ms: int) -> None:
        strategy = self._strategy
        strategy.update(readings)
        self.level = strategy.cooling_level
        self.reason = strategy.cooling_reason


class AcDemand(Demand):
    """High pressure is measured, a failed sensor or a lost switch a guess, the rest a request."""

    def __init__(self, spec: dict, strategy: Strategy, car: CarState) -> None:
        super().__init__(demand.AC)
        self._strategy = strategy
        self._car = car
        self._high_pressure = Stages([spec["high_pressure_kpa"]])
        self._run_on_ms: int = spec["run_on_ms"]
        self.forget()

    def forget(self) -> None:
        self._run_on_left_ms = 0
        self._was_requested = False

    def update(self, readings: Readings, elapsed_ms: int) -> None:
        strategy = self._strategy
        pressure = readings.ac_pressure_kpa
        high = self._high_pressure.update(pressure.value)
        if self._run_on_ms and self._runs_on(readings, elapsed_ms):
            if self.kind == demand.GUESS and not pressure.failed:
                self.kind = demand.AC  # The lost switch is back, so nothing is guessed any more.
            return
        self.level = strategy.ac_level
        self.reason = strategy.ac_reason
        if not self.level:
            return
        signals = readings.signals
        if high:
            self.kind = demand.PRESSURE
        elif pressure.failed or signals["ac"] == LOST or signals["blower"] == LOST:
            self.kind = demand.GUESS
        else:
            self.kind = demand.AC

    def _runs_on(self, readings: Readings, elapsed_ms: int) -> bool:
        """A clutch that cycles takes the request with it. Its last demand then stands a while."""
        requested = readings.ac and readings.blower
        if requested or not self._car.key_on:
            self._run_on_left_ms = 0
        elif self._was_requested:
            self._run_on_left_ms = self._run_on_ms
        elif self._run_on_left_ms > 0:
            self._run_on_left_ms -= elapsed_ms
        self._was_requested = requested and self._car.key_on
        return self._run_on_left_ms > 0
