"""Holds one recording against every rule."""

from radfan_proof.faults.oracle.board import POLL_MS, Board
from radfan_proof.faults.oracle.codes import car_codes, judge_codes
from radfan_proof.faults.oracle.fans import Fan, judge_circuit, judge_ramp, wired_fans
from radfan_proof.faults.oracle.hot_engine import judge_hot_engine
from radfan_proof.faults.oracle.lamp import judge_lamp
from radfan_proof.faults.oracle.levels import judge_levels
from radfan_proof.faults.oracle.module import judge_module
from radfan_proof.faults.oracle.obd import judge_obd
from radfan_proof.faults.oracle.order import Order
from radfan_proof.faults.oracle.pacing import judge_pacing
from radfan_proof.faults.oracle.pauses import judge_pauses
from radfan_proof.faults.oracle.recorder import judge_recorder
from radfan_proof.faults.oracle.signals import judge_signals
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.recording import Recording
from radfan_proof.faults.spans import rises, within


def judge(recording: Recording) -> Verdict:
    verdict, fans = Verdict(recording.end_ms), wired_fans(recording)
    board = Board(recording, sum(fan.settles_ms for fan in fans))
    judge_circuit(verdict, board, fans)
    judge_pauses(verdict, board, fans)
    judge_obd(verdict, board)
    if "command_pct" in recording.installation.inputs:
        judge_module(verdict, board, fans[0])
    else:
        _judge_car(verdict, board, fans)
    return verdict


def _judge_car(verdict: Verdict, board: Board, fans: list[Fan]) -> None:
    state = State(board)
    order = Order(state, fans)
    # With bare wires and ignition on CAN, the voltage alone stands for the key.
    by_volts = board.bare if state.key.ignition.on_can else 0
    board.judge_resets(verdict, state.key.on.open_during(by_volts))
    judge_levels(verdict, state, order)
    judge_pacing(verdict, state, order)
    for fan in fans:
        if fan.is_pwm:
            judge_ramp(verdict, board, fan, state.settings.timing.ramp)
    judge_codes(verdict, board, car_codes(state, order))
    # P2534 comes with a fan's start, and can go again between two looks at the codes.
    unseen_code = state.key.wire_broken.possibly & within(rises(order.running), POLL_MS)
    judge_lamp(verdict, board, state.key.in_use.open_during(board.bare), unseen_code)
    judge_signals(verdict, state, order)
    judge_hot_engine(verdict, state, order)
    judge_recorder(verdict, state, fans)
    verdict.notes |= state.notes()
