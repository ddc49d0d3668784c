"""Tells a wire that is held low from one that is pulsing."""

from machine import Pin

from radfan.hal.pins import input_pin


class EdgeWatch:
    """Polling alone can land in the low part of every cycle, so an interrupt catches the edges."""

    def __init__(self, spec: dict) -> None:
        self._pin = input_pin(spec)
        self._handler = self._on_edge  # Binding a method allocates, so do it once.
        self._rose = True
        self._pin.irq(None)  # The first call allocates on an RP2040.

    def _on_edge(self, pin: Pin) -> None:
        # One edge answers the question. Stopping here bounds the load at any frequency.
        pin.irq(None)
        self._rose = True

    def stayed_low(self) -> bool:
        """Has the wire been low ever since the last call?"""
        if self._rose:
            self._rose = False
            self._pin.irq(self._handler, Pin.IRQ_RISING)
            return False
        return not self._pin.value()
