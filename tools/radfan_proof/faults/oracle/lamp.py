"""The warning lamp: dark when parked, a self-test at key-on, and the most urgent fault."""

from radfan_proof.faults.oracle.board import POLL_MS, SLACK_MS, Board
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import (
    Maybe,
    around,
    exactly,
    held,
    later,
    perhaps,
    rises,
    span,
    stretches,
    union,
    within,
)
from radfan_tools.schema.fault_codes import FAULTS

_SELF_TEST_MS = 1000
_LONGEST_COUNT_MS = 7000  # Seven blinks and their pause. A count is finished before the next.
_COUNT_ENDS_MS = 1500  # With a gap this long.
_LONGEST_GAP_MS = 3500
_ALARM, _ALARM_STARTS_MS, _ALARM_GAP_MS = 1, 1500, 600


def judge_lamp(verdict: Verdict, board: Board, in_use: Maybe, unseen_code: int = 0) -> None:
    if not board.has_output("warning_lamp"):
        return
    lit, codes = board.output_on("warning_lamp"), board.recording.codes
    shows = in_use.possibly | around(codes.where(lambda active: "P2534" in active), POLL_MS)
    shows |= unseen_code
    begins = in_use.possibly & within(~in_use.surely | board.down, 50)
    testing = within(begins, _SELF_TEST_MS + 2 * SLACK_MS)
    faulty = within(around(codes.where(bool), POLL_MS), _LONGEST_COUNT_MS)
    faulty |= around(board.restarting, POLL_MS)  # A code can come and go between two looks.
    steady = exactly(board.minimal) & in_use
    board.judge_output(verdict, "warning_lamp", steady | perhaps(shows & (testing | faulty)))

    normal = ~board.down & ~board.minimal
    watched = in_use.surely & normal
    key_on = rises(in_use.surely) & within(held(~shows & normal, SLACK_MS), 2 * SLACK_MS)
    testing_now = later(key_on, 2 * SLACK_MS) & held(watched, 2 * SLACK_MS)
    verdict.require("the lamp tests itself", testing_now, within(lit, 2 * SLACK_MS))

    by_blinks: dict[int, list[int]] = {}
    for active, mask in codes.masks.items():
        if known := [FAULTS[code].blinks for code in active if code in FAULTS]:
            by_blinks.setdefault(min(known), []).append(mask)
    for blinks, masks in by_blinks.items():
        showing = watched & ~around(~union(masks), POLL_MS)
        if blinks == _ALARM:
            settled, gap_ms = held(showing, _ALARM_STARTS_MS), _ALARM_GAP_MS
        else:
            settled, gap_ms = held(showing, _LONGEST_COUNT_MS), _LONGEST_GAP_MS
            _judge_counts(verdict, lit, settled & verdict.whole_run, blinks)
        blinking = within(lit, gap_ms) & within(~lit, gap_ms)
        verdict.require("the lamp shows a fault", settled, blinking)


def _judge_counts(verdict: Verdict, lit: int, settled: int, blinks: int) -> None:
    for start_ms, end_ms in stretches(within(lit, _COUNT_ENDS_MS), verdict.end_ms):
        count = span(start_ms, end_ms + SLACK_MS)
        if not count & ~settled:
            shown = (rises(lit) & span(start_ms, end_ms)).bit_count()
            verdict.require_at(
                "the lamp counts out the fault", start_ms, shown == blinks, str(shown)
            )
