"""Release 0.1's ways to describe a circuit, for programs that make their own."""

from dataclasses import dataclass, replace

from radfan_tools.diagram.catalogue import diode, optocoupler, resistor, small_npn
from radfan_tools.diagram.netlist import Part, Sketch, Step


def _spaced(parts: tuple[Part, ...]) -> list[Step]:
    # A program may list one part many times, and each is a part of its own.
    return [step for part in parts for step in (0.25, replace(part), 0.25)] or [1]


@dataclass(frozen=True)
class Rung:
    start: str
    parts: tuple[Part, ...]
    end: str

    def sketch(self) -> Sketch:
        sketch = Sketch()
        sketch.row(0, 0, self.start, *_spaced(self.parts), self.end)
        return sketch


@dataclass(frozen=True)
class Tap:
    """A node with parts from it to ground, between a rung's parts and its end."""

    start: str
    parts: tuple[Part, ...]
    shunts: tuple[Part, ...]
    end: str

    def sketch(self) -> Sketch:
        sketch = Sketch()
        sketch.row_to(0, 0, self.start, *_spaced(self.parts))
        sketch.row(0, 0, len(self.shunts) + 0.5, self.end)
        for x, part in enumerate(self.shunts):
            sketch.drop(x, 0, replace(part), "ground")
        return sketch


@dataclass(frozen=True)
class Opto:
    """Rungs on both sides of an optocoupler."""

    start: str
    end: str
    emitter: str

    def sketch(self) -> Sketch:
        sketch = Sketch()
        sketch.row(-1, 0, self.start, resistor(2200), 1)
        sketch.rise(0, 1, diode("1N4148"))
        sketch.row(-1, 1, "ground", 2)
        sketch.put(optocoupler(), {"1": (1, 0), "2": (1, 1), "3": (2.25, 1), "4": (2.25, 0)})
        for y, label in enumerate((self.end, self.emitter)):
            sketch.row(2.25, y, 0.5, label)
        return sketch


@dataclass(frozen=True)
class Driver:
    """A transistor that pulls a wire to ground while its pin is high."""

    start: str
    end: str

    def sketch(self) -> Sketch:
        sketch = Sketch()
        sketch.row(-1, 0, self.start, resistor(1000), 1)
        sketch.drop(0, 0, resistor(10_000), "ground")
        sketch.put(small_npn(), {"B": (1, 0), "C": (1.5, -0.5), "E": (1.5, 0.5)})
        sketch.row(1.5, -0.5, 0.5, self.end)
        sketch.label("ground", (1.5, 0.5), "down")
        return sketch


Item = Rung | Tap | Opto | Driver
