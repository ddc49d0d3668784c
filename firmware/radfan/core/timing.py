"""Timers as plain integers, advanced by elapsed time. They stop short of overflow."""

NOT_HELD = -1
FOREVER_MS = 500_000_000
_QUIET_MS = 10_000
_COOLS_AFTER_MS = 2000


def held(held_ms: int, condition: bool, elapsed_ms: int) -> int:
    """How long a condition has been true, from the call that first saw it; else NOT_HELD."""
    if not condition:
        return NOT_HELD
    if held_ms == NOT_HELD:
        return 0
    return held_ms + elapsed_ms if held_ms < FOREVER_MS else held_ms


class Chatter:
    """Tells a loose wire from a hand on the key, by how often a signal comes on.

    The count is forgotten once the signal has stayed off for ten seconds.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._signal = False
        self._quiet_ms = 0
        self.count = 0

    def assume(self, chattering: bool) -> None:
        self.count = self._limit if chattering else 0
        self._signal = False
        self._quiet_ms = 0

    def update(self, signal: bool, elapsed_ms: int) -> bool:
        """True while it chatters."""
        if signal:
            self._quiet_ms = 0
            if not self._signal and self.count < self._limit:
                self.count += 1
        elif self._quiet_ms < _QUIET_MS:
            self._quiet_ms += elapsed_ms
        else:
            self.count = 0
        self._signal = signal
        return self.count == self._limit


class HeldOff:
    """How long a rule has kept the fans off in all. A short break does not cool, so counts on."""

    def __init__(self) -> None:
        self.total_ms = 0
        self._free_ms = 0

    def update(self, held_off: bool, elapsed_ms: int) -> None:
        if held_off:
            self.total_ms += elapsed_ms
            self._free_ms = 0
        elif self._free_ms < _COOLS_AFTER_MS:
            self._free_ms += elapsed_ms
        else:
            self.total_ms = 0
