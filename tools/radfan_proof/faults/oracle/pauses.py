"""When control is given up, for Ctrl-C, an update or a service."""

from radfan_proof.faults.oracle.board import Board
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.readings import Switch
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.recording import CTRL_C
from radfan_proof.faults.spans import held, latch, rises, span, union, within

_UPDATE_MS = 8000
_KEY_ON_MS = 1000


def judge_pauses(verdict: Verdict, board: Board, fans: list[Fan]) -> None:
    recording = board.recording
    interrupted = union(span(r.sent_ms) for r in recording.requests if r.line == CTRL_C)
    # A hang on the way out delays it until the watchdog's reset.
    asked = interrupted | within(latch(board.leaving, ~board.leaving & ~board.hung), 2000)
    verdict.require("a pause is asked for", rises(board.paused), asked)
    updating = board.paused & ~board.serviced
    verdict.require("an abandoned pause ends", updating, ~held(updating, _UPDATE_MS + 50))

    safe = {fan.name: fan.pins_off for fan in fans}
    for slot in recording.installation.preset.outputs:
        if not slot.fan and board.has_output(slot.name):
            on = board.output_on(slot.name)
            safe[slot.name] = on if slot.name == "power_hold" else ~on
    lags_ms = {fan.name: fan.lag_ms for fan in fans}
    for name, holds in safe.items():
        given_up = held(board.paused, 20 + lags_ms.get(name, 0))
        verdict.require("safe state when control is given up", given_up, holds, name)

    if "ignition" in recording.installation.wired_inputs:
        closed = Switch(board, "ignition").closed
        was_off = held(~closed & board.serviced & board.paused, _KEY_ON_MS // 2)
        key_on = held(closed, _KEY_ON_MS) & within(was_off, _KEY_ON_MS + 100)
        verdict.require("a service pause ends at key-on", key_on, ~board.serviced)
