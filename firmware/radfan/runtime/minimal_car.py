"""What minimal mode knows of the car, and whether its fans may run."""

from micropython import const

from radfan.core import demand
from radfan.core.car_state import CarState
from radfan.core.readings import LIVE, LOST, WAITING, Readings
from radfan.core.timing import NOT_HELD, held
from radfan.runtime.health import Health
from radfan.runtime.minimal_inputs import Analogue, Switch
from radfan.storage import backup

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.supervisor.judge import Judge

_SAMPLE_MS = const(100)


class _ThermalStop(Analogue):
    """A fan module's. As in the full firmware, only a good reading moves it."""

    def __init__(self, spec: dict, memory: backup.Backup) -> None:
        super().__init__(spec)
        self._memory = memory
        self._bit: int = spec["bit"]
        self._stop_raw, self._resume_raw = spec["raw"]

    def sample(self) -> None:
        Analogue.sample(self)
        saved = self._memory.get(backup.TIMER)
        if self.raw is not None and self.raw <= self._stop_raw:
            saved |= self._bit
        elif self.raw is not None and self.raw > self._resume_raw:
            saved &= ~self._bit
        self._memory.put(backup.TIMER, saved)


class MinimalCar:
    """It asks the same judge as the full firmware. If that raises, the bare wires decide."""

    def __init__(self, settings: dict, health: Health) -> None:
        plan, memory = settings["minimal"], health.memory
        power_on = memory.claim(settings["owner"])
        self._switches = {name: Switch(spec) for name, spec in plan["switches"].items()}
        self._stops = [_ThermalStop(spec, memory) for spec in plan["guards"]]
        self._memory = memory
        self._stop_bits: int = plan["stop_bits"]  # Also those whose sensor is on CAN, and unread.
        if not self._stop_bits:
            memory.put(backup.TIMER, 0)  # No after-run runs here, so it would go stale.
        self._battery = Analogue(plan["battery"]) if plan["battery"] else None
        self._full_scale_mv: int = plan["battery"]["full_scale_mv"] if plan["battery"] else 0
        self._ignition_on_can: bool = plan["ignition_on_can"]
        self._since_sample_ms = _SAMPLE_MS
        self._readings = Readings()
        self._readings.coolant_dc.failed = True
        self._car = CarState()
        spec = settings["supervisor"]["judge"]
        self._charging_mv: int = spec["broken_ignition"]["charging_below_mv"]
        self._cranking_limit_ms: int = spec["cranking"]["limit_ms"]
        self._cranking_ms = NOT_HELD
        self._judge: Judge | None
        try:
            from radfan.supervisor import judge

            self._judge = judge.Judge(spec, self._readings, self._car, memory)
            self._judge.recall(health.downtime_ms, power_on)
        except Exception:
            self._judge = None
        self.key_on = self.in_use = self.engine_fed = self.board_needed = self.may_cool = False

    def update(self, elapsed_ms: int) -> None:
        self._read_inputs(elapsed_ms)
        readings = self._readings
        if not self._ask_judge(elapsed_ms):
            self._go_by_bare_wires(elapsed_ms)
        self.engine_fed = self.key_on and readings.engine_running is not False
        for stop in self._stops:
            self.may_cool = self.may_cool and not stop.pending
        if self._memory.get(backup.TIMER) & self._stop_bits:
            self.may_cool = False

    def _go_by_bare_wires(self, elapsed_ms: int) -> None:
        readings = self._readings
        on = readings.ignition
        if readings.signals["ignition"] != LIVE:
            on = readings.engine_running or (readings.battery_mv.value or 0) >= self._charging_mv
        self._cranking_ms = held(self._cranking_ms, readings.cranking, elapsed_ms)
        self.key_on = self.in_use = self.board_needed = on
        self.may_cool = on and not NOT_HELD < self._cranking_ms <= self._cranking_limit_ms

    def _ask_judge(self, elapsed_ms: int) -> bool:
        judge, car = self._judge, self._car
        if not judge:
            return False
        try:
            judge.update(elapsed_ms)
            judge.remember()
            self.board_needed = judge.needs_board()
        except Exception:
            return False
        self.key_on = car.key_on
        self.in_use = car.in_use
        self.may_cool = car.honoured & demand.GUESS != 0 and not judge.starter.fans_off
        return True

    def _read_inputs(self, elapsed_ms: int) -> None:
        readings, battery = self._readings, self._battery
        for name, switch in self._switches.items():
            switch.poll()
            setattr(readings, name, switch.on)
        self._since_sample_ms += elapsed_ms
        if self._since_sample_ms < _SAMPLE_MS:
            return
        self._since_sample_ms = 0
        for stop in self._stops:
            stop.sample()
        battery_mv = readings.battery_mv
        if battery:
            battery.sample()
            battery_mv.pending = battery.pending
            raw = battery.raw
            battery_mv.value = None if raw is None else (raw >> 4) * self._full_scale_mv >> 12
        if self._ignition_on_can:
            # With no battery reading nothing could ever show a drive, so ignition counts as on.
            unknown = LIVE if battery_mv.value is None else LOST
            readings.signals["ignition"] = WAITING if battery_mv.pending else unknown
