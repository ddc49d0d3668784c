"""One situation of the car and the board."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from radfan_tools.diagram.netlist import Leg, Part, Probe

Wave = tuple[tuple[float, float], ...]  # Seconds and values, joined by straight lines.


@dataclass(frozen=True)
class State:
    name: str
    battery_v: float | Wave
    key: bool | Wave = True
    running: bool = True
    hot: bool = False  # The backup switch is closed.
    # By input: true for a switch that is on or a pulse wire that is low, or a sensor's value in
    # the firmware's unit, or "open" or "short".
    inputs: Mapping[str, float | str] = field(default_factory=dict)
    # A hung board has power and drives nothing. A dead one has lost its own regulator too.
    board: Literal["on", "hung", "dead"] = "on"
    levels: Mapping[int, int | Wave] = field(default_factory=dict)  # Of the pins that it drives.
    starts_on: bool = True  # A hold switch that the board keeps on can also stay off.
    short: tuple[Leg, float] | None = None  # This leg's wire touches that voltage.
    short_ohms: float = 0.1  # Of the chafed spot, and the thin wires that lead to it.
    probe: Probe | None = None
    blown: frozenset[Part] = frozenset()
    source_ohms: float = 0.005
    seconds: float = 0  # For a run in time. Otherwise all is steady.
    step_s: float = 0.001
    oscillates: bool = False
