"""The fans-off switch. Left on, it lapses. Overridden, it yields until the need has passed."""

from micropython import const

from radfan.core.timing import NOT_HELD, held

_LAPSES_MS = const(600_000)


class Wading:
    def __init__(self) -> None:
        self._on_ms = NOT_HELD
        self._overridden = False

    def stops_fans(self, switch: bool, guarded: bool, in_need: bool, elapsed_ms: int) -> bool:
        self._on_ms = min(held(self._on_ms, switch, elapsed_ms), _LAPSES_MS)
        # Or an overheat would start the fans in the water again and again.
        self._overridden = guarded or (self._overridden and in_need)
        return switch and self._on_ms < _LAPSES_MS and not self._overridden
