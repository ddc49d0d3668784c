"""A speed from a train of pulses."""

from micropython import const

from radfan.core.car_state import CarState
from radfan.hal.pulse_counter import PulseCounter
from radfan.inputs.source import Source

_WINDOW_MS = const(500)
_MOST_PULSES = const(10_000)  # Keeps the arithmetic inside a small integer, whatever the noise.


class Tachometer(Source):
    def __init__(self, spec: dict, car: CarState) -> None:
        self._counter = PulseCounter(spec)
        self._scale: int = spec["scale"]  # The reading, at a pulse each millisecond.
        self._window_ms = 0
        self._speed: int | None = None

    def read(self, elapsed_ms: int) -> int | None:
        self._window_ms += elapsed_ms
        if self._window_ms >= _WINDOW_MS:
            pulses = min(self._counter.take(), _MOST_PULSES)
            self._speed = pulses * self._scale // self._window_ms
            self._window_ms = 0
        return self._speed
