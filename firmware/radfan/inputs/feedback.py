"""A fan module's diagnostic feedback: it holds its PWM wire low."""

from radfan.faults import Faults
from radfan.hal.edge_watch import EdgeWatch
from radfan.inputs.readings import Readings
from radfan.supervisor.fan import Fan


class FeedbackInput:
    def __init__(self, spec: dict, readings: Readings, faults: Faults, fan: Fan) -> None:
        self._readings = readings
        self._name: str = spec["reading"]
        self._wire = EdgeWatch(spec)
        self._fault = faults.add(spec["code"])
        self._hold_ms: int = spec["hold_ms"]
        self._fan = fan
        self._low_ms = 0

    def sample(self, elapsed_ms: int) -> None:
        fan = self._fan
        # The wire's pull-up is in the module, so the wire is also low while that has no power.
        if not (self._wire.stayed_low() and fan.powered):
            self._low_ms = 0
        elif self._low_ms < self._hold_ms:
            self._low_ms += elapsed_ms
        reported = self._low_ms >= self._hold_ms
        if reported != self._fault.active:
            fan.reports_fault = self._fault.active = reported
            setattr(self._readings, self._name, reported)
