"""An output that copies one flag of the car's state: idle-up, fan wake, a module's feedback."""

from radfan.core.job import Job
from radfan.features.kit import Kit


class Follower(Job):
    def __init__(self, spec: dict, kit: Kit) -> None:
        self._output = kit.outputs[spec["output"]]
        self._car = kit.car
        self._flag: str = spec["flag"]

    def after_decision(self, elapsed_ms: int) -> None:
        self._output.drive(getattr(self._car, self._flag), elapsed_ms)
