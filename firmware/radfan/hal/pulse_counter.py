"""Counts rising edges by interrupt."""

from machine import Pin
from micropython import const

from radfan.hal.pins import input_pin

_MASK = const(0xFFFFF)


class PulseCounter:
    def __init__(self, spec: dict) -> None:
        self._count = self._taken = 0
        self._pin = input_pin(spec)
        self._pin.irq(self._on_edge, Pin.IRQ_RISING)

    def _on_edge(self, pin: Pin) -> None:
        self._count = (self._count + 1) & _MASK

    def take(self) -> int:
        """The pulses since the last call. Only the interrupt writes the count, so none is lost."""
        count = self._count
        pulses = (count - self._taken) & _MASK
        self._taken = count
        return pulses
