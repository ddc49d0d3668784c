"""What a feature is handed when it is built."""

from radfan.core.car_state import CarState
from radfan.core.faults import Faults
from radfan.core.hooks import Hooks
from radfan.core.readings import Readings
from radfan.features.history import History
from radfan.outputs.base import Output
from radfan.supervisor.fan import Fan


class Kit:
    """A feature takes what it needs from this, and keeps no hold of the rest.

    It may raise its own faults, drive its own output and report to a fan. The rest it only reads.
    """

    def __init__(
        self,
        readings: Readings,
        car: CarState,
        faults: Faults,
        fans: list[Fan],
        outputs: dict[str, Output],
        history: History,
        hooks: Hooks,
    ) -> None:
        self.readings = readings
        self.car = car
        self.faults = faults
        self.fans = fans
        self.outputs = outputs
        self.history = history
        self.hooks = hooks
