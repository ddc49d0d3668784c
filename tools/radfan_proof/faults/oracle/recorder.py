"""The drive recorder: when it may write, when it must, and whether it tells the truth."""

from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.recording import Recording
from radfan_proof.faults.spans import (
    TICK_MS,
    Track,
    around,
    falls,
    held,
    later,
    span,
    union,
    within,
)

RULES = (
    QUIET_IN_CRANKING := "the recorder does not write in cranking",
    QUIET_IN_A_SEQUENCE := "the recorder does not write in a relay sequence",
    SAVES_AT_KEY_OFF := "the recorder saves within 5 s of key-off",
    SAVES_EACH_MINUTE := "the recorder saves every minute",
    TELLS_THE_TRUTH := "the recording shows each fan's runs",
)
_FLASH_TROUBLES = ("full flash", "slow flash", "corrupt flash", "cut in a write")
_BEGINS_MS = 1100  # After main.py, which is the time that it takes to load.
_SHIFT_MS = 1200  # Between the recording's clock and the run's, and a relay's step.
_ONE_PASS_MS = 30  # The recorder cannot look between two passes that both decide.
_THINNED_MS, _STRETCH_MS = 2000, 60_000
_CHATTER_CHANGES, _CHATTER_MS = 10, 10_000


def judge_recorder(verdict: Verdict, state: State, fans: list[Fan]) -> None:
    board, recording = state.board, state.board.recording
    writes = union(span(t, t + TICK_MS) for t in recording.drive_writes_ms)
    cranking = held(state.starter.cranking.surely & ~board.frozen & ~state.injected, 100)
    verdict.require(QUIET_IN_CRANKING, cranking, ~writes)
    for fan in fans:
        if len(fan.lines) == 3:
            passing = fan.patterns.where(lambda pattern: pattern == (1, 1, 0))
            verdict.require(QUIET_IN_A_SEQUENCE, held(passing, 50) & ~later(~passing, -50), ~writes)

    troubled = union(recording.troubles[kind] for kind in _FLASH_TROUBLES)
    able = ~(board.down & ~board.stalled | board.minimal | board.benched | troubled)
    battery = state.key.battery
    dips = battery.below(state.settings.guess.dip_below / 1000).possibly & state.key.on.possibly
    able &= ~(state.starter.cranking.possibly | dips)
    key_on = state.key.on
    key_off = falls(held(key_on.surely & able, 3000)) & ~later(key_on.possibly, -500)
    due = later(key_off, 5000) & held(able, 5000) & held(~key_on.possibly, 4400)
    verdict.require(SAVES_AT_KEY_OFF, due, within(writes, 5000))
    verdict.require(SAVES_EACH_MINUTE, held(key_on.surely & able, 60_000), within(writes, 60_000))
    _judge_first_drive(verdict, state, fans, troubled)


def _chatter(recording: Recording) -> int:
    times = ([time_ms for time_ms, _ in wire.changes] for wire in recording.wires.values())
    return union(
        span(first_ms, last_ms)
        for one in times
        for first_ms, last_ms in zip(one, one[_CHATTER_CHANGES:], strict=False)
        if last_ms - first_ms <= _CHATTER_MS
    )


def _judge_first_drive(verdict: Verdict, state: State, fans: list[Fan], troubled: int) -> None:
    """Only where the two clocks can be lined up: one boot, with the key on from its start."""
    recording, board, key = state.board.recording, state.board, state.key
    start_ms = (recording.boots[0].start_ms or 0) + _BEGINS_MS
    key_was_off = span(start_ms - 500, start_ms + 500) & ~key.ignition.closed
    late = key.ignition.exists and (key.ignition.on_can or key_was_off)
    if troubled or late or recording.boots[1:] or not recording.first_drive:
        return
    covered = span(start_ms, start_ms + recording.first_drive[-1][0] - _SHIFT_MS) & ~board.down
    thinned = within(_chatter(recording), _STRETCH_MS) * recording.first_drive_thinned

    def near(mask: int) -> int:
        return around(mask, _SHIFT_MS) | thinned & around(mask, _SHIFT_MS + _THINNED_MS)

    for number, fan in enumerate(fans):
        shown = Track((start_ms + t, on[number]) for t, on in recording.first_drive).where(bool)
        verdict.require(TELLS_THE_TRUTH, covered & shown, near(fan.running), fan.name)
        ran = held(fan.running, _ONE_PASS_MS)
        verdict.require(TELLS_THE_TRUTH, covered & ran, near(shown), fan.name)
