"""A speed from a train of pulses."""

from micropython import const

from radfan.core.car_state import CarState
from radfan.hal.pulse_counter import PulseCounter
from radfan.inputs.source import Source

_WINDOW_MS = const(500)
_LATE_MS = const(120)


class Tachometer(Source):
    def __init__(self, spec: dict, car: CarState) -> None:
        self._counter = PulseCounter(spec)
        self._scale: int = spec["scale"]  # The reading, at a pulse each millisecond.
        self._window_ms = self._pulses = 0
        self._skipped = False
        self._speed: int | None = None

    def peek(self) -> int:
        return self._counter.total()

    def read(self, elapsed_ms: int) -> int | None:
        pulses = self._counter.take()
        # A late call may follow a flash write, in which pulses are lost. Never skip two in a row.
        self._skipped = elapsed_ms > _LATE_MS and not self._skipped
        if not self._skipped:
            self._pulses += pulses
            self._window_ms += elapsed_ms
        if self._window_ms >= _WINDOW_MS:
            self._speed = self._pulses * self._scale // self._window_ms
            self._window_ms = self._pulses = 0
        return self._speed
