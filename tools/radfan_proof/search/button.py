"""The button, under any presses and readings, with a reset or a full flash at any step."""

from itertools import product
from typing import Any, NamedTuple

from radfan_proof.search.explore import Search, idle_board, require

_STEP_MS = 1000
_SETS, _UNDOES, _STUCK, _TEST = 3, 10, 30, 2  # In steps. Only the last is cut.
_SPEC = {"points_dc": [900, 950], "first_on_dc": 950, "limits_dc": [-100, 60]}
_SHIFTS = {None: None, 399: None, 400: -100, 931: -20, 1140: 60}  # By reading.


class Move(NamedTuple):
    pressed: bool
    key: bool = True
    coolant_dc: int | None = None
    flash_full: bool = False
    reset: bool = False


class Witness(NamedTuple):
    held: int = _STUCK
    testing: int = 0
    shift_dc: int = 0

    def after(self, move: Move) -> "Witness":
        testing = max(self.testing - 1, 0) if move.key else 0
        if move.pressed:
            return Witness(min(self.held + 1, _STUCK + 1), testing, self.shift_dc)
        shift_dc: int | None = None
        if move.key and 0 < self.held <= _STUCK:
            testing = _TEST if self.held < _SETS else testing
            if self.held >= (_UNDOES if move.flash_full else _SETS):
                shift_dc = 0 if self.held >= _UNDOES else _SHIFTS[move.coolant_dc]
        return Witness(0, testing, self.shift_dc if shift_dc is None else shift_dc)


class _Kit:
    """It stands for the fan and its strategy too."""

    def __init__(self, readings: Any) -> None:
        self.readings, self.fans, self.demands = readings, [self], list[object]()
        self.car = self.strategy = self
        self.key_on, self.full_level, self.shift_dc = True, 1, 0

    def shift_coolant(self, shift_dc: int) -> None:
        self.shift_dc = shift_dc


class ButtonSearch(Search):
    def __init__(self) -> None:
        car = idle_board("single-relay")
        self._flash, self.module = car.flash, car.source.load("radfan.features.button")
        self.module._TEST_MS -= (60 - _TEST) * _STEP_MS
        self._kit = _Kit(car.source.load("radfan.core.readings").Readings())
        self._subject = self.module.Button(_SPEC, self._kit)
        super().__init__(self._subject)

    def _boot(self, shift_dc: int) -> Any:
        rebuilt = self.module.Button(_SPEC, self._kit)
        self._kit.demands.clear()
        require(self._kit.shift_dc == shift_dc, "the shift did not outlast a reset")
        witness = Witness(_STUCK + 1, 0, shift_dc)
        return self.save(rebuilt), self._flash.files.get("radfan.shift"), witness

    def start(self) -> Any:
        self._flash.files = {}
        return self._boot(0)

    def moves(self, state: Any) -> list[Move]:
        both = (False, True)
        return [
            *(Move(*one) for one in product(both, both, _SHIFTS, both)),
            Move(False, reset=True),
        ]

    def step(self, state: Any, move: Move) -> Any:
        saved, stored, witness = state
        kit, subject = self._kit, self._subject
        self.restore(saved)
        self._flash.files = {"radfan.shift": stored} if stored else {}
        if move.reset:
            return self._boot(witness.shift_dc)
        self._flash.full, kit.key_on, kit.shift_dc = move.flash_full, move.key, witness.shift_dc
        kit.readings.button, kit.readings.coolant_dc.value = move.pressed, move.coolant_dc
        subject.after_decision(_STEP_MS)
        subject.chore(True)
        witness = witness.after(move)
        require(kit.shift_dc == witness.shift_dc, "the shift is not the one asked for")
        require((subject.test_left_ms > 0) == (witness.testing > 0), "a wrong test run")
        return self.save(), self._flash.files.get("radfan.shift"), witness
