"""What every supervisor offers. By itself it decides nothing, as a board with no settings must."""

from radfan.core.job import Job
from radfan.core.readings import Readings
from radfan.inputs.kit import InputKit
from radfan.supervisor.fan import Fan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.supervisor.after_run import AfterRun


class Supervisor(Job):
    """It is handed the readings at each call, since on the bench they may be false ones."""

    after_run: "AfterRun | None" = None

    def __init__(self, spec: dict, fans: list[Fan], kit: InputKit) -> None:
        self._fans = fans
        self._car = kit.car
        self._memory = kit.memory

    def recall(self, readings: Readings, downtime_ms: int) -> None:
        """Take up the state in backup memory, which is this old. It comes before any `update`."""

    def update(self, readings: Readings, busy: bool, driven: bool, elapsed_ms: int) -> None:
        """Judge the car, then set each fan's level and reason.

        `busy`: an output is part-way to its level. `driven`: a fan's pins are running it.
        """

    def remember(self) -> None:
        """Put what must outlast a reset into backup memory."""
        self._memory.put_uncooled(0)  # There is no engine to guard.
