"""The one place that judges the car. The wires give signs, and the table a state."""

from micropython import const

from radfan.core import demand, reasons
from radfan.core.readings import LOST, Readings
from radfan.inputs.kit import InputKit
from radfan.storage import backup
from radfan.supervisor import table
from radfan.supervisor.guard import Guard
from radfan.supervisor.table import Table
from radfan.supervisor.wires import Starter, Steady

# What the coolant last said.
_FINE = const(0)
_OVERHEAT = const(1)
_SWITCH = const(2)  # With no sensor, the coolant switch is all that can tell of an overheat.
_UNKNOWN = const(3)
_REASONS = ("", reasons.OVERHEAT, reasons.COOLANT_SWITCH, reasons.COOLANT_SENSOR_FAILED)


class Judge:
    """It serves a car and a fan module alike. A rule with no input does nothing."""

    def __init__(self, spec: dict, min_run_ms: int, kit: InputKit) -> None:
        self._car = kit.car
        self._memory = kit.memory
        self._key = Steady()
        self._engine = Steady()
        self._table = Table(spec)
        self.starter = Starter(spec["cranking"])
        self.guard = Guard(min_run_ms)
        self._overheat_at_dc, self._overheat_ends_dc = spec["overheat_dc"]
        self._charging_mv: int = spec["charging_mv"]
        self._resting_mv: int = spec["resting_mv"]
        self._flat_mv: int = spec["flat_mv"]

    def recall(self, downtime_ms: int) -> bool:
        """It comes before any `update`. True if the key was on."""
        memory = self._memory
        self._key.forget()
        self._engine.forget()
        state = memory.get(backup.STATE)
        lasted_ms = memory.get(backup.STATE_LASTED) * backup.STATE_STEP_MS
        self._table.recall(state, lasted_ms and lasted_ms + downtime_ms)
        self.starter.recall(memory.get(backup.STARTER_IGNORED) != 0)
        self.guard.recall(memory.get(backup.UNCOOLED) * backup.TIMER_STEP_MS)
        self._heat = memory.get(backup.HEAT)
        self.may_need_fans = True
        self._excused = False  # The starter really needs the battery.
        return state == table.ON or state == table.SPARING

    def remember(self) -> None:
        state, lasted_ms = self._table.state, self._table.lasted_ms
        self._memory.put_judgement(
            state, lasted_ms, self.starter.ignored, self.guard.uncooled_ms, self._heat
        )

    def guard_reason(self) -> str:
        return _REASONS[self._heat]

    def update(self, readings: Readings, fans_driven: bool, elapsed_ms: int) -> None:
        car, guard = self._car, self.guard
        guard.count(fans_driven or not self.may_need_fans, self._excused, elapsed_ms)
        heat = self._heat = self._coolant_says(readings)
        car.key_on = self._key.is_on(readings.ignition, elapsed_ms)
        runs = car.engine_runs = self._engine.is_on(readings.engine_running is True, elapsed_ms)
        car.engine_stopped = not runs and readings.engine_running is not None
        state = self._table.update(self._signs(readings), elapsed_ms)

        cools = table.COOLS[state]
        if runs and state >= table.DOUBT:
            cools |= demand.GUESS
        needed = heat != _FINE and cools & (demand.GUESS if heat == _UNKNOWN else demand.COOLANT)
        guard.enforce(needed != 0)
        self.may_need_fans = needed != 0 or (cools != 0 and readings.coolant_dc.pending)
        car.cranking = self.starter.is_cranking(readings.cranking, guard.overrides, elapsed_ms)
        battery_mv = readings.battery_mv.value
        dips = battery_mv is not None and battery_mv < self._flat_mv
        car.start_shows = car.cranking or dips
        if car.cranking:
            self._excused = dips
        elif heat != _SWITCH or car.engine_shows or not self.starter.holds_fans_off:
            # A switch is closed at many a start of several tries, so the gaps are excused too.
            self._excused = False

        if state == table.DOUBT:  # Only the heat that it is already cooling.
            cools = table.COOLS[state] if car.cooling and car.honoured else 0
        car.honoured = cools
        car.keyless = state == table.KEYLESS
        car.sparing = state == table.SPARING
        car.in_use = car.key_on or (car.keyless and runs)
        car.sensors_due = car.in_use or readings.really_in_use
        car.overheating = heat == _OVERHEAT and cools != 0 and readings.coolant_dc.value is not None
        car.guard_counts = guard.uncooled_ms > 0

    def _coolant_says(self, readings: Readings) -> int:
        coolant, state = readings.coolant_dc, self._table.state
        if coolant.value is not None:
            goes_on = self._heat == _OVERHEAT and state != table.OFF
            limit_dc = self._overheat_ends_dc if goes_on else self._overheat_at_dc
            return _OVERHEAT if coolant.value >= limit_dc else _FINE
        if coolant.failed:
            return _UNKNOWN
        if not coolant.wired and readings.coolant_switch:
            return _SWITCH
        if not coolant.wired and readings.signals["coolant_switch"] == LOST:
            return _UNKNOWN
        # Its last word stands through a boot, and through a doubt in which it sleeps.
        return self._heat if coolant.wired and (coolant.pending or state == table.DOUBT) else _FINE

    def _signs(self, readings: Readings) -> int:
        car, guard, battery = self._car, self.guard, readings.battery_mv
        battery_mv = battery.value or 0
        signs = table.KEY if car.key_on else table.NO_KEY
        if guard.due and self._heat and (car.engine_runs or self._heat != _UNKNOWN):
            signs |= table.URGENT
        car.engine_shows = car.engine_runs or battery_mv > self._charging_mv
        if car.engine_shows:
            return signs | table.SHOWS | table.RECOVERS
        if battery.pending:
            return signs
        signs |= table.QUIET
        if battery_mv >= self._resting_mv or car.cranking:
            return signs | table.RECOVERS
        if not (self._heat == _OVERHEAT or guard.overrides or battery.failed):
            signs |= table.STOPPED
        return signs | table.FLAT if 0 < battery_mv < self._flat_mv else signs
