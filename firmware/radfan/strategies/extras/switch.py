"""Switches that ask for full speed."""

from radfan.core import demand, reasons
from radfan.core.demand import Demand
from radfan.core.readings import LOST, Readings


class Dashboard(Demand):
    def __init__(self, spec: dict, full_level: int) -> None:
        super().__init__(demand.DASHBOARD)
        self._full_level = full_level
        self.reason = reasons.DASHBOARD

    def update(self, readings: Readings, elapsed_ms: int) -> None:
        self.level = self._full_level if readings.fans_on else 0


class Trinary(Demand):
    """A trinary switch's fan contact, which closes at a high refrigerant pressure."""

    def __init__(self, spec: dict, full_level: int) -> None:
        super().__init__(demand.PRESSURE)
        self._full_level = full_level
        self.reason = reasons.AC_PRESSURE

    def update(self, readings: Readings, elapsed_ms: int) -> None:
        self.level = self._full_level if readings.ac_trinary else 0


class LostSwitch(Demand):
    """A switch that measures heat, and whose signal has stopped, may well be closed."""

    def __init__(self, spec: dict, full_level: int) -> None:
        super().__init__(demand.GUESS)
        self._full_level = full_level
        self._name: str = spec["reading"]
        self.reason = spec["reason"]

    def update(self, readings: Readings, elapsed_ms: int) -> None:
        self.level = self._full_level if readings.signals[self._name] == LOST else 0
