"""A fan tester's supervisor. The fan has power only while the bench asks for it."""

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.supervisor.base import Supervisor


class TesterSupervisor(Supervisor):
    """It remembers nothing, so a fan never starts again by itself."""

    def update(self, readings: Readings, busy: bool, driven: bool, elapsed_ms: int) -> None:
        fan, car = self._fans[0], self._car
        fan.on_bench = fan.forced_level is not None and not fan.resting_from_jam
        fan.level = (fan.forced_level or 0) if fan.on_bench else 0
        fan.reason = reasons.BENCH if fan.on_bench else reasons.NO_DEMAND
        if fan.resting_from_jam:
            fan.reason = reasons.CURRENT_LIMIT
        car.cooling = car.fans_powered = fan.level > 0 or (fan.on_bench and fan.has_raw_duty)
