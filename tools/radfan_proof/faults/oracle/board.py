"""When the board was in control, and how soon it can know of a change."""

from radfan_proof.faults.maybe import Maybe, exactly, perhaps
from radfan_proof.faults.spans import at, falls, held, latch, later, rises, union, within
from radfan_proof.faults.transcript import SILENT, Transcript

SLACK_MS = 250  # For a timer that is looked at ten times a second.
POLL_MS = 300  # Fault codes are read five times a second.
ROUND_MS, STARTS_MS, TIMEOUT_MS = 1100, 2400, 4000  # Of OBD-II's requests.
_OUTPUTS_OFF_MS, _IN_CONTROL_MS = 500, 2000  # From main.py starting.
_LEAVING_MS = 600  # From a crash, or from accepting a pause, to giving up control.
_OVERRIDE_MS = 8400
_RESTART_ERROR_MS = 100  # The board can only estimate how long each one took.


class Board:
    def __init__(self, run: Transcript) -> None:
        self.run, self.file = run, run.file
        self.dark, self.paused, self.minimal = run.dark, run.paused, run.during("minimal")
        self.key_wire = run.closed("ignition") if "ignition" in run.file.inputs else -1
        self.unpowered = self.dark & run.during("powered_on")
        self._restarts = rises(self.dark & ~self.unpowered).bit_count()
        self.undriven = within(self.dark, _OUTPUTS_OFF_MS)
        self.booting = within(self.dark, _IN_CONTROL_MS)
        self.stalled = run.troubles["stall"]  # By a write to flash.
        self.hung = latch(run.failed("hang"), self.dark)
        # After a raise that brought no reset, any optional part may have been dropped.
        self.degraded = latch(run.failed("crash", "optional"), self.dark)
        # A planted bug is known to be in one part. Any other exception may have been anywhere.
        self.blinded = latch(run.failed("crash"), self.dark)
        self.blinded |= self.degraded & ~run.troubles["bug in no input"]
        self.unchecked = self.blinded | self.degraded & ~run.troubles["bug in no fan check"]
        self.requests = union(at(request.sent_ms) for request in run.requests)
        # A raise in a console command is only that command's error.
        self.dropped = latch(run.failed("optional") & ~within(self.requests, 3000), self.dark)
        asked = within(run.accepted("update", "service"), _LEAVING_MS)
        self.leaving = latch(asked, ~asked & ~self.stalled)  # It first saves its faults.
        ends = rises(self.paused | self.dark & (self.degraded | self.minimal) << 1)
        self.frozen = self.hung | self.stalled | self.undriven  # Its pins may show anything.
        self.away = self.hung | self.booting | self.paused | self.leaving
        self.away |= later(within(ends, _LEAVING_MS), -_LEAVING_MS)
        self.down = self.away | self.stalled
        lapsed = ~within(run.accepted("force", "inject", "keep"), _OVERRIDE_MS) | self.dark
        self.benched = latch(run.accepted("force", "inject"), lapsed)
        self.injected = latch(run.accepted("inject"), lapsed)
        self.forgets = Maybe(self.unpowered, self.away | self.benched)
        # The end of a bench override brings back the state in which it began.
        self.undone = latch(self.benched, ~self.forgets.possibly)
        self._work_out_obd()

    def _work_out_obd(self) -> None:
        """When it asks; and when it may pause: to start, for a scan tool, or with no answer."""
        run, on_can, key_on = self.run, self.file.on_can, self.key_wire
        unanswered, tool = run.wires["coolant_c"].equals(SILENT), run.troubles["scan tool"]
        # On a switched feed, it may give up after 2 minutes with next to no answer.
        gives_up = "pid" in on_can.get("coolant_c", {}) and "ignition" not in self.file.inputs
        self.gave_up = latch(held(within(unanswered, 10_000), 120_000), self.dark) & -gives_up
        down = self.down | self.minimal | run.troubles["no frames"] | unanswered
        waits = union(within(held(unanswered & key_on, ms // 4), ms) for ms in (1000, 4000, 8000))
        upset, asks = within(down | waits | within(falls(tool), 1200), STARTS_MS), exactly(key_on)
        if "pid" in on_can.get("engine_running", {}):  # It goes on while the engine runs.
            runs = run.closed("engine_running")
            heard = runs & ~(down | self.degraded | tool)
            may_run = within(runs, 2 * TIMEOUT_MS + SLACK_MS) & ~held(self.dark, 20)
            may_run &= ~held(run.wires["engine_running"].equals(0) & ~upset, 2 * ROUND_MS)
            asks |= Maybe(held(key_on & heard, 13_000), key_on | tool).until(~Maybe(heard, may_run))
        self.obd_asks = asks.sure_only(~self.gave_up)
        self.obd_may_pause = upset | within(~self.obd_asks.surely, STARTS_MS)

    def sees(self, mask: int, lag_ms: int) -> Maybe:
        """It knows of a change once it has been watching for `lag_ms`."""
        on, off = (held(state & ~self.down, lag_ms) for state in (mask, ~mask))
        return Maybe(latch(on, ~mask), latch(mask, off))

    def state(self, begins: Maybe, ends: Maybe) -> Maybe:
        """One of the car's, which a restart may forget and a bench override may bring back."""
        return begins.until(ends.sure_only(~self.undone) | self.forgets)

    def timer(self, condition: Maybe, for_ms: int, slack_ms: int = SLACK_MS) -> Maybe:
        """It has lasted this long. A restart may begin the count again."""
        return condition.sure_only(~self.away).lasted(for_ms, slack_ms)

    def kept_timer(self, condition: Maybe, for_ms: int) -> Maybe:
        """A timer that a restart only makes less exact."""
        slack_ms = 1000 * max(5, self._restarts)
        crossed = within(self.forgets.possibly, for_ms + slack_ms)
        exact, rough = (condition.lasted(for_ms, ms) for ms in (1000, slack_ms))
        return exact & ~crossed | rough & crossed

    def car_timer(self, condition: Maybe, for_ms: int, slack_ms: int = SLACK_MS) -> Maybe:
        """A timer that the end of a bench override may begin again too."""
        timer = self.timer(condition.sure_only(~self.benched), for_ms, slack_ms)
        early = condition.lasted(for_ms, slack_ms + _RESTART_ERROR_MS * self._restarts)
        return timer | perhaps(early & within(self.dark & ~self.unpowered, for_ms))
