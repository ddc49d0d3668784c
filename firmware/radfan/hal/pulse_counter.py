"""Counts rising edges by interrupt."""

from machine import Pin
from micropython import const

from radfan.hal.pins import input_pin

_MASK = const(0xFFFFF)
# Between two takes. More than any speed gives, and few enough that noise cannot starve the loop.
_MOST_PULSES = const(200)


class PulseCounter:
    def __init__(self, spec: dict) -> None:
        self._count = self._taken = 0
        self._stopped = False
        self._handler = self._on_edge  # Binding a method allocates, so do it once.
        self._pin = input_pin(spec)
        self._pin.irq(self._handler, Pin.IRQ_RISING)

    def _on_edge(self, pin: Pin) -> None:
        count = self._count = (self._count + 1) & _MASK
        if (count - self._taken) & _MASK >= _MOST_PULSES:
            pin.irq(None)
            self._stopped = True

    def total(self) -> int:
        """It wraps at 2 to the 20th."""
        return self._count

    def take(self) -> int:
        """The pulses since the last call. Only the interrupt writes the count, so none is lost."""
        count = self._count
        pulses = (count - self._taken) & _MASK
        self._taken = count
        if self._stopped:
            self._stopped = False
            self._pin.irq(self._handler, Pin.IRQ_RISING)
        return pulses
