"""The one owner of the promise that an engine in need is never without fans for over 10 s in all.

It lets the fans be kept off for half of that. The other half is for one hang and a boot.
"""

from micropython import const

from radfan.core.timing import MOST_UNCOOLED_MS

_CLEARS_MS = const(2000)


class Guard:
    def __init__(self, min_run_ms: int) -> None:
        self._run_ms = max(min_run_ms, _CLEARS_MS)

    def recall(self, uncooled_ms: int) -> None:
        """It comes before any `count`. The boot has been added to that time already."""
        self.uncooled_ms = uncooled_ms
        self._relieved_ms = 0
        self.due = False  # The fans must run, and not even a jam may stop them.
        self.overrides = False  # They must run, for what is left of their minimum time.

    def count(self, relieved: bool, excused: bool, elapsed_ms: int) -> None:
        """For the time just gone. It was `relieved` if fans ran, or were known not to be needed."""
        if not relieved:
            self._relieved_ms = 0
            if not excused and self.uncooled_ms < MOST_UNCOOLED_MS:
                self.uncooled_ms += elapsed_ms
        elif self._relieved_ms < self._run_ms:
            self._relieved_ms += elapsed_ms
            if self._relieved_ms >= _CLEARS_MS:
                self.uncooled_ms = 0
        self.due = self.uncooled_ms >= MOST_UNCOOLED_MS

    def enforce(self, needed: bool) -> None:
        self.overrides = needed and (
            self.due or (self.overrides and 0 < self._relieved_ms < self._run_ms)
        )
