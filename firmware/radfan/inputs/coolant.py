"""The coolant's sensor, which has also failed if its reading cannot be true."""

from micropython import const

from radfan.core.faults import Fault
from radfan.core.readings import NOTHING_YET, SILENT
from radfan.inputs.kit import InputKit
from radfan.inputs.sensor import Sensor
from radfan.storage import backup

_WARMED_UP_DC = const(400)
_RISE_DC = const(30)
# What is known of it, as backup.COOLANT keeps that. A pause clears the low bit: the key may
# have been off, and the sensor's settings may have been mended.
_COOL = const(0)
_WARM = backup.COOLANT_WAS_WARM  # So a dead sensor's value would now be false.
_DEAD = const(2)
_NEVER_WARMS = const(3)


class CoolantSensor(Sensor):
    """An ECU sends 0 °C or -40 °C for a dead sensor, and an ADC that saturates reads its end."""

    def __init__(self, spec: dict, kit: InputKit) -> None:
        super().__init__(spec, kit)
        self._untrue = self._fault_of
        self._readings = kit.readings
        self._memory = kit.memory
        self._stuck_fault = kit.faults.add("P0125")
        self._dead_dc: int = spec["dead_dc"]  # A dead sensor reads this, or less.
        self._warm_dc: int = spec["warm_dc"]  # Nothing cools from here to there in one step.
        self._limit_ms: int = spec["cold_limit_ms"]
        self._engine_can_show: bool = spec["engine_can_show"]
        self._known = kit.memory.get(backup.COOLANT)
        self._from_dc = NOTHING_YET
        self._cold_ms = 0
        self._may_run = not self._engine_can_show  # The engine, though nothing shows it.

    def sample(self, elapsed_ms: int) -> None:
        car = self._car
        if car.sparing or not car.sensors_due:  # A battery that stays low was no start.
            self._from_dc = NOTHING_YET
            self._may_run = not self._engine_can_show
        elif car.start_shows:  # An alternator that holds 12.8 V will show nothing more.
            self._may_run = True
        if self._known == _WARM and (self.shown == SILENT or not car.sensors_due):
            self._known = _COOL  # It may really cool before it is next watched.
        Sensor.sample(self, elapsed_ms)
        self._memory.put(backup.COOLANT, self._known)

    def _fault_of(self, value: int, elapsed_ms: int) -> Fault | None:
        if self._known == _NEVER_WARMS and value <= _WARMED_UP_DC:
            return self._stuck_fault
        dead = value <= self._dead_dc
        if not dead:
            self._known = _WARM if value > self._warm_dc else _COOL
        elif self._known != _COOL:
            if self.reading.failed:  # That lasts through key cycles, until it reads warmer.
                self._known = _DEAD
            return self._open_fault

        car = self._car
        if value < self._from_dc:  # A rise counts from the coldest that it has been.
            self._from_dc = value
        if value >= _WARMED_UP_DC or value >= self._from_dc + _RISE_DC:
            self._from_dc, self._cold_ms = value, 0
        # A hybrid charges with its engine stopped.
        elif not (car.engine_stopped or self._readings.console_in_use):
            if car.engine_shows or (dead and self._may_run):
                self._cold_ms += elapsed_ms
            if self._cold_ms >= self._limit_ms:
                self._known = _NEVER_WARMS
        return None
