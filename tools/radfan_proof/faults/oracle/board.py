"""When the board was in control, and whether it had a reason each time that it was not."""

from itertools import pairwise

from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.recording import Recording
from radfan_proof.faults.spans import (
    TICK_MS,
    Maybe,
    around,
    exactly,
    held,
    latch,
    perhaps,
    span,
    stretches,
    union,
    within,
)

SLACK_MS = 250  # For a timer that is looked at ten times a second.
REACTION_MS = 150  # From a reading to the pin.
POLL_MS = 300  # Fault codes are read five times a second.
QUIET_MS = 10_000  # A wire's pulses count together until it has been quiet for this long.
CONTROL_MS = 2000  # From main.py starting.
_OUTPUTS_OFF_MS = 500
_WATCHDOG_MS = 3000
_ENTERING_SERVICE_MS = 700  # Less than the full firmware takes to load.
_STOPPING_MS = 450
_OVERRIDE_MS = 8400
_LEAVING_MS = 600  # From accepting a request to acting on it.


class Board:
    def __init__(self, recording: Recording, settles_ms: int) -> None:
        """As it gives up control, it waits `settles_ms` for its PWM pins to take their off duty."""
        self.recording, self._settles_ms = recording, settles_ms
        boots = recording.boots
        self._ends_ms = [*(boot.reset_ms for boot in boots[1:]), None]
        self.stalled = recording.troubles["stall"]
        self.hung = union(
            self._to_next_reset(t) for t, kind in recording.failures if kind == "hang"
        )
        self.crashes = union(
            span(t, t + TICK_MS) for t, kind in recording.failures if kind == "crash"
        )
        asked_to_leave = union(
            span(request.accepted_ms, request.accepted_ms + _LEAVING_MS)
            for request in recording.requests
            if request.accepted_ms and request.line.endswith("begin")
        )
        # It first saves its faults, which a slow flash draws out.
        self.leaving = latch(asked_to_leave, ~asked_to_leave & ~self.stalled)
        self.paused = self.minimal = self.damaged = self.after_run = self.serviced = 0
        self.restarting = self.booting = self.unpowered = self.reconfigured = 0
        self.undriven = 0
        had_after_run = boots[0].after_run
        for boot, end_ms in zip(boots, self._ends_ms, strict=True):
            life, start_ms = span(boot.reset_ms, end_ms), boot.start_ms
            dark = life if start_ms is None else span(boot.reset_ms, start_ms + TICK_MS)
            self.restarting |= dark
            self.unpowered |= dark if boot.cause == "power-on" else 0
            if start_ms is None:
                continue
            self.booting |= span(start_ms, start_ms + CONTROL_MS)
            self.undriven |= span(start_ms, start_ms + _OUTPUTS_OFF_MS)
            self.paused |= 0 if boot.stop_ms is None else span(boot.stop_ms, end_ms)
            # For a service, main.py ends as soon as the outputs have settled.
            working = span(start_ms, boot.stop_ms) & ~self.stalled
            if boot.stop_ms is not None and not held(working, _ENTERING_SERVICE_MS):
                self.serviced |= life
            self.minimal |= life if boot.minimal else 0
            self.damaged |= life if boot.damaged else 0
            self.after_run |= life if boot.after_run else 0
            self.reconfigured |= dark if boot.after_run != had_after_run else 0
            had_after_run = boot.after_run
        self.undriven |= self.restarting
        # With the code that judges the car broken too, minimal mode has only the bare wires.
        crashes = union(span(t, t + REACTION_MS) for t, _ in recording.failures)
        self.bare = self.minimal & (recording.troubles["bug in the judge"] | crashes)
        # Nothing can be asked of the pins while it is `frozen`, nor any running while it is `down`.
        self.frozen = self.hung | self.stalled | self.undriven
        # Between a crash and its reset, it may wait for a PWM pin to take its off duty.
        to_resets = (self._to_next_reset(t) for t, kind in recording.failures if kind == "crash")
        crashing = union(wait for wait in to_resets if wait > 0 and not held(wait, _STOPPING_MS))
        pausing = union(span(b.stop_ms - settles_ms, b.stop_ms) for b in boots if b.stop_ms)
        self.down = self.frozen | self.booting | self.paused | self.leaving | crashing | pausing
        self._down_spans = [span(*ends) for ends in stretches(self.down, recording.end_ms)]
        self.power_cut = exactly(self.unpowered)
        self.reset = exactly(self.restarting)
        # When a bench override ends, the car is judged afresh from where it began.
        self.benched = union(
            span(request.sent_ms, request.accepted_ms + _OVERRIDE_MS)
            for request in recording.requests
            if request.accepted_ms and request.line.startswith(("force", "inject", "keep"))
        )
        self.injecting = self.benched if any("inject" in r.line for r in recording.requests) else 0
        self.may_forget = Maybe(self.unpowered, self.restarting | self.benched)
        self.watchdog_resets = union(
            span(boot.reset_ms, boot.reset_ms + TICK_MS)
            for boot in boots
            if boot.cause == "watchdog" and boot.start_ms
        )

    def _to_next_reset(self, time_ms: int) -> int:
        return span(time_ms, next((t for t in self._ends_ms if t and t > time_ms), None))

    def noticed(self, mask: int, lag_ms: int) -> Maybe:
        """A board takes up to `lag_ms` to see a change, and may miss one while it is down."""
        return Maybe(~self._blur(~mask, lag_ms), self._blur(mask, lag_ms))

    def _blur(self, mask: int, lag_ms: int) -> int:
        mask = within(mask, lag_ms)
        return mask | within(union(down for down in self._down_spans if down & mask), lag_ms)

    def timer(self, condition: Maybe, for_ms: int, slack_ms: int = SLACK_MS) -> Maybe:
        """It has lasted this long. A restart may start the count again."""
        return Maybe(condition.surely & ~self.down, condition.possibly).lasted(for_ms, slack_ms)

    def car_timer(self, condition: Maybe, for_ms: int, slack_ms: int = SLACK_MS) -> Maybe:
        """The same, where a bench override may start the count again too."""
        return self.timer(condition & ~perhaps(self.benched), for_ms, slack_ms)

    def has_output(self, name: str) -> bool:
        return name in self.recording.installation.outputs

    def output_on(self, name: str) -> int:
        return self.recording.pin(name).where(bool)

    def judge_output(self, verdict: Verdict, name: str, due: Maybe) -> None:
        """It is on when it must be, and off unless it may be on. Pauses are judged apart."""
        on, late_ms = self.output_on(name), REACTION_MS + 50
        verdict.require(f"{name} is on when due", held(due.surely & ~self.down, late_ms), on)
        excused = within(due.possibly | self.frozen | self.paused, late_ms)
        verdict.require(f"{name} is off otherwise", ~excused, ~on)

    def judge_resets(self, verdict: Verdict, key_on: Maybe) -> None:
        """Much is excused around a reset, so a board must not be able to grant itself one."""
        recording = self.recording
        # Minimal mode gives the full firmware another try at each new drive.
        retry = self.minimal & key_on.possibly & within(~key_on.surely, 1000 + CONTROL_MS)
        causes = recording.troubles["reset asked for"] | self.crashes | retry | self.leaving
        causes = within(around(causes | self.hung | self.paused, 30), self._settles_ms)
        let_go = ~self.output_on("power_hold") if self.has_output("power_hold") else 0
        for before, boot in pairwise(recording.boots):
            just_before = span(boot.reset_ms - TICK_MS, boot.reset_ms)
            caused = just_before & (causes | (let_go if boot.cause == "power-on" else 0))
            verdict.require_at("no reset without a cause", boot.reset_ms, bool(caused), boot.cause)
            if boot.minimal and not before.minimal:
                failures = [kind for t, kind in recording.failures if t <= boot.reset_ms]
                earned = "hang" in failures or len(failures) > 1
                verdict.require_at("minimal mode only after failures", boot.reset_ms, earned)
        hung = self.hung & ~latch(self.hung & self.leaving, ~self.hung)  # An update allows 8 s.
        verdict.require("a hang ends in 3 s", hung, ~held(hung, _WATCHDOG_MS + 50))
