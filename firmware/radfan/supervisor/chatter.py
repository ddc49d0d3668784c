"""Tells a loose wire from a hand on the key."""

from micropython import const

_QUIET_MS = const(10_000)


class Chatter:
    """Counts how often a signal comes on, until it has stayed off for ten seconds."""

    def __init__(self, limit: int, chattering: bool) -> None:
        self._limit = limit
        self.count = limit if chattering else 0
        self._signal = False
        self._quiet_ms = 0

    def update(self, signal: bool, elapsed_ms: int) -> bool:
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
