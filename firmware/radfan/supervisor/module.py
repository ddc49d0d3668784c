"""A fan module's protection of itself: two thermal stops, derating, and feedback."""

from micropython import const

from radfan.core import reasons
from radfan.core.faults import Faults
from radfan.core.readings import Readings
from radfan.core.timing import NOT_HELD, held
from radfan.storage import backup
from radfan.strategies.base import along
from radfan.supervisor.fan import Fan

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_SAVED_STEP_MS = const(100)


class ModuleSupervisor:
    def __init__(
        self,
        spec: dict,
        fans: list[Fan],
        readings: Readings,
        faults: Faults,
        memory: backup.Backup,
        downtime_ms: int,
    ) -> None:
        self._motor = fans[0]
        self._readings = readings
        self._memory = memory
        self._logic_stop_dc, self._logic_resume_dc = spec["logic_dc"]
        self._power_stop_dc, self._power_resume_dc = spec["power_dc"]
        self._derate_curve: list[list[int]] = spec["derate_curve"]
        self._failed_sensor_level: int = spec["failed_sensor_level"]
        self._feedback_delay_ms: int = spec["feedback_delay_ms"]
        self.overheat = faults.add("P0634")
        saved = memory.get(backup.TIMER)
        self._logic_stop = bool(saved & 1)
        self._power_stop = bool(saved & 2)
        self._stopped_ms = (saved >> 2) * _SAVED_STEP_MS + downtime_ms if saved else NOT_HELD
        self.feedback = False
        self.engine_on = False
        self.ceiling = 0
        self.chores: list[Callable[[bool], None]] = []

    def update(self, outputs_busy: bool, elapsed_ms: int) -> None:
        readings = self._readings
        self.engine_on = readings.ignition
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
        stopped = self.overheat.active = self._logic_stop or self._power_stop
        self._stopped_ms = min(held(self._stopped_ms, stopped, elapsed_ms), self._feedback_delay_ms)
        self.feedback = self._stopped_ms == self._feedback_delay_ms
        self._choose(power_dc)

    def remember(self) -> None:
        """Put what must outlast a reset into backup memory."""
        steps = max(self._stopped_ms, 0) // _SAVED_STEP_MS
        self._memory.put(backup.TIMER, steps << 2 | self._power_stop << 1 | self._logic_stop)

    def _choose(self, power_dc: int | None) -> None:
        readings = self._readings
        motor = self._motor
        ceiling = motor.strategy.full_level
        ceiling_reason = reasons.DERATED
        if power_dc is not None:
            ceiling = along(self._derate_curve, power_dc)
        sensor_failed = readings.logic_temp_dc.failed or readings.power_temp_dc.failed
        if sensor_failed and ceiling > self._failed_sensor_level:
            ceiling = self._failed_sensor_level
            ceiling_reason = reasons.MODULE_SENSOR_FAILED
        self.ceiling = ceiling

        level = 0
        if self._logic_stop:
            reason = reasons.LOGIC_HOT
        elif self._power_stop:
            reason = reasons.POWER_HOT
        elif not readings.ignition:
            reason = reasons.IGNITION_OFF
        elif not readings.settled:
            reason = reasons.STARTING
        else:
            strategy = motor.strategy
            strategy.update(readings)
            level = strategy.cooling_level
            reason = strategy.cooling_reason
            if level > ceiling:
                level = ceiling
                reason = ceiling_reason
        motor.level = level
        motor.reason = reason
