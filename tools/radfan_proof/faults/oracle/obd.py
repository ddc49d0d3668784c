"""What a board may send on a car's bus, and when."""

from itertools import pairwise

from radfan_proof.faults.oracle.board import Board
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.recording import SILENT, Sent
from radfan_proof.faults.spans import TICK_MS, falls, held, span, union, within

RULES = (
    QUIET := "nothing is sent with the key off, in minimal mode or in a pause",
    ONLY_REQUESTS := "only service 01 requests are sent",
    PACED := "at most ten requests a second",
    BACKS_OFF := "it backs off after an error",
    RIGHT_RATE := "nothing is sent at the wrong rate on a bus with traffic",
    GIVES_WAY := "it gives way to a scan tool",
    ASKS := "the coolant is asked for every 2 s",
)
_REQUEST_KEYS = (0x7DF, 0x7E0, 0x38DB33F1, 0x38DA10F1)
_STARTS_MS = 2400  # To listen, to change its rate, and to find the car's width.
_LONGEST_BACK_OFF_MS = 8000
_AFTER_A_TOOL_MS = 3600
_BACK_OFFS_MS = (400, 500, 1000, 2000)  # The least, after each error in a row.


def _at(sent: list[Sent]) -> int:
    return union(span(one.time_ms, one.time_ms + TICK_MS) for one in sent)


class Asking:
    def __init__(self, board: Board) -> None:
        wires, troubles = board.recording.wires, board.recording.troubles
        self.key_on = wires["ignition"].where(bool)
        self.scan_tool = troubles["scan tool"]
        self.unanswered = wires["coolant_c"].where(lambda value: value == SILENT)
        self.deaf = troubles["dead mcp2515"] | troubles["mcp2515 reset"] | troubles["flooded bus"]
        starting = ~self.key_on | board.down | board.minimal | self.deaf | self.unanswered
        # The longer that a car has not answered, the longer the board may wait to try again.
        failing = self.unanswered & self.key_on
        backing_off = union(
            within(held(failing, ms // 4), ms + _STARTS_MS)
            for ms in (1000, 4000, _LONGEST_BACK_OFF_MS)
        )
        self.may_pause = within(starting, _STARTS_MS) | backing_off
        self.may_pause |= within(falls(self.scan_tool), _AFTER_A_TOOL_MS)


def judge_obd(verdict: Verdict, board: Board) -> None:
    recording = board.recording
    sent = recording.sent
    if not recording.installation.obd_inputs:
        verdict.require(QUIET, _at(sent), 0)
        return
    asking, sends = Asking(board), _at(sent)
    barred = held(~asking.key_on, 2 * TICK_MS) | board.minimal | held(board.paused, TICK_MS)
    verdict.require(QUIET, barred, ~sends)
    pids = {entry.pid for entry in recording.installation.obd_inputs.values()}
    for one in sent:
        proper = one.key in _REQUEST_KEYS and len(one.data) == 8 and one.data[:2] == b"\x02\x01"
        verdict.require_at(ONLY_REQUESTS, one.time_ms, proper and one.data[2] in pids)
    errors, afresh = 0, ~asking.key_on | board.restarting | asking.scan_tool
    for before, one in pairwise(sent):
        gap_ms = one.time_ms - before.time_ms
        verdict.require_at(PACED, one.time_ms, gap_ms >= 100)
        errors = 0 if before.taken or afresh & span(before.time_ms, one.time_ms) else errors + 1
        # A chip that is reset or dead cannot tell the board what became of a frame.
        if errors and not within(asking.deaf, 1000) & span(one.time_ms, one.time_ms + TICK_MS):
            least_ms = _BACK_OFFS_MS[min(errors, len(_BACK_OFFS_MS)) - 1]
            verdict.require_at(BACKS_OFF, one.time_ms, gap_ms >= least_ms)
        else:
            errors = 0
    verdict.require(
        RIGHT_RATE, recording.troubles["250 kbit/s car"], ~_at([s for s in sent if not s.taken])
    )
    hears = ~within(board.down | asking.deaf | ~asking.key_on, 1000)
    verdict.require(GIVES_WAY, held(asking.scan_tool & hears, 450), ~sends)
    free = held(~asking.may_pause & ~asking.scan_tool, 2000)
    verdict.require(ASKS, free, within(_at([one for one in sent if one.data[2] == 5]), 2000))
