"""Warns of a coolant reading that moves as no coolant can. It changes no output."""

from micropython import const

from radfan.core.job import Job
from radfan.features.kit import Kit

_JUMP_DC = const(100)
_JUMP_LASTS_MS = const(500)  # Anything shorter is a glitch.
_JUMP_MEMORY_MS = const(5000)
_JUMPS_TO_WARN = const(12)

_SWING_EVERY_MS = const(1000)
_FAST_DC = const(15)  # In a second. An engine warms up and cools down several times slower.
_SWING_FORGOTTEN_DC = const(5)
_SWING_TO_WARN_DC = const(300)
_MOST_SWING_DC = const(600)


class Plausibility(Job):
    """P0119: it keeps jumping. P0116: it swings fast and far, both ways."""

    def __init__(self, spec: dict, kit: Kit) -> None:
        self._reading = kit.readings.coolant_dc
        self._jumpy = kit.faults.add("P0119")
        self._swinging = kit.faults.add("P0116")
        self._level_dc: int | None = None
        self._second_dc = 0
        self._away_ms = self._jumps_ms = self._second_ms = self._rise_dc = self._fall_dc = 0

    def sample(self, elapsed_ms: int) -> None:
        value_dc = self._reading.value
        level_dc = self._level_dc
        if value_dc is None or level_dc is None:
            self._level_dc = value_dc
            self._second_dc = value_dc or 0
        elif -_JUMP_DC < value_dc - level_dc < _JUMP_DC:
            self._level_dc = value_dc
            self._away_ms = 0
        else:
            self._away_ms += elapsed_ms
            if self._away_ms >= _JUMP_LASTS_MS:
                self._level_dc = self._second_dc = value_dc
                self._away_ms = 0
                self._jumps_ms += _JUMP_MEMORY_MS
        self._second_ms += elapsed_ms
        if self._second_ms >= _SWING_EVERY_MS:
            self._every_second()

    def _every_second(self) -> None:
        limit_ms = _JUMPS_TO_WARN * _JUMP_MEMORY_MS
        if self._jumps_ms:
            self._jumps_ms = max(min(self._jumps_ms - self._second_ms, limit_ms), 0)
            self._jumpy.active = self._jumps_ms >= (1 if self._jumpy.active else limit_ms)
        self._second_ms = 0

        change_dc = (self._level_dc or 0) - self._second_dc
        self._second_dc += change_dc
        self._rise_dc = _add_swing(self._rise_dc, change_dc)
        self._fall_dc = _add_swing(self._fall_dc, -change_dc)
        both_dc = min(self._rise_dc, self._fall_dc)
        self._swinging.active = both_dc >= (1 if self._swinging.active else _SWING_TO_WARN_DC)


def _add_swing(total_dc: int, change_dc: int) -> int:
    total_dc += (change_dc if change_dc >= _FAST_DC else 0) - _SWING_FORGOTTEN_DC
    return max(0, min(total_dc, _MOST_SWING_DC))
