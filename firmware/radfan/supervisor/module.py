"""A fan module's supervisor: two thermal stops, derating, and feedback."""

from micropython import const

from radfan.core import reasons
from radfan.core.readings import Readings
from radfan.core.timing import NOT_HELD, held
from radfan.inputs.kit import InputKit
from radfan.storage import backup
from radfan.strategies.base import along
from radfan.supervisor.base import Supervisor
from radfan.supervisor.fan import Fan
from radfan.supervisor.judge import Judge

# In backup.TIMER.
_LOGIC_STOP = const(1)
_POWER_STOP = const(2)
_STEPS_SHIFT = const(2)


class ModuleSupervisor(Supervisor):
    def __init__(self, spec: dict, fans: list[Fan], kit: InputKit) -> None:
        super().__init__(spec, fans, kit)
        self._judge = Judge(spec["judge"], 0, kit)
        self._logic_stop_dc, self._logic_resume_dc = spec["logic_dc"]
        self._power_stop_dc, self._power_resume_dc = spec["power_dc"]
        self._derate_curve: list[list[int]] = spec["derate_curve"]
        self._failed_sensor_level: int = spec["failed_sensor_level"]
        self._feedback_delay_ms: int = spec["feedback_delay_ms"]
        self._fault = kit.faults.add("P0634")

    def recall(self, readings: Readings, downtime_ms: int) -> None:
        saved = self._memory.get(backup.TIMER)
        self._logic_stop = saved & _LOGIC_STOP != 0
        self._power_stop = saved & _POWER_STOP != 0
        stopped_ms = (saved >> _STEPS_SHIFT) * backup.TIMER_STEP_MS + downtime_ms
        self._stopped_ms = stopped_ms if saved else NOT_HELD
        self._judge.recall(downtime_ms)
        self._judge.update(readings, False, 0)

    def remember(self) -> None:
        steps = max(self._stopped_ms, 0) // backup.TIMER_STEP_MS
        stops = self._logic_stop * _LOGIC_STOP | self._power_stop * _POWER_STOP
        self._memory.put(backup.TIMER, steps << _STEPS_SHIFT | stops)
        self._judge.remember()

    def update(self, readings: Readings, busy: bool, driven: bool, elapsed_ms: int) -> None:
        car = self._car
        self._judge.update(readings, driven, elapsed_ms)
        # Only a good reading moves a latch, so a sensor that fails cannot release one.
        logic_dc = readings.logic_temp_dc.value
        if logic_dc is not None:
            self._logic_stop = logic_dc >= (
                self._logic_resume_dc if self._logic_stop else self._logic_stop_dc
            )
        power_dc = readings.power_temp_dc.value
        if power_dc is not None:
            self._power_stop = (
                power_dc > self._power_resume_dc
                if self._power_stop
                else power_dc >= self._power_stop_dc
            )
        stopped = car.overheating = self._fault.active = self._logic_stop or self._power_stop
        self._stopped_ms = min(held(self._stopped_ms, stopped, elapsed_ms), self._feedback_delay_ms)
        car.feedback = self._stopped_ms == self._feedback_delay_ms
        self._choose(readings, elapsed_ms)

    def _choose(self, readings: Readings, elapsed_ms: int) -> None:
        """A module's priority order. The first rule that fits decides, under the ceiling."""
        motor = self._fans[0]
        logic, power = readings.logic_temp_dc, readings.power_temp_dc
        command = motor.demands[0]
        command.update(readings, elapsed_ms)
        level = 0
        if self._logic_stop:
            reason = reasons.LOGIC_HOT
        elif self._power_stop:
            reason = reasons.POWER_HOT
        elif motor.forced_level is None and not command.kind & self._car.honoured:
            reason = reasons.IGNITION_OFF
        elif logic.pending or power.pending:
            reason = reasons.STARTING
        elif motor.forced_level is not None:
            level = motor.forced_level
            reason = reasons.BENCH
        else:
            level = command.level
            reason = command.reason

        if power.value is not None:
            ceiling = along(self._derate_curve, power.value)
            if level > ceiling:
                level = ceiling
                reason = reasons.DERATED
        blind = (logic.wired and logic.value is None) or (power.wired and power.value is None)
        if blind and level > self._failed_sensor_level:
            level = self._failed_sensor_level
            reason = reasons.MODULE_SENSOR_FAILED
        self._car.cooling = level > 0
        # The guard then counts a boot, so that Ctrl-C waits for the motor as it does for fans.
        self._judge.may_need_fans = level > 0 or readings.command_permille.pending
        motor.level = level
        motor.reason = reason
