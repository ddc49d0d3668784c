"""A speed from a train of pulses."""

from micropython import const

from radfan.core.readings import Reading
from radfan.hal.pulse_counter import PulseCounter
from radfan.runtime.controller import Controller

_WINDOW_MS = const(500)
_MOST_PULSES = const(10_000)  # Keeps the arithmetic inside a small integer, whatever the noise.


class Tachometer:
    def __init__(self, spec: dict, controller: Controller) -> None:
        self._reading: Reading = getattr(controller.readings, spec["reading"])
        self._counter = PulseCounter(spec)
        self._scale: int = spec["scale"]  # The reading, at a pulse each millisecond.
        self._window_ms = 0

    def sample(self, elapsed_ms: int) -> None:
        self._window_ms += elapsed_ms
        if self._window_ms >= _WINDOW_MS:
            pulses = min(self._counter.take(), _MOST_PULSES)
            self._reading.value = pulses * self._scale // self._window_ms
            self._window_ms = 0
