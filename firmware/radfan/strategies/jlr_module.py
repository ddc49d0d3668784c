"""The module inside a variable-speed fan: the duty that it receives sets its target speed."""

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.strategies.base import Strategy, along


class JlrModule(Strategy):
    def __init__(self, spec: dict) -> None:
        super().__init__(spec)
        self._curve: list[list[int]] = spec["command_curve"]
        self._lowest_permille, self._highest_permille = spec["valid_permille"]

    def update(self, readings: Readings) -> None:
        command = readings.command_permille
        duty_permille = command.value
        if duty_permille is None:
            lost = command.failed
            self.cooling_level = 0
            self.cooling_reason = reasons.STARTING
        else:
            lost = not self._lowest_permille <= duty_permille <= self._highest_permille
            self.cooling_level = along(self._curve, duty_permille)
            self.cooling_reason = reasons.COMMANDED if self.cooling_level else reasons.NO_DEMAND
        if lost:
            # A cut or shorted wire must cool the engine.
            self.cooling_level = self.full_level
            self.cooling_reason = reasons.COMMAND_LOST
