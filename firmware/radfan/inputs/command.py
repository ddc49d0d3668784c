"""The PWM command that a fan module receives."""

from radfan.core.car_state import CarState
from radfan.hal.duty_meter import DutyMeter
from radfan.inputs.source import Source


class Command(Source):
    def __init__(self, spec: dict, car: CarState) -> None:
        self._car = car
        self._meter = DutyMeter(spec)
        self._inverted: bool = spec["inverted"]

    def read(self, elapsed_ms: int) -> int | None:
        duty_permille = self._meter.read_permille(elapsed_ms)
        # Feedback holds this very wire low, which must not be read as "run at full".
        if self._car.feedback or duty_permille < 0:
            return None
        return 1000 - duty_permille if self._inverted else duty_permille
