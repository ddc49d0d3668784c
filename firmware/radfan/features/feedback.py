"""A fan module's diagnostic feedback: it holds its PWM wire low."""

from radfan.hal.edge_watch import EdgeWatch
from radfan.parts import attribute
from radfan.runtime.controller import Controller


class Feedback:
    def __init__(self, spec: dict, controller: Controller) -> None:
        self._readings = controller.readings
        self._supervisor = controller.supervisor
        self._fan = controller.fans[spec["fan"]]
        self._name = attribute(self._readings, spec["reading"])
        self._stayed_low = EdgeWatch(spec).stayed_low if "pin" in spec else self._reported_on_can
        self._fault = controller.faults.add(spec["code"])
        self._hold_ms: int = spec["hold_ms"]
        self._low_ms = 0

    def sample(self, elapsed_ms: int) -> None:
        # The wire's pull-up is in the module, so the wire is also low while that has no power.
        if not (self._stayed_low() and self._supervisor.fans_powered):
            self._low_ms = 0
        elif self._low_ms < self._hold_ms:
            self._low_ms += elapsed_ms
        reported = self._low_ms >= self._hold_ms
        if reported != self._fault.active:
            self._fan.reports_fault = self._fault.active = reported
            setattr(self._readings, self._name, reported)

    def _reported_on_can(self) -> bool:
        return getattr(self._readings, self._name)
