"""What a feature is handed when it is built."""

from radfan.core.faults import Faults
from radfan.inputs.kit import InputKit
from radfan.inputs.sensor import Sensor
from radfan.outputs.base import Output
from radfan.storage.backup import Backup
from radfan.supervisor.fan import Fan


class Kit(InputKit):
    """A feature may raise its own faults, drive its own output and report to a fan."""

    def __init__(self, faults: Faults, memory: Backup, outputs: dict[str, Output]) -> None:
        super().__init__(faults, memory)
        self.outputs = outputs
        self.fans: list[Fan] = []
        self.sensors: list[Sensor] = []
        self.confirm_blinks = 0  # For the lamp to give, once.
