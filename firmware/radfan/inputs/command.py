"""The PWM command that a fan module receives."""

from radfan.hal.duty_meter import DutyMeter
from radfan.inputs.median import Median
from radfan.runtime.controller import Controller


class CommandInput:
    def __init__(self, spec: dict, controller: Controller) -> None:
        self._reading = controller.readings.command_permille
        self._meter = DutyMeter(spec)
        self._inverted: bool = spec["inverted"]
        self._module = controller.supervisor
        self._median = Median()

    def sample(self, elapsed_ms: int) -> None:
        duty_permille = self._meter.read_permille(elapsed_ms)
        if self._module.feedback:
            # Feedback holds this very wire low, which must not be read as "run at full".
            self._median.clear()
            self._reading.value = None
        elif duty_permille >= 0:
            self._reading.value = self._median.add(
                1000 - duty_permille if self._inverted else duty_permille
            )
