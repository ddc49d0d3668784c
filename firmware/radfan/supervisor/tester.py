"""A fan tester's supervisor. The fan has power only while the bench asks for it."""

from radfan.core import reasons
from radfan.core.car_state import CarState
from radfan.core.faults import Faults
from radfan.core.hooks import Hooks
from radfan.core.readings import Readings
from radfan.storage.backup import Backup
from radfan.supervisor.base import Supervisor
from radfan.supervisor.fan import Fan


class TesterSupervisor(Supervisor):
    """It remembers nothing, so a fan never starts again by itself."""

    def __init__(
        self,
        spec: dict,
        fans: list[Fan],
        readings: Readings,
        car: CarState,
        faults: Faults,
        memory: Backup,
        hooks: Hooks,
    ) -> None:
        self._fan = fans[0]
        self._car = car

    def recall(self, downtime_ms: int, power_on: bool) -> None:
        pass

    def remember(self) -> None:
        pass

    def update(self, outputs_busy: bool, elapsed_ms: int) -> None:
        fan, car = self._fan, self._car
        fan.on_bench = fan.forced_level is not None and not fan.resting_from_jam
        fan.level = (fan.forced_level or 0) if fan.on_bench else 0
        fan.reason = reasons.BENCH if fan.on_bench else reasons.NO_DEMAND
        if fan.resting_from_jam:
            fan.reason = reasons.CURRENT_LIMIT
        car.cooling = car.fans_powered = fan.level > 0 or (fan.on_bench and fan.has_raw_duty)
