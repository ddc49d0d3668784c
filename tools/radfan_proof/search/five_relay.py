"""The five-relay sequencer, under any demand, with a reset or a crash at any pin write."""

from contextlib import suppress
from functools import cache
from typing import Any

from radfan_proof.circuit_rules import Circuit
from radfan_proof.search.explore import Outcome, Search, idle_board
from radfan_tools.config.compile import compile_config
from radfan_tools.fake.chip import POWER_ON, REQUESTED, Reset

_PATTERNS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 1)]  # By level.
_BUSY_GAPS_MS = (20, 21, 100)  # Between calls, part-way through a sequence.
_IDLE_GAPS_MS = (20, 100, 2400)  # Otherwise a flash write may stall it.
_CUTS = ("crash", "reset", "power cut")
_MOST_WRITES = 3

State = tuple[tuple[Any, ...], Circuit]


class FiveRelaySearch(Search):
    def __init__(self) -> None:
        # An ESP32, which may hold its pins through a reset. No time passes in one: the worst case.
        car = self._car = idle_board("gm-five-relay", "board=esp32-devkit")
        car.on_outputs_changed = self._on_write  # type: ignore[method-assign]
        self._spec = dict(compile_config(car.installation)["outputs"])["fans"]
        self._pads = [car.chip.pads[self._spec[line]["pin"]] for line in ("low", "mid", "high")]
        self.sequencer_class = car.source.load("radfan.outputs.five_relay").FiveRelay
        self._circuit = Circuit()
        self._writes_left = -1
        self._sequencer = self.sequencer_class(self._spec)
        super().__init__(self._sequencer)

    def _on_write(self) -> None:
        self._circuit = self._circuit.after_write(tuple(self._car.outputs))
        self._writes_left -= 1
        if self._writes_left == 0:
            raise Reset(REQUESTED)

    def start(self) -> State:
        self._writes_left = -1
        self._booted = self.save(self.sequencer_class(self._spec))
        return self._booted, Circuit()

    def step(self, state: State, move: tuple[int, int, str | None, int]) -> State:
        level, wait_ms, cut, after_writes = move
        self.restore(state[0])
        self._circuit = state[1].after_wait(wait_ms)
        for pad, on in zip(self._pads, self._circuit.pins, strict=True):
            pad.mode, pad.latch = "out", on
        self._car.outputs = list(self._circuit.pins)
        self._writes_left = after_writes if cut else -1
        with suppress(Reset):
            if not cut or after_writes:
                self._sequencer.drive(level, wait_ms)
        uncut, self._writes_left = self._writes_left > 0, -1
        if cut and not uncut:  # One after the last write is the next state's to try.
            if cut == "crash":
                self._sequencer.release()
            self._car.chip.reset(POWER_ON if cut == "power cut" else REQUESTED)
            self.sequencer_class(self._spec)
            return self._booted, self._circuit
        for relay in self._sequencer.relays:
            relay.take_closings()
        # Any wait that has run out is the same wait.
        self._sequencer._wait_ms = max(self._sequencer._wait_ms, 0)
        return self.save(), self._circuit

    def moves(self, state: State) -> list[tuple[int, int, str | None, int]]:
        self.restore(state[0])
        gaps_ms = _BUSY_GAPS_MS if self._sequencer.busy else _IDLE_GAPS_MS
        levels = range(len(_PATTERNS))
        return [(level, gap_ms, None, 0) for level in levels for gap_ms in gaps_ms] + [
            (level, 20, cut, writes)
            for level in levels
            for cut in _CUTS
            for writes in range(level > 0, _MOST_WRITES + 1)
        ]

    def slowest_ms(self, outcome: Outcome) -> float:
        """The longest time from any state to any demand that is then held."""

        @cache
        def time_to_ms(state: State, level: int) -> float:
            after = self.step(state, (level, 20, None, 0))
            if after[1].pins == _PATTERNS[level]:
                return 20
            return float("inf") if after == state else 20 + time_to_ms(after, level)

        return max(time_to_ms(state, level) for state in outcome.states for level in range(4))
