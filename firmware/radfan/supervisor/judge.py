"""The one place that decides whether the key is on and the engine runs, and what follows."""

from micropython import const

from radfan.core import demand
from radfan.core.car_state import CarState
from radfan.core.readings import Readings
from radfan.storage import backup
from radfan.storage.backup import Backup
from radfan.supervisor.broken_ignition import BrokenIgnition
from radfan.supervisor.key import Key
from radfan.supervisor.parked import Parked
from radfan.supervisor.starter import Starter

# In backup.JUDGEMENT.
_STARTER_STUCK = const(1)
_STARTER_LOOSE = const(2)
_IGNITION_BROKEN = const(4)
_BATTERY_FLAT = const(8)
_KEY_SHIFT = const(4)


class Judge:
    """It serves a car, a fan module and minimal mode alike. A rule with no input does nothing."""

    def __init__(self, spec: dict, readings: Readings, car: CarState, memory: Backup) -> None:
        self._readings = readings
        self._car = car
        self._memory = memory
        self.key = Key(spec["key"], readings)
        self.starter = Starter(spec["cranking"])
        self.ignition = BrokenIgnition(spec["broken_ignition"], readings)
        self.battery = Parked(spec["parked"], readings, car)
        self._overheat_at_dc, self._overheat_ends_dc = spec["overheat_dc"]

    def recall(self, downtime_ms: int, power_on: bool) -> None:
        """It and its parts take their first state from this, so it comes before any `update`."""
        # The first is by the last reading, whatever the key says.
        self._overheated = self._car.overheating = False
        memory = self._memory
        saved = memory.get(backup.JUDGEMENT)
        self.key.recall(saved >> _KEY_SHIFT, memory, downtime_ms, power_on)
        self.starter.recall(saved & _STARTER_STUCK != 0, saved & _STARTER_LOOSE != 0)
        self.ignition.recall(saved & _IGNITION_BROKEN != 0)
        self.battery.recall(saved & _BATTERY_FLAT != 0, memory)

    def remember(self) -> None:
        memory, starter = self._memory, self.starter
        memory.put(
            backup.JUDGEMENT,
            starter.stuck * _STARTER_STUCK
            | starter.seems_loose() * _STARTER_LOOSE
            | self.ignition.broken * _IGNITION_BROKEN
            | self.battery.flat * _BATTERY_FLAT
            | self.key.state << _KEY_SHIFT,
        )
        self.key.remember(memory)
        self.battery.remember(memory)

    def update(self, elapsed_ms: int) -> None:
        readings, car = self._readings, self._car
        key, ignition, battery = self.key, self.ignition, self.battery
        coolant = readings.coolant_dc
        if coolant.value is not None:
            limit_dc = self._overheat_ends_dc if car.overheating else self._overheat_at_dc
            self._overheated = coolant.value >= limit_dc
        elif coolant.failed:
            self._overheated = False

        key.update(elapsed_ms)
        must_cool = self._overheated or coolant.failed
        uncooled = key.on and car.overheating and not car.cooling
        self.starter.update(readings.cranking, must_cool, uncooled, elapsed_ms)
        ignition.update(key.on, self._overheated, elapsed_ms)
        car.key_on = key.on
        car.in_use = key.on or (ignition.broken and readings.engine_running is True)
        car.engine_may_run = key.on or ignition.broken
        car.sensors_due = car.in_use or readings.really_in_use
        car.ecu_may_be_on = car.sensors_due or key.last_on or ignition.broken
        car.engine_stopped = readings.engine_running is False
        car.cranking = self.starter.cranking
        battery.update(elapsed_ms)
        car.parked = battery.parked

        if key.on:
            honoured = demand.EVERY_KIND
            if battery.parked:
                honoured &= ~demand.AC
            if battery.flat:
                honoured &= ~demand.GUESS
        else:
            honoured = demand.GUESS if car.in_use else 0
            if key.last_on:
                honoured |= demand.COOLANT | demand.OIL | demand.PRESSURE
            elif ignition.broken:
                honoured |= demand.COOLANT | demand.OIL
        car.honoured = honoured
        car.overheating = (
            self._overheated and coolant.value is not None and honoured & demand.COOLANT != 0
        )

    def needs_board(self) -> bool:
        """Is the engine running, or might it turn out to be?"""
        car = self._car
        return car.in_use or car.cranking or self.ignition.engine_shows()
