"""Keeps the fans off while the starter needs the battery, unless its wire is stuck or loose."""

from micropython import const

from radfan.core.timing import FOREVER_MS, NOT_HELD, Chatter, HeldOff, held

_LOOSE_AFTER_STARTS = const(6)
# With an engine that must be cooled, short pulses and their delays get this long in all.
_PATIENCE_MS = const(6000)
_SURELY_REAL_MS = const(3000)


class Starter:
    def __init__(self, spec: dict) -> None:
        self._limit_ms: int = spec["limit_ms"]
        self._delay_ms: int = spec["delay_ms"]
        self._chatter = Chatter(_LOOSE_AFTER_STARTS)
        self._held_off = HeldOff()
        self._delay_left_ms = 0
        self.cranking = self.fans_off = False

    def recall(self, was_stuck: bool, was_loose: bool) -> None:
        self.stuck = was_stuck
        self.loose = was_loose
        self._signal_ms = FOREVER_MS if was_stuck else NOT_HELD
        self._chatter.assume(was_loose)

    def seems_loose(self) -> bool:
        """Or is on the way to that. A reset must not give such a wire all its time again."""
        return self.loose or (self._held_off.total_ms > 0 and self._chatter.count > 1)

    def update(self, signal: bool, must_cool: bool, uncooled: bool, elapsed_ms: int) -> None:
        """`uncooled` is an overheat with no fan, for whatever cause. That time counts here too."""
        timing = self.fans_off or self.stuck or self._chatter.count or self._held_off.total_ms
        if not (signal or timing or uncooled):
            return
        if self._delay_left_ms > 0 and not self.cranking:
            self._delay_left_ms -= elapsed_ms
        if self._held_off.total_ms >= _PATIENCE_MS:
            self._delay_left_ms = 0
            if signal and self._signal_ms == NOT_HELD and self._chatter.count:  # Never a first one.
                self._chatter.assume(True)
        self.loose = self._chatter.update(signal, elapsed_ms)
        self._signal_ms = held(self._signal_ms, signal, elapsed_ms)
        self.stuck = self._signal_ms > self._limit_ms
        self.cranking = signal and not (self.stuck or self.loose)
        if self.cranking:
            self._delay_left_ms = self._delay_ms
        self.fans_off = self.cranking or self._delay_left_ms > 0

        if self.cranking and self._signal_ms >= _SURELY_REAL_MS:
            self._held_off.total_ms = 0
        else:
            self._held_off.update(uncooled or (must_cool and self.fans_off), elapsed_ms)
