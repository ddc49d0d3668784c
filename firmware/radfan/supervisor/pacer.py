"""Spares motors, relays and the alternator: minimum run and rest times, and staggered starts."""

from radfan.core import reasons
from radfan.supervisor.fan import Fan


class Pacer:
    def __init__(self, spec: dict) -> None:
        self._min_run_ms: int = spec["min_run_ms"]
        self._rest_ms: int = spec["rest_ms"]
        self._stagger_ms: int = spec["stagger_ms"]
        self._staged: bool = spec["staged"]  # Levels are relay stages, not speeds.
        self._run_left_ms = 0
        self._stagger_left_ms = 0
        self._stepping = False

    def update(self, fans: list[Fan], outputs_busy: bool, elapsed_ms: int) -> None:
        """Move each fan's level to its wanted level, or say why not."""
        outputs_busy = outputs_busy and self._staged
        # A step up has not happened until its last relay has closed.
        if self._run_left_ms > 0 and not (outputs_busy or self._stepping):
            self._run_left_ms -= elapsed_ms
        self._stepping = outputs_busy
        if self._stagger_left_ms > 0:
            self._stagger_left_ms -= elapsed_ms
        for fan in fans:
            if fan.rest_left_ms > 0:
                fan.rest_left_ms -= elapsed_ms
            if fan.wanted_level > fan.level:
                self._speed_up(fan)
            elif fan.wanted_level < fan.level:
                self._slow_down(fan)

    def _speed_up(self, fan: Fan) -> None:
        if fan.level == 0:
            if fan.rest_left_ms > 0 and not fan.urgent:
                fan.reason = reasons.RESTING
                return
            if self._stagger_left_ms > 0:
                fan.reason = reasons.STAGGER
                return
            self._stagger_left_ms = self._stagger_ms
            self._run_left_ms = self._min_run_ms
        elif self._staged:
            self._run_left_ms = self._min_run_ms
        fan.level = fan.wanted_level

    def _slow_down(self, fan: Fan) -> None:
        stopping = fan.wanted_level == 0
        if self._run_left_ms > 0 and (stopping or self._staged) and not fan.urgent:
            fan.reason = reasons.MINIMUM_RUN
            return
        if stopping:
            fan.rest_left_ms = self._rest_ms
        fan.level = fan.wanted_level
