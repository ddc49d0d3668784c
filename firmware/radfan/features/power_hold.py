"""Keeps the board's own supply on for as long as there may be work, then lets it go."""

from micropython import const

from radfan.core.job import Job
from radfan.features.kit import Kit

# Also bridges the gap in some cars' ignition feed while cranking.
_LINGER_MS = const(5000)
_LONGEST_SAVE_MS = const(70_000)


class PowerHold(Job):
    def __init__(self, spec: dict, kit: Kit) -> None:
        self._output = kit.outputs[spec["output"]]
        self._car = kit.car
        self._faults = kit.faults
        self._idle_ms = 0

    def sample(self, elapsed_ms: int) -> None:
        if self._car.board_needed:
            self._idle_ms = 0
        else:
            self._idle_ms = min(self._idle_ms + elapsed_ms, _LONGEST_SAVE_MS)
        limit_ms = _LONGEST_SAVE_MS if self._faults.unsaved else _LINGER_MS
        self._output.drive(self._idle_ms < limit_ms, elapsed_ms)
