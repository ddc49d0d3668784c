"""After-run and its flash counter, under any inputs, with a reset or a power cut at any step.

Its times are cut to a few steps of 100 ms. The code only adds and compares them.
"""

from functools import cache
from itertools import product
from typing import Any, NamedTuple

from radfan.storage import record
from radfan_proof.search.explore import Search, idle_board, require

_STEP_MS = 100
_POWER_ON_RUNS = 2
_SPEC = {
    "coolant_above_dc": 1100,
    "fuel_above_dc": 700,
    "duration_ms": 200,
    "window_ms": 100,
    "trigger_grace_ms": 100,
    "battery_below_mv": 11_500,
    "battery_delay_ms": 100,
    "power_on_runs": _POWER_ON_RUNS,
}
_WINDOW_STEPS = _SPEC["window_ms"] // _STEP_MS + 1  # It includes its last moment.
_HOT, _COOL, _FAILED = "hot", "cool", "failed"
_SENSOR = (_HOT, _COOL, _FAILED)


class Move(NamedTuple):
    key: str = "off"
    coolant: str = _FAILED
    fuel: str = _FAILED
    trigger: bool = False
    battery_low: bool = False
    event: str | None = None


class Witness(NamedTuple):
    """What has happened in this key cycle, from the inputs and the answer alone."""

    starts: int = 0
    ran_ms: int = 0
    running: bool = False
    due: bool = False  # Heat inside the window, or the trigger, has called for a run.
    overdue_steps: int = 0
    excused: bool = False  # It was due, but the battery or the count in flash forbade it.
    window_steps: int = 0
    coolant: str = _FAILED  # The last good reading, unless it had failed by key-off.
    fuel: str = _FAILED
    trigger_age: int = 3
    low_steps: int = 0
    unattended: bool = True  # No ignition since power-on.
    unattended_starts: int = 0
    flash_failed: bool = False  # Since boot. A write that fails is not tried again.
    cool_steps: int = 0  # Of the run, with `stop_below`.

    def after(self, move: Move, running: bool, runs_left: bool, stops: bool) -> "Witness":
        trigger_age = 0 if move.trigger else min(self.trigger_age + 1, 3)
        if move.key != "off":
            require(not running, "it ran with the key on")
            unattended = self.unattended and move.key != "on"
            return Witness(
                coolant=move.coolant,
                fuel=move.fuel,
                trigger_age=trigger_age,
                unattended=unattended,
                unattended_starts=self.unattended_starts * unattended,
                flash_failed=self.flash_failed,
            )
        coolant = self.coolant if move.coolant == _FAILED else move.coolant
        fuel = self.fuel if move.fuel == _FAILED else move.fuel
        hot = _HOT in (coolant, fuel) and _COOL not in (coolant, fuel)
        due = self.due or (hot and self.window_steps < _WINDOW_STEPS) or trigger_age <= 2
        low_steps = min(self.low_steps + 1, 2) if move.battery_low else 0
        forbidden = low_steps == 2 or (self.unattended and (self.flash_failed or not runs_left))
        cool_steps = self.cool_steps + 1 if stops and self.running and move.coolant == _COOL else 0
        started = running and not self.running
        starts = self.starts + started
        excused = not starts and (self.excused or (due and forbidden))
        now = Witness(
            starts,
            self.ran_ms + running * _STEP_MS,
            running,
            due,
            self.overdue_steps + 1 if due and not (starts or excused) else 0,
            excused,
            min(self.window_steps + 1, _WINDOW_STEPS),
            coolant,
            fuel,
            trigger_age,
            low_steps,
            self.unattended,
            self.unattended_starts + (started and self.unattended),
            self.flash_failed,
            cool_steps * running,
        )
        require(now.starts <= 1, "it ran twice in one key cycle")
        duration_ms = _SPEC["duration_ms"] + stops * _STEP_MS
        require(now.ran_ms <= duration_ms and now.cool_steps < 2, "it ran too long")
        require(due or not running, "it started without a cause")
        # After a power-on it is counted in flash first, which takes a step.
        require(now.overdue_steps <= self.unattended, "it was due and did not start")
        require(low_steps < 2 or not running, "it ran on a low battery")
        require(now.unattended_starts <= _POWER_ON_RUNS, "power cuts gave too many runs")
        if self.running and not running:
            require(now.ran_ms == duration_ms or 2 in (low_steps, cool_steps), "it stopped early")
        if due:  # The cause no longer matters, and dropping it keeps the search small.
            now = now._replace(coolant=_FAILED, fuel=_FAILED, window_steps=_WINDOW_STEPS)
        return now


