"""Measures an incoming PWM signal by interrupt, so that nothing waits for an edge."""

from time import ticks_diff, ticks_us

from machine import Pin
from micropython import const

from radfan.hal.chip import port
from radfan.hal.pins import input_pin

# Two and a half periods of the slowest signal in use, 10 Hz.
_STEADY_AFTER_MS = const(250)
# Between two reads. A faster signal is sampled, since all of its edges would starve the loop.
_MOST_EDGES = const(128)
_LONGEST_PERIOD_US = const(_STEADY_AFTER_MS * 1000)


class DutyMeter:
    def __init__(self, spec: dict) -> None:
        self._pin = input_pin(spec)
        self._rose = self._fell = ticks_us()
        self._new_permille = -1
        self._last_permille = -1
        self._quiet_ms = self._edges = 0
        self._stopped = False
        self._handler = self._on_edge  # Binding a method allocates, so do it once.
        port.on_both_edges(self._pin, self._handler)

    def _on_edge(self, pin: Pin) -> None:
        now = ticks_us()
        high = pin.value()
        self._edges += 1
        if self._edges >= _MOST_EDGES:
            pin.irq(None)
            self._stopped = True
        if not high:
            self._fell = now
            return
        rose = self._rose
        self._rose = now
        period_us = ticks_diff(now, rose)
        high_us = ticks_diff(self._fell, rose)
        # A missed edge, or a tick wrap during a long silence, fails this test.
        if 0 < high_us < period_us < _LONGEST_PERIOD_US:
            self._new_permille = (high_us * 1000 + (period_us >> 1)) // period_us

    def read_permille(self, elapsed_ms: int) -> int:
        """The high share of the latest cycle: 0 or 1000 for a steady line, -1 if not yet known."""
        self._edges = 0
        if self._new_permille >= 0:
            self._last_permille = self._new_permille
            self._new_permille = -1
            self._quiet_ms = 0
        elif self._quiet_ms + elapsed_ms < _STEADY_AFTER_MS:
            self._quiet_ms += elapsed_ms
        else:
            self._last_permille = 1000 * self._pin.value()
        if self._stopped:
            self._stopped = False
            port.on_both_edges(self._pin, self._handler)
        return self._last_permille
