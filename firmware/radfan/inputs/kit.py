"""What an input or a supervisor is handed when it is built."""

from radfan.core.car_state import CarState
from radfan.core.faults import Faults
from radfan.core.readings import Readings
from radfan.inputs.source import Source
from radfan.storage.backup import Backup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class InputKit:
    """A part takes what it needs from this, and keeps no hold of the rest."""

    def __init__(self, faults: Faults, memory: Backup) -> None:
        self.readings = Readings()
        self.car = CarState()
        self.faults = faults
        self.memory = memory
        # By reading. The CAN bus and the ADS1115 leave these for the sensors that follow them.
        self.on_bus: dict[str, Source] = {}
        self.on_converter: dict[str, Callable[[], int]] = {}