_MOVES = [
    Move(*inputs) for inputs in product(("off",), _SENSOR, _SENSOR, (False, True), (False, True))
] + [
    *(Move(key, _HOT, _HOT, trigger) for key in ("on", "cranking") for trigger in (False, True)),
    Move("on", _COOL, _FAILED),
    Move(event="reset"),
    Move(event="power cut"),
    Move(event="flash fills or clears"),
]


@cache
def _counted_runs(stored: bytes | None) -> int:
    return int((record.unpack("radfan-runs 1", stored or b"") or {"runs": 0})["runs"])


class AfterRunSearch(Search):
    def __init__(self, stops_when_cool: bool = False) -> None:
        self._spec = _SPEC | (
            {"stop_below_dc": 1101, "duration_ms": 300} if stops_when_cool else {}
        )
        self._moves = [move for move in _MOVES if not (stops_when_cool and move.battery_low)]
        car = idle_board("landrover-v8")
        self._flash, load = car.flash, car.source.load
        load("radfan.core.timing").FOREVER_MS = 2 * _STEP_MS
        self._readings = load("radfan.core.readings").Readings()
        self._faults_class = load("radfan.core.faults").Faults
        load("radfan.supervisor.after_run")._COOL_FOR_MS -= 10_000 - _STEP_MS
        self.after_run_class = load("radfan.supervisor.after_run").AfterRun
        self._subject = self._boot(0)
        super().__init__(self._subject)

    def _boot(self, saved: int) -> Any:
        subject = self.after_run_class(self._spec, self._faults_class())
        subject.restore(saved, 0)
        return subject

    def _state(self, witness: Witness, rebuilt: object = None) -> Any:
        return self.save(rebuilt), self._flash.files.get("radfan.runs"), self._flash.full, witness

    def start(self) -> Any:
        self._flash.files, self._flash.full = {}, False
        return self._state(Witness(), self._boot(0))

    def moves(self, state: Any) -> list[Move]:
        return self._moves

    def step(self, state: Any, move: Move) -> Any:
        saved, stored, self._flash.full, witness = state
        self.restore(saved)
        self._flash.files = {"radfan.runs": stored} if stored else {}
        if move.event == "reset":
            witness = witness._replace(low_steps=0, cool_steps=0, overdue_steps=0, trigger_age=3)
            return self._state(witness, self._boot(self._subject.save()))
        if move.event == "power cut":
            return self._state(Witness(unattended_starts=witness.unattended_starts), self._boot(0))
        if move.event:
            self._flash.full = not self._flash.full
            return self._state(witness)
        readings = self._readings
        readings.after_run_trigger = move.trigger
        readings.coolant_dc.value = {_HOT: 1101, _COOL: 1100, _FAILED: None}[move.coolant]
        readings.fuel_dc.value = {_HOT: 701, _COOL: 700, _FAILED: None}[move.fuel]
        readings.coolant_dc.failed = move.coolant == _FAILED
        readings.fuel_dc.failed = move.fuel == _FAILED
        readings.battery_mv.value = 11_499 if move.battery_low else 11_500
        running = self._subject.update(readings, move.key == "on", move.key == "cranking", _STEP_MS)
        runs_left = _counted_runs(stored) < _POWER_ON_RUNS
        writes: list[bool] = []
        self._flash.before_change = lambda: writes.append(self._flash.full)
        self._subject.runs.chore(True)
        # Once ignition has been on, nothing waits for the count.
        failed = (witness.flash_failed or any(writes)) and witness.unattended
        witness = witness._replace(flash_failed=failed)
        return self._state(witness.after(move, running, runs_left, "stop_below_dc" in self._spec))
