"""What a fan's own sensors and feedback show of it."""

from radfan_proof.faults.oracle.board import POLL_MS, SLACK_MS
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import (
    ALWAYS,
    NEVER,
    Maybe,
    any_of,
    around,
    held,
    latch,
    later,
    rises,
    union,
    within,
)

_MOTORS = (("fan_current_a", "fan_rpm"), ("fan2_current_a", "fan2_rpm"))
_FEEDBACK_MS = 250


class Motors:
    """The one or two motors of a fan."""

    def __init__(self, state: State, fan: Fan, fans: list[Fan], powered: Maybe) -> None:
        board, check = state.board, state.settings.fan_check
        self._state, self._fan = state, fan
        ramp_ms = 1_000_000 // state.settings.timing.ramp if fan.is_pwm else 0
        spin_up_ms = check.spin_up + ramp_ms
        # Its level is decided a little before the pins show it, and each relay has its inrush.
        changes = union(rises(mask) for mask in fan.patterns.masks.values())
        steady = (
            fan.running & ~within(changes, fan.step_ms + fan.dead_ms)
            if not fan.is_pwm
            else fan.running
        )
        on = board.timer(Maybe(steady, around(fan.running, 100)), spin_up_ms)
        off = board.timer(
            Maybe(~around(fan.running, fan.dead_ms + 100), around(~fan.running, 100)), spin_up_ms
        )
        fast = ALWAYS
        if fan.is_pwm:
            fast = Maybe(
                ~around(~fan.at_least(check.judge_from + 20), SLACK_MS),
                around(fan.at_least(check.judge_from), ramp_ms),
            )
        at_rest = board.timer(~powered, check.spin_down)

        def confirmed(condition: Maybe) -> Maybe:
            return board.timer(condition, check.confirm, 2 * SLACK_MS)

        self.still = self.jammed = self.runs_on = NEVER
        stalled_now, jammed_now = [], NEVER
        all_look_stalled, looks_jammed = -1, 0
        for number, names in enumerate(_MOTORS):
            current, speed = map(state.sensor, names)
            if fans[min(number, len(fans) - 1)] is not fan or not (current.exists or speed.exists):
                continue
            draws, turns = current.above(check.running_above / 10), speed.above(check.turning_above)
            jam = on & current.above(check.jammed_above / 10)
            idle = current.known & ~draws
            still = on & fast & ~jam & ((speed.known & ~turns) | (idle & ~speed.known))
            well = confirmed(on & fast & ~jam & ~still & ~idle)
            all_look_stalled &= (jam | still).surely
            looks_jammed |= jam.surely
            jam, still = confirmed(jam), confirmed(still)
            self.jammed |= jam.until(well | still | board.reset)
            self.still |= still.until(well | jam | board.reset)
            runs_on = off & (draws | (~current.known & turns & at_rest))
            stopped = off & (idle | (~current.known & ~turns))
            self.runs_on |= confirmed(runs_on).until(confirmed(stopped) | board.reset)
            stalled_now.append(jam | still)
            jammed_now |= jam
        self.stalled = self.still | self.jammed
        all_stalled = ~any_of(~stalled for stalled in stalled_now) if stalled_now else NEVER
        self._jam_shows = all_look_stalled & looks_jammed

        # A rest begins at a stop, or just before one that had another cause.
        may_rest, may_be_jam = (within(m.possibly, SLACK_MS) for m in (all_stalled, jammed_now))
        stop = fan.stops & may_rest
        hot = state.overheat.surely | state.coolant_failed.surely
        long_rest = latch(stop & may_be_jam, fan.starts | board.restarting)
        long_rest &= within(stop, check.retry_every + SLACK_MS)
        long_rest &= ~held(hot, check.short_rest + SLACK_MS)
        self.resting = (
            around(stop, SLACK_MS) | within(stop, check.short_rest + SLACK_MS) | long_rest
        )

        feedback = state.switch(f"feedback_{fan.name}")
        low = feedback.on if feedback.on_can else board.noticed(feedback.closed, _FEEDBACK_MS)
        self.reports = NEVER
        if feedback.exists:
            self.reports = board.timer(low & powered, state.settings.timing.feedback)

    def judge(self, verdict: Verdict, wanted: int) -> None:
        """`wanted` is when nothing else could stop the fan."""
        state, fan, check = self._state, self._fan, self._state.settings.fan_check
        jam = self._jam_shows & wanted
        too_long = held(jam & fan.running, check.confirm + 2 * SLACK_MS)
        verdict.require("a jammed fan is stopped", jam, ~too_long, fan.name)
        stop = fan.stops & within(jam, 50) & ~around(~wanted, 2 * SLACK_MS)
        reported = state.board.recording.codes.where(lambda active: "P0484" in active)
        verdict.require("P0484 appears", later(stop, POLL_MS) & wanted, reported)
        urgent = (state.overheat | state.coolant.failed).possibly | state.overridden
        for cut_short, length_ms in ((urgent, check.retry_every), (0, check.short_rest)):
            rests = latch(stop, state.board.down | cut_short) & within(
                stop, length_ms - 2 * SLACK_MS
            )
            verdict.require("a jammed fan rests", rests, ~fan.starts, fan.name)
