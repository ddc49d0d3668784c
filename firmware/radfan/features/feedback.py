"""A fan module's diagnostic feedback: it holds its PWM wire low."""

from radfan.core.job import Job
from radfan.core.readings import LIVE
from radfan.features.kit import Kit
from radfan.hal.edge_watch import EdgeWatch


class Feedback(Job):
    def __init__(self, spec: dict, kit: Kit) -> None:
        self._readings = kit.readings
        self._car = kit.car
        self._fan = kit.fans[spec["fan"]]
        self._name: str = spec["reading"]
        self._wire = EdgeWatch(spec) if "pin" in spec else None  # Otherwise it comes over CAN.
        self._fault = kit.faults.add(spec["code"])
        self._hold_ms: int = spec["hold_ms"]
        self._low_ms = 0

    def sample(self, elapsed_ms: int) -> None:
        # The wire's pull-up is in the module, so the wire is also low while that has no power.
        low = self._wire.stayed_low() if self._wire else getattr(self._readings, self._name)
        if not (low and self._car.fans_powered):
            self._low_ms = 0
        elif self._low_ms < self._hold_ms:
            self._low_ms += elapsed_ms
        reported = self._low_ms >= self._hold_ms
        if reported != self._fault.active:
            self._fault.active = reported
            self._fan.report_feedback(reported)
            if self._wire:
                self._readings.put_switch(self._name, reported, LIVE)
