"""The cooperative loop: a pass every 20 ms, then the watchdog, then chores."""

from micropython import const, heap_lock, heap_unlock

from radfan.core.hooks import Hooks
from radfan.hal.clock import Clock
from radfan.hal.stopwatch import Stopwatch

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from radfan.runtime.controller import Controller

_PASS_MS = const(20)
_SLOTS = const(4)  # With the decision, that makes a round of 100 ms.
_TIME_MASK = const(0xFFFFFF)


class Scheduler:
    """Every pass samples the switches. It then either decides, or runs a share of the samples.

    It decides when a switch has moved, and after four shares. Never doing both keeps the worst
    pass short.
    """

    def __init__(
        self,
        controller: "Controller",
        poll_switches: "Callable[[], bool]",
        hooks: Hooks,
        feed_watchdog: "Callable[[], None]",
        clock: Clock,
    ) -> None:
        self._controller = controller
        self._poll_switches = poll_switches
        self._polls = hooks.polls
        self._chores = hooks.chores
        self._spare_time = hooks.spare_time
        jobs = hooks.samples
        self._slots = [[jobs[i] for i in range(slot, len(jobs), _SLOTS)] for slot in range(_SLOTS)]
        self._feed_watchdog = feed_watchdog
        self._clock = clock
        self._stopwatch: Stopwatch | None = None
        self._now_ms = self._driven_ms = self._slot = self.shares_run = 0
        self._ran_ms = [0] * (_SLOTS + 1)
        # After a crash the lock stays off, in case this port allocates where ours did not.
        self._locks_heap = not controller.health.fault.active

    def stopwatch(self) -> Stopwatch:
        """Passes are timed from the first call on."""
        if not self._stopwatch:
            self._stopwatch = Stopwatch(self.run_pass)
        return self._stopwatch

    def run_pass(self) -> None:
        if self._locks_heap:
            # Unlocked, MicroPython would put each large function's frame on the heap.
            heap_lock()
        try:
            self._work()
        finally:
            if self._locks_heap:
                heap_unlock()
        self._feed_watchdog()  # Only a complete pass earns this.

    def _work(self) -> None:
        controller = self._controller
        now_ms = self._now_ms = (self._now_ms + self._clock.lap_ms()) & _TIME_MASK
        if self._poll_switches() or self.shares_run == _SLOTS:
            slot = _SLOTS
        else:
            slot = self._slot
            self._slot = (slot + 1) % _SLOTS
        ran_ms = self._ran_ms
        elapsed_ms = (now_ms - ran_ms[slot]) & _TIME_MASK
        ran_ms[slot] = now_ms
        if slot == _SLOTS:
            controller.decide(elapsed_ms, (now_ms - self._driven_ms) & _TIME_MASK)
            self._driven_ms = now_ms
            self.shares_run = 0
            return

        if not self.shares_run:
            controller.remember()
        self.shares_run += 1
        for poll in self._polls:
            if poll():
                self.shares_run = _SLOTS
        for job in self._slots[slot]:
            job(elapsed_ms)
        if controller.busy:
            controller.drive((now_ms - self._driven_ms) & _TIME_MASK)
            self._driven_ms = now_ms

    def run_chores(self) -> None:
        # A flash write can stall the chip, so none may start in the middle of a relay sequence.
        may_write = not self._controller.busy
        for chore in self._chores:
            chore(may_write)

    def run_forever(self) -> None:
        clock = self._clock
        while True:
            if self._stopwatch:
                self._stopwatch.run()
            else:
                self.run_pass()
            if self.shares_run:  # A pass that has decided is long enough.
                self.run_chores()
            for use in self._spare_time:
                if use(clock, _PASS_MS):
                    break
            else:
                clock.finish_lap(_PASS_MS)
