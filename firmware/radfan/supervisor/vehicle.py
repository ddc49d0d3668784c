"""The one priority order, for relay and PWM fans alike."""

from micropython import const

from radfan.core import reasons
from radfan.core.faults import Faults
from radfan.core.readings import Readings
from radfan.storage import backup
from radfan.supervisor.broken_ignition import BrokenIgnition
from radfan.supervisor.fan import Fan
from radfan.supervisor.pacer import Pacer
from radfan.supervisor.starter import Starter

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from radfan.supervisor.after_run import AfterRun

_STARTER_STUCK = const(1)
_STARTER_LOOSE = const(2)
_IGNITION_BROKEN = const(4)


class VehicleSupervisor:
    def __init__(
        self,
        spec: dict,
        fans: list[Fan],
        readings: Readings,
        faults: Faults,
        memory: backup.Backup,
        downtime_ms: int,
    ) -> None:
        self._fans = fans
        self._readings = readings
        self._memory = memory
        saved = memory.get(backup.SUPERVISOR)
        self.starter = Starter(
            spec["cranking"], faults, bool(saved & _STARTER_STUCK), bool(saved & _STARTER_LOOSE)
        )
        self._ignition = BrokenIgnition(spec["broken_ignition"], bool(saved & _IGNITION_BROKEN))
        self._ignition_fault = faults.add("P2534")
        self._overheat_at_dc, self._overheat_ends_dc = spec["overheat_dc"]
        self.overheat = faults.add("P0217")
        self.pace = Pacer(spec["pacing"]).update
        self._choose_for = self._choose
        self.engine_on = self.fans_powered = False
        self.ac_dropped = self.parked = False  # Set by the ParkedGuard.
        self.chores: list[Callable[[bool], None]] = []
        self.after_run: AfterRun | None = None
        if spec["after_run"]:
            self._add_after_run(spec["after_run"], faults, downtime_ms)

    def _add_after_run(self, spec: dict, faults: Faults, downtime_ms: int) -> None:
        from radfan.storage.power_on_runs import Ration
        from radfan.supervisor.after_run import AfterRun

        ration = Ration(spec["power_on_runs"])
        self.chores.append(ration.chore)
        saved = self._memory.get(backup.TIMER)
        self.after_run = AfterRun(spec, self._readings, faults, ration, saved, downtime_ms)

    def remember(self) -> None:
        """Put what must outlast a reset into backup memory."""
        starter = self.starter
        flags = starter.stuck * _STARTER_STUCK | starter.loose * _STARTER_LOOSE
        self._memory.put(backup.SUPERVISOR, flags | self._ignition.broken * _IGNITION_BROKEN)
        if self.after_run:
            self._memory.put(backup.TIMER, self.after_run.save())

    def has_work(self) -> bool:
        """Could a fan need to run before ignition is next on?"""
        return (
            self.fans_powered
            or self._ignition.suspect
            or self.starter.cranking
            or (self.after_run is not None and self.after_run.watching())
        )

    def update(self, outputs_busy: bool, elapsed_ms: int) -> None:
        readings = self._readings
        ignition = readings.ignition
        starter = self.starter
        cranking = starter.update(readings.cranking, elapsed_ms)
        ignition_broken = self._ignition.update(readings, elapsed_ms)
        engine_on = self.engine_on = ignition or ignition_broken

        after_run = self.after_run
        running_on = False
        if after_run:
            running_on = after_run.update(ignition or starter.cranking, elapsed_ms)

        overheat = self.overheat
        coolant_dc = readings.coolant_dc.value
        overheat.active = (
            engine_on
            and coolant_dc is not None
            and coolant_dc >= (self._overheat_ends_dc if overheat.active else self._overheat_at_dc)
        )

        self.fans_powered = engine_on or running_on
        cooling_asked = trouble = False
        choose = self._choose_for
        for fan in self._fans:
            choose(fan, cranking, engine_on, running_on)
            cooling_asked = cooling_asked or fan.wanted_level > 0
            trouble = trouble or fan.reports_fault or fan.stalled
        if cooling_asked and trouble:
            self._cover_for_failed_fan()
        self.pace(self._fans, outputs_busy, elapsed_ms)
        self._ignition_fault.active = ignition_broken and self._cooling_the_engine()

    def _choose(self, fan: Fan, cranking: bool, engine_on: bool, running_on: bool) -> None:
        readings = self._readings
        strategy = fan.strategy
        strategy.update(readings)
        level = 0
        urgent = True
        if strategy.blocked_reason:
            reason = strategy.blocked_reason
        elif cranking:
            reason = reasons.CRANKING
        elif not engine_on:
            reason = self.after_run.reason if self.after_run else reasons.IGNITION_OFF
            if running_on:
                level = fan.after_run_level
        elif not readings.settled:
            reason = reasons.STARTING
        elif self.parked:
            reason = reasons.PARKED
        elif self.overheat.active:
            level = strategy.full_level
            reason = reasons.OVERHEAT
        elif readings.coolant_dc.failed and (readings.ignition or readings.engine_running):
            level = strategy.full_level
            reason = reasons.COOLANT_SENSOR_FAILED
        else:
            # What after-run started may stop at once.
            urgent = fan.reason == reasons.AFTER_RUN
            level = strategy.cooling_level
            reason = strategy.cooling_reason
            if self.ac_dropped:
                if not level:
                    reason = reasons.PARKED
            elif readings.ignition:
                # With no demand at all, the A/C side may have a reason to give for that.
                if strategy.ac_level > level or not level:
                    level = strategy.ac_level
                    reason = strategy.ac_reason
            elif running_on and fan.after_run_level > level:
                level = fan.after_run_level
                reason = reasons.AFTER_RUN
                urgent = True
            elif not level:
                reason = reasons.IGNITION_OFF
        fan.wanted_level = level
        fan.reason = reason
        fan.urgent = urgent

    def _cover_for_failed_fan(self) -> None:
        for fan in self._fans:
            other = fan.other
            strategy = fan.strategy
            if fan.paused:
                fan.wanted_level = 0
                fan.reason = reasons.RETRY_WAIT
                fan.urgent = True
            elif fan.wanted_level < strategy.full_level and not strategy.blocked_reason:
                if fan.stalled:
                    fan.wanted_level = strategy.full_level
                    fan.reason = reasons.RETRY
                elif other.stalled or (other.reports_fault and other is not fan):
                    fan.wanted_level = strategy.full_level
                    fan.reason = reasons.OTHER_FAN_FAILED

    def _cooling_the_engine(self) -> bool:
        for fan in self._fans:  # noqa: SIM110 - any() would allocate a generator.
            if fan.level and fan.reason != reasons.AFTER_RUN:
                return True
        return False
