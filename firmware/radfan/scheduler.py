"""The cooperative loop: a pass every 20 ms, then the watchdog, then chores."""

from radfan.hal.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Job = Callable[[int], None]

PASS_MS = 20
SLOTS = 5
_TIME_MASK = 0xFFFFFF


class Scheduler:
    """Jobs are handed the milliseconds since they last ran, and must not block or allocate.

    `control` runs in every pass. Each slow job runs in one pass out of five, and they are
    spread out to keep the worst pass short. `chores` runs between passes, and may allocate.
    """

    def __init__(
        self,
        control: "Job",
        slow_jobs: "list[Job]",
        chores: "Callable[[], None]",
        feed_watchdog: "Callable[[], None]",
    ) -> None:
        self._control = control
        self._slots = [
            [job for i, job in enumerate(slow_jobs) if i % SLOTS == slot] for slot in range(SLOTS)
        ]
        self._chores = chores
        self._feed_watchdog = feed_watchdog
        self._clock = Clock()
        self._now_ms = 0
        self._slot = 0
        self._slot_ran_ms = [0] * SLOTS

    def run_pass(self) -> None:
        elapsed_ms = self._clock.lap_ms()
        now_ms = self._now_ms = (self._now_ms + elapsed_ms) & _TIME_MASK
        slot = self._slot
        self._slot = (slot + 1) % SLOTS
        ran_ms = self._slot_ran_ms
        for job in self._slots[slot]:
            job((now_ms - ran_ms[slot]) & _TIME_MASK)
        ran_ms[slot] = now_ms
        self._control(elapsed_ms)
        # Only a complete pass earns this.
        self._feed_watchdog()

    def run_forever(self) -> None:
        while True:
            self.run_pass()
            self._chores()
            self._clock.finish_lap(PASS_MS)
