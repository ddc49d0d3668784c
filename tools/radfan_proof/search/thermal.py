"""The fan module's thermal stops, under any readings, with a reset at any step."""

from itertools import product
from typing import Any, NamedTuple

from radfan_proof.search.explore import Frozen, Outcome, explore, idle_board, require
from radfan_tools.config.compile import compile_config

_STEP_MS = 10_000
_FEEDBACK_MS = 120_000
# On and either side of each threshold, and failed.
_LOGIC_DC = (1199, 1200, 1349, 1350, None)
_POWER_DC = (1349, 1350, 1351, 1449, 1450, None)
_MOVES = [*product(_LOGIC_DC, _POWER_DC, (60, 900, 0), (True, False)), None]


class Witness(NamedTuple):
    logic_stop: bool = False
    power_stop: bool = False
    stopped_ms: int = -1


State = tuple[tuple[Any, ...], Witness]


class ThermalSearch:
    def __init__(self) -> None:
        car = idle_board("jlr-module")
        self._load = car.source.load
        self._config = compile_config(car.installation)
        self._readings = self._load("radfan.core.readings").Readings()
        self.supervisor_class = self._load("radfan.supervisor.module").ModuleSupervisor

    def _boot(self) -> None:
        load, spec = self._load, self._config["fans"][0]
        self._car = load("radfan.core.car_state").CarState()
        self._motor = load("radfan.runtime.builders").build_fan(spec, self._car)
        faults, memory = load("radfan.core.faults").Faults(), load("radfan.storage.backup").Backup()
        self._subject = self.supervisor_class(
            self._config["supervisor"],
            [self._motor],
            self._readings,
            self._car,
            faults,
            memory,
            None,
        )
        self._subject.recall(0, False)
        self._frozen = Frozen(self._subject)

    def _step(self, state: State, move: Any) -> State:
        self._frozen.restore(state[0])
        witness = state[1]
        if move is None:
            self._subject.remember()
            self._boot()
            return self._frozen.save(), witness
        readings = self._readings
        logic_dc, power_dc, duty_permille, readings.ignition = move
        for reading, value in (
            (readings.logic_temp_dc, logic_dc),
            (readings.power_temp_dc, power_dc),
        ):
            reading.value, reading.wired = value, True
        readings.command_permille.value = duty_permille
        self._subject.update(False, _STEP_MS)

        logic_stop, power_stop = witness[:2]
        if logic_dc is not None:
            logic_stop = logic_dc >= 1350 or (logic_stop and not logic_dc < 1200)
        if power_dc is not None:
            power_stop = power_dc >= 1450 or (power_stop and not power_dc <= 1350)
        stopped_ms = -1
        if logic_stop or power_stop:
            stopped_ms = 0 if witness.stopped_ms < 0 else witness.stopped_ms + _STEP_MS
        level = self._motor.level
        should_run = stopped_ms < 0 and readings.ignition and duty_permille != 60
        require(bool(level) == should_run, f"the motor is at {level}")
        require(level <= 500 or None not in (logic_dc, power_dc), "a failed sensor did not cap it")
        require(level <= 505 or power_dc != 1449, "it was not derated")
        require(self._car.feedback == (stopped_ms >= _FEEDBACK_MS), "feedback is wrong")
        return self._frozen.save(), Witness(logic_stop, power_stop, min(stopped_ms, _FEEDBACK_MS))

    def run(self) -> Outcome[State]:
        self._boot()
        return explore([(self._frozen.save(), Witness())], lambda state: _MOVES, self._step)
