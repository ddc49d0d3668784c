"""Adds a drive up into its summary, as it goes."""

from radfan.core import reasons
from radfan.core.car_state import CarState
from radfan.core.readings import Readings
from radfan.storage import summary as s
from radfan.supervisor.fan import Fan

_MOVING_KMH = 5
_WARM_BY_S = 900
_SETTLED_AFTER_S = 120  # By then, the heat that the car arrived with has gone.
# With no speed wire, fans that stay off for longer show that the car has driven on.
_LONGEST_REST_S = 240
_SHORTEST_PULL_S = 20
_STEADY_AFTER_S = 6
_MOST_MOTOR_S = 180
_FOR_COOLANT = (reasons.COOLANT, reasons.MINIMUM_RUN, reasons.OVERHEAT)


class Tally:
    def __init__(self, readings: Readings, car: CarState, fans: list[Fan]) -> None:
        self._readings = readings
        self._car = car
        self._fans = fans
        self._motors = [getattr(readings, name) for name in s.MOTOR_READINGS]
        self._level = self._steady_s = 0
        self._run_s = self._rest_s = self._rest_sum_dc = 0
        self._from_dc = 0  # When this run or rest began.
        self._first_permille = 0  # This run's, for as long as it stays at that.
        self._settled = self._any_runs = False

    def count_start(self, summary: list[int]) -> None:
        """At every change, since a run may be over before the next `add`."""
        runs = False
        for fan in self._fans:
            runs = runs or fan.level > 0
        summary[s.STARTS] += runs and not self._any_runs
        self._any_runs = runs

    def add(self, summary: list[int], seconds: int) -> None:
        """It must not allocate."""
        readings, car = self._readings, self._car
        level = permille = 0
        for_coolant = True
        for fan in self._fans:
            if fan.level:
                level += fan.level
                permille += 1000 * fan.level // fan.strategy.full_level
                for_coolant = for_coolant and fan.reason in _FOR_COOLANT
        self.count_start(summary)
        self._steady_s = self._steady_s + seconds if level == self._level else 0
        self._level = level
        if car.key_on:
            summary[s.KEY_S] += seconds
            summary[s.FAN_S] += seconds if level else 0
        running = car.key_on and not car.engine_stopped
        if running and level and self._steady_s >= _STEADY_AFTER_S:
            self._add_motors(summary, seconds)

        coolant_dc = readings.coolant_dc.value
        if coolant_dc is None:
            self._run_s, self._settled = 0, False
            return
        if summary[s.START_DC] == s.NO_DC:
            summary[s.START_DC] = coolant_dc
        if coolant_dc > summary[s.PEAK_DC]:
            summary[s.PEAK_DC] = coolant_dc
        if running and summary[s.PEAK_DC] < s.WARM_DC:
            summary[s.WARM_UP_S] += seconds
        if running and (summary[s.PEAK_DC] >= s.WARM_DC or summary[s.WARM_UP_S] > _WARM_BY_S):
            summary[s.RUNNING_S] += seconds
            summary[s.RUNNING_DC] += seconds * coolant_dc
        moving = (readings.speed_kmh.value or 0) >= _MOVING_KMH
        if moving or not (running and for_coolant) or (readings.ac and readings.blower):
            self._end_pull(summary, coolant_dc, _SHORTEST_PULL_S)
            self._run_s, self._settled = 0, False
        elif level:
            self._add_run(summary, coolant_dc, permille // len(self._fans), seconds)
        else:
            self._add_rest(summary, coolant_dc, seconds)

    def _add_motors(self, summary: list[int], seconds: int) -> None:
        if self._level < summary[s.MOTOR_LEVEL] or not summary[s.MOTOR_S]:
            summary[s.MOTOR_LEVEL] = self._level
            for place in range(s.MOTOR_S, s.CODES):
                summary[place] = 0
        if self._level == summary[s.MOTOR_LEVEL] and summary[s.MOTOR_S] < _MOST_MOTOR_S:
            for reading in self._motors:
                if reading.wired and not (reading.value is not None and reading.value < 50_000):
                    return
            summary[s.MOTOR_S] += seconds
            place = s.MOTOR_SUMS
            for reading in self._motors:
                summary[place] += seconds * (reading.value or 0)
                place += 1

    def _add_run(self, summary: list[int], coolant_dc: int, permille: int, seconds: int) -> None:
        if not self._run_s:
            if self._settled:  # The rest before it was part of one spell of standing.
                summary[s.REST_S] += self._rest_s
                summary[s.REST_DC] += coolant_dc - self._from_dc
                summary[s.STANDING_S] += self._rest_s
                summary[s.STANDING_DC] += self._rest_sum_dc
            self._from_dc, self._first_permille = coolant_dc, permille
        elif self._run_s <= _STEADY_AFTER_S:  # A second fan starts a little later.
            self._first_permille = permille
        elif permille != self._first_permille:
            self._end_pull(summary, coolant_dc, _SHORTEST_PULL_S)
        self._run_s += seconds
        self._settled = self._settled or self._run_s > _SETTLED_AFTER_S
        if self._settled:
            summary[s.STANDING_S] += seconds
            summary[s.STANDING_PERMILLE] += seconds * permille
            summary[s.STANDING_DC] += seconds * coolant_dc

    def _add_rest(self, summary: list[int], coolant_dc: int, seconds: int) -> None:
        if self._run_s:
            self._end_pull(summary, coolant_dc, 1)
            self._from_dc, self._settled = coolant_dc, True
            self._run_s = self._rest_s = self._rest_sum_dc = 0
        if self._settled:
            self._rest_s += seconds
            self._rest_sum_dc += seconds * coolant_dc
            self._settled = self._rest_s <= _LONGEST_REST_S

    def _end_pull(self, summary: list[int], coolant_dc: int, least_s: int) -> None:
        if self._first_permille and self._run_s >= least_s:
            summary[s.PULL_S] += self._run_s
            summary[s.PULL_DC] += self._from_dc - coolant_dc
        self._first_permille = 0
