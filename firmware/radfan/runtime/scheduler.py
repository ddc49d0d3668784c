"""The cooperative loop: a pass every 20 ms, then the watchdog, then chores."""

from micropython import const, heap_lock, heap_unlock

from radfan.hal.clock import Clock
from radfan.runtime.controller import Controller

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    Job = Callable[[int], None]

_PASS_MS = const(20)
_SLOTS = const(4)  # With the decision, that makes a round of 100 ms.
_TIME_MASK = const(0xFFFFFF)


class Scheduler:
    """Every pass samples the switches. It then either decides, or runs a share of the slow jobs.

    It decides when a switch has moved, and after four shares. Never doing both keeps the worst
    pass short. Jobs are handed the milliseconds since they last ran, and must not block.
    """

    def __init__(
        self, controller: Controller, feed_watchdog: "Callable[[], None]", clock: Clock
    ) -> None:
        self._controller = controller
        self._poll_switches = controller.poll
        self.decide = controller.supervisor.update
        self.remember = controller.supervisor.remember
        self._drive = controller.drive
        jobs = controller.slow_jobs
        self._slots = [
            controller.quick_jobs + [jobs[i] for i in range(slot, len(jobs), _SLOTS)]
            for slot in range(_SLOTS)
        ]
        self._feed_watchdog = feed_watchdog
        self._clock = clock
        self._lap_ms = self._clock.lap_ms
        self._now_ms = self._driven_ms = self._slot = self.shares_run = 0
        self._ran_ms = [0] * (_SLOTS + 1)
        # After a crash the lock stays off, in case this port allocates where ours did not.
        self._locks_heap = not controller.health.fault.active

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
        now_ms = self._now_ms = (self._now_ms + self._lap_ms()) & _TIME_MASK
        if self._poll_switches() or self.shares_run == _SLOTS:
            slot = _SLOTS
        else:
            slot = self._slot
            self._slot = (slot + 1) % _SLOTS
        ran_ms = self._ran_ms
        elapsed_ms = (now_ms - ran_ms[slot]) & _TIME_MASK
        ran_ms[slot] = now_ms
        if slot == _SLOTS:
            self.decide(self._controller.busy, elapsed_ms)
            self.shares_run = 0
        else:
            if not self.shares_run:
                self.remember()
            self.shares_run += 1
            for job in self._slots[slot]:
                job(elapsed_ms)
            if not self._controller.busy:
                return
        self._drive((now_ms - self._driven_ms) & _TIME_MASK)
        self._driven_ms = now_ms

    def decide_next(self) -> None:
        """For a job that has found a switch moved."""
        self.shares_run = _SLOTS

    def run_forever(self) -> None:
        chores = self._controller.chores
        finish_lap = self._controller.finish_lap
        while True:
            self.run_pass()
            if self.shares_run:  # A pass that has decided is long enough.
                chores()
            finish_lap(self._clock, _PASS_MS)
