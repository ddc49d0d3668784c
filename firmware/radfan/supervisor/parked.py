"""Spares the battery of a car that stands with its key on, or whose ignition input is stuck."""

from micropython import const

from radfan.core.car_state import CarState
from radfan.core.readings import Readings
from radfan.core.timing import NOT_HELD, held
from radfan.storage import backup
from radfan.storage.backup import Backup

_SAVED_STEP_MS = const(4000)
_SAVED_SHIFT = const(12)  # The bits below must stay 0: release 0.1 stops the fans by them.


class Parked:
    """It needs a battery reading: no single broken wire may look like a parked car."""

    def __init__(self, spec: dict, readings: Readings, car: CarState) -> None:
        self._readings = readings
        self._car = car
        self._charging_mv: int = spec["charging_mv"]
        self._parked_after_ms: int = spec["parked_after_ms"]
        self._resting_below_mv: int = spec["resting_below_mv"]
        self._flat_below_mv: int = spec["flat_below_mv"]
        self._flat_after_ms: int = spec["flat_after_ms"]
        self.parked = self.draining = False  # The second: at a voltage too low for any alternator.

    def recall(self, was_flat: bool, memory: Backup) -> None:
        self._uncharged_ms = (memory.get(backup.PARKED) >> _SAVED_SHIFT) * _SAVED_STEP_MS
        self._low_ms = NOT_HELD
        self.flat = was_flat  # The battery cannot afford a guess.

    def remember(self, memory: Backup) -> None:
        memory.put(backup.PARKED, self._uncharged_ms // _SAVED_STEP_MS << _SAVED_SHIFT)

    def update(self, elapsed_ms: int) -> None:
        readings, car = self._readings, self._car
        battery = readings.battery_mv
        battery_mv = battery.value
        charging = battery_mv is not None and battery_mv >= self._charging_mv
        if charging or readings.engine_running or car.cranking or not car.key_on:
            self._uncharged_ms = 0
            self._low_ms = NOT_HELD
            self.parked = self.draining = self.flat = False
            return
        if battery_mv is None and not battery.pending:
            self._uncharged_ms = 0
        elif not self.parked:
            self._uncharged_ms += elapsed_ms
        self.parked = self._uncharged_ms >= self._parked_after_ms
        resting = battery_mv is not None and battery_mv < self._resting_below_mv
        self.draining = self.parked and (self.draining or resting)

        low = battery_mv is not None and battery_mv < self._flat_below_mv
        self._low_ms = held(self._low_ms, low, elapsed_ms)
        # It stays flat, since a battery seems to recover once the fans stop.
        self.flat = self.flat or self._low_ms >= self._flat_after_ms
