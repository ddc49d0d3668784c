"""The five-relay circuit's rules, stated apart from the firmware and judged from pins alone."""

from collections.abc import Sequence
from typing import NamedTuple

from radfan_proof.search.explore import Breach, require

_ALLOWED = {(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1)}  # low, mid, high
_DEAD_MS, _TRANSIT_MS = 250, 1500


class Circuit(NamedTuple):
    """What the rules need to know. Each method raises Breach if one is broken."""

    pins: tuple[int, ...] = (0, 0, 0)
    low_open_ms: int = _DEAD_MS
    mid_open_ms: int = _DEAD_MS
    transit_ms: int = 0

    def after_wait(self, wait_ms: int, most_transit_ms: int = _TRANSIT_MS) -> "Circuit":
        transit_ms = self.transit_ms + wait_ms if self.pins == (1, 1, 0) else 0
        require(transit_ms <= most_transit_ms, "low and mid were held too long")
        low_ms, mid_ms = (min(ms + wait_ms, _DEAD_MS) for ms in self[1:3])
        return Circuit(self.pins, low_ms, mid_ms, transit_ms)

    def after_write(self, pins: tuple[int, ...]) -> "Circuit":
        low_ms = 0 if self.pins[0] else self.low_open_ms
        mid_ms = 0 if self.pins[1] else self.mid_open_ms
        require(pins in _ALLOWED, f"pattern {pins}")
        if pins[1] > self.pins[1]:
            require(pins == (0, 1, 0) and low_ms >= _DEAD_MS, "mid closed too soon")
        if pins == (1, 0, 0):
            require(mid_ms >= _DEAD_MS, "low closed too soon")
        return Circuit(pins, low_ms, mid_ms, 0)


def five_relay_breach(
    pin_log: Sequence[tuple[int, Sequence[int]]], end_ms: int, transit_ms: int = _TRANSIT_MS
) -> str | None:
    """`pin_log` holds the time and the outputs after every pin write."""
    circuit, since_ms = Circuit(), 0
    for time_ms, outputs in [*pin_log, (end_ms, pin_log[-1][1])]:
        try:
            circuit, since_ms = circuit.after_wait(time_ms - since_ms, transit_ms), time_ms
            if (pins := tuple(outputs[:3])) != circuit.pins:
                circuit = circuit.after_write(pins)
        except Breach as breach:
            return f"{breach} at {time_ms} ms"
    return None
