"""A car's supervisor: judge the car, weigh the demands, apply the order, then pace the fans."""

from radfan.core.car_state import CarState
from radfan.core.faults import Faults
from radfan.core.hooks import Hooks
from radfan.core.readings import LOST, Readings
from radfan.core.timing import NOT_HELD, held
from radfan.storage import backup
from radfan.storage.backup import Backup
from radfan.supervisor.base import Supervisor
from radfan.supervisor.fan import Fan
from radfan.supervisor.judge import Judge
from radfan.supervisor.pacer import Pacer
from radfan.supervisor.priority import Situation, choose, weigh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.supervisor.ram_air import RamAir

_KEY_CYCLE_MS = 500  # A shorter drop of ignition is a loose wire, and renews no wait.


class VehicleSupervisor(Supervisor):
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
        self._fans = fans
        self._readings = readings
        self._car = car
        self._memory = memory
        self._judge = Judge(spec["judge"], readings, car, memory)
        self._pacer = Pacer(spec["pacing"], fans, car)
        self._now = Situation()
        self._engine_wait_ms: int = spec["engine_wait_ms"]
        self._key_off_ms = NOT_HELD
        self._cranking_fault = faults.add("P0615")
        self._ignition_fault = faults.add("P2534")
        self._overheat_fault = faults.add("P0217")
        self._parked_fault = faults.add("P2535")
        self._ram_air: RamAir | None = None
        if spec["ram_air"]:
            from radfan.supervisor import ram_air

            self._ram_air = ram_air.RamAir(spec["ram_air"], faults)
        self.after_run = None
        if spec["after_run"]:
            from radfan.storage.power_on_runs import PowerOnRuns
            from radfan.supervisor.after_run import AfterRun

            runs = PowerOnRuns(spec["after_run"]["power_on_runs"])
            hooks.chores.append(runs.chore)
            self.after_run = AfterRun(spec["after_run"], readings, faults, runs)

    def recall(self, downtime_ms: int, power_on: bool) -> None:
        self._judge.recall(downtime_ms, power_on)
        self._engine_wait_left_ms = 0 if self._judge.key.certain else self._engine_wait_ms
        self._pacer.forget()
        for fan in self._fans:
            for demand in fan.demands:
                demand.forget()
        if self.after_run:
            self.after_run.restore(self._memory.get(backup.TIMER), downtime_ms)
        self._judge.update(0)

    def remember(self) -> None:
        self._judge.remember()
        self._memory.put(backup.TIMER, self.after_run.save() if self.after_run else 0)

    def update(self, outputs_busy: bool, elapsed_ms: int) -> None:
        readings, car, now = self._readings, self._car, self._now
        fans = self._fans  # Four names at once would build a tuple.
        self._judge.update(elapsed_ms)
        self._take_stock(elapsed_ms)
        asked = now.after_run
        failed_fans = 0
        for fan in fans:
            weigh(fan, readings, car, now, elapsed_ms)
            asked = asked or fan.demand_level > 0
            failed_fans += fan.stalled or fan.reports_fault
        now.cooling_asked = asked
        now.failed_fans = failed_fans
        for fan in fans:
            choose(fan, readings, car, now)
        car.idle_up = self._pacer.update(outputs_busy, elapsed_ms)
        self._publish()

    def _take_stock(self, elapsed_ms: int) -> None:
        now, judge, after_run = self._now, self._judge, self.after_run
        now.starter_busy = judge.starter.fans_off
        if self._engine_wait_ms:
            now.waiting_for_engine = self._waits_for_engine(elapsed_ms)
        if self._ram_air:
            now.ram_air_is_enough = self._ram_air.is_enough(self._readings)
        if after_run:
            now.after_run = after_run.update(judge.key.certain, self._car.cranking, elapsed_ms)
            now.key_off_reason = after_run.reason

    def _waits_for_engine(self, elapsed_ms: int) -> bool:
        readings, key_on = self._readings, self._judge.key.certain
        self._key_off_ms = held(self._key_off_ms, not key_on, elapsed_ms)
        if readings.engine_running or readings.signals["engine_running"] == LOST:
            self._engine_wait_left_ms = 0
        elif self._key_off_ms >= _KEY_CYCLE_MS:
            self._engine_wait_left_ms = self._engine_wait_ms
        elif self._engine_wait_left_ms > 0:
            self._engine_wait_left_ms -= elapsed_ms
        return key_on and self._engine_wait_left_ms > 0

    def _publish(self) -> None:
        car, judge, after_run = self._car, self._judge, self.after_run
        cooling = for_engine = on_bench = False
        for fan in self._fans:
            on_bench = on_bench or fan.on_bench
            if fan.level:
                cooling = True
                for_engine = for_engine or not (fan.for_after_run or fan.on_bench)
        car.cooling = cooling
        car.cooling_without_key = judge.ignition.broken and for_engine
        running = car.in_use or (judge.ignition.broken and judge.ignition.engine_shows())
        car.fans_powered = running or self._now.after_run or cooling or on_bench
        car.board_needed = (
            car.fans_powered
            or judge.needs_board()
            or (after_run is not None and after_run.watching())
        )
        self._cranking_fault.active = judge.starter.stuck or judge.starter.loose
        self._ignition_fault.active = car.cooling_without_key
        self._overheat_fault.active = car.overheating
        self._parked_fault.active = judge.battery.draining
