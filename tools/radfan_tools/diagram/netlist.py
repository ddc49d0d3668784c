"""Parts, the sketches that join them, and the netlist that those make.

A sketch puts legs on the points of a grid. Legs on one point are joined, and so are those at the
ends of a wire or under like labels. So a diagram cannot show a joint that the netlist lacks.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import Any, Literal, NamedTuple, Protocol

Point = tuple[float, float]  # In cells: to the right, and down.
Side = Literal["left", "right", "up", "down"]


class Rating(NamedTuple):
    volts: float = inf  # Between any two legs.
    amps: float = inf  # In any leg.
    watts: float = inf
    reverse_volts: float = inf  # With its second leg above its first.
    surge_amps: float | None = None  # While a fuse blows, if that is more than `amps`.
    pulse_watts: float | None = None  # For half a second, if that is not five times `watts`.


@dataclass(frozen=True, eq=False)
class Part:
    """One real thing. Two that are alike are still two."""

    symbol: str  # Its kind, which says how it is drawn and simulated.
    label: str
    buy: str | None = None  # Its line in the shopping list.
    legs: tuple[str, ...] = ("1", "2")
    place: Literal["box", "car", "factory"] = "box"  # The factory's parts are wired already.
    facts: Mapping[str, Any] = field(default_factory=dict)
    rating: Rating = field(default_factory=Rating)
    heavy: tuple[str, ...] = ()  # The legs that carry a fan's current.
    trap: str = ""  # What to watch for when buying or fitting it.
    parked_ma: float = 0  # What it takes from the battery while the board is on. An estimate.

    def leg(self, name: str | None = None) -> "Leg":
        return Leg(self, name or self.legs[0])

    def between(self, first: str, second: str, symbol: str | None = None) -> "Piece":
        return Piece(self, symbol or self.symbol, (first, second))

    @property
    def reversed(self) -> "Piece":
        return self.between(self.legs[1], self.legs[0])


class Leg(NamedTuple):
    part: Part
    name: str


class Piece(NamedTuple):
    """As much of a part as is drawn in one place, such as a relay's coil."""

    part: Part
    symbol: str
    legs: tuple[str, ...]
    points: tuple[Point, ...] = ()


Label = str | Leg
Step = Part | Piece | Label | float  # A number is that many cells of wire.


class Sketch:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.labels: list[tuple[Label, Point, Side]] = []
        self._wires: list[tuple[Point, Point]] = []

    def sketch(self) -> "Sketch":
        return self

    def wire(self, *points: Point) -> None:
        self._wires += [(a, b) for a, b in pairwise(points) if a != b]

    def label(self, label: Label, point: Point, side: Side) -> None:
        self.labels.append((label, point, side))

    def put(self, part: Part, points: Mapping[str, Point], symbol: str | None = None) -> None:
        self.pieces.append(Piece(part, symbol or part.symbol, (*points,), (*points.values(),)))

    def row(self, x: float, y: float, *steps: Step) -> float:
        """Each part takes one cell. A label can come first or last. Returns where it ends."""
        return self._run((x, y), (1, 0), ("left", "right"), steps)[0]

    def row_to(self, x: float, y: float, *steps: Step) -> None:
        """A row that ends at this point."""
        self.row(x - sum(map(_length, steps)), y, *steps)

    def drop(self, x: float, y: float, *steps: Step) -> None:
        self._run((x, y), (0, 1), ("up", "down"), steps)

    def rise(self, x: float, y: float, *steps: Step) -> None:
        self._run((x, y), (0, -1), ("down", "up"), steps)

    def block(
        self,
        part: Part,
        x: float,
        y: float,
        left: Mapping[str, Iterable[Step]],
        right: Mapping[str, Iterable[Step]],
    ) -> None:
        """A box, BLOCK cells wide, with its legs half a cell apart. Each leg has a row."""
        points = {}
        for i, (leg, steps) in enumerate(left.items()):
            points[leg] = (x, y + i / 2)
            self.row_to(*points[leg], *steps)
        for i, (leg, steps) in enumerate(right.items()):
            points[leg] = (x + BLOCK, y + i / 2)
            self.row(*points[leg], 0, *steps)
        self.pieces.append(Piece(part, "block", (*points,), (*points.values(),)))

    def _run(self, at: Point, way: Point, sides: tuple[Side, Side], steps: Iterable[Step]) -> Point:
        for i, step in enumerate(steps):
            length = _length(step)
            end = (at[0] + way[0] * length, at[1] + way[1] * length)
            if isinstance(step, Part):
                step = step.between(*step.legs[:2])
            if isinstance(step, Piece):
                self.pieces.append(step._replace(points=(at, end)))
            elif isinstance(step, str | Leg):
                self.label(step, at, sides[i > 0])
            self.wire(*(at, end) * isinstance(step, int | float))
            at = end
        return at

    def points(self) -> list[Point]:
        """Once for each leg, label and wire's end that is on it."""
        on_pieces = [point for piece in self.pieces for point in piece.points]
        return [*on_pieces, *(label[1] for label in self.labels), *sum(self._wires, ())]

    def wires(self) -> Iterator[tuple[Point, Point]]:
        """Cut at each point that lies on them, since that is a joint."""
        points = sorted(set(self.points()))
        for wire in self._wires:
            (x0, y0), (x1, y1) = sorted(wire)
            yield from pairwise((x, y) for x, y in points if x0 <= x <= x1 and y0 <= y <= y1)


BLOCK = 1.5


def _length(step: Step) -> float:
    if isinstance(step, Part | Piece):
        return 1
    return 0 if isinstance(step, str | Leg) else step


class Item(Protocol):
    def sketch(self) -> Sketch: ...


class Probe(NamedTuple):
    """An ohmmeter's reading, as `make verify` repeats it."""

    lifted: Leg  # Its wire is taken off. Then one lead goes on the leg, or else on that wire.
    on_the_wire: bool
    other: Leg
    least_ohms: float
    most_ohms: float = inf


class MeterCheck(NamedTuple):
    stage: int  # See sheet.py.
    action: str
    reading: str
    probe: Probe | None = None


@dataclass(frozen=True)
class Circuit:
    title: str
    items: tuple[Item, ...]
    note: str = ""
    checks: tuple[MeterCheck, ...] = ()


class Net(NamedTuple):
    legs: list[Leg]  # In the order of the sheet.
    name: str  # Its label, if it has one.
    circuit: str  # The title of the first that it is in.


# The letter of a part's reference, by its kind. Kinds that are not here go by name alone.
_LETTERS = {
    "R": "resistor dropper",
    "C": "capacitor",
    "D": "diode led",
    "F": "fuse",
    "K": "relay",
    "Q": "npn mosfet",
    "T": "terminal",
    "U": "opto converter regulator shunt timer gate-driver module can ads1115",
}
_LETTER = {kind: letter for letter, kinds in _LETTERS.items() for kind in kinds.split()}


class Netlist:
    def __init__(self, circuits: Iterable[Circuit]) -> None:
        self.sketches = [(c, [item.sketch() for item in c.items]) for c in circuits]
        self._joined: dict[Hashable, Hashable] = {}
        found: dict[Label, str] = {}
        for circuit, sketches in self.sketches:
            for sketch in sketches:
                for label, point in _joints(sketch):
                    self._join(label, (sketch, point))
                    found.setdefault(label, circuit.title)
                for start, end in sketch.wires():
                    self._join((sketch, start), (sketch, end))
        groups: dict[Hashable, list[Label]] = {}
        for label in found:
            groups.setdefault(self._root(label), []).append(label)
        self.nets = [
            Net(
                [leg for leg in group if isinstance(leg, Leg)],
                next((name for name in group if isinstance(name, str)), ""),
                found[group[0]],
            )
            for group in groups.values()
        ]
        self.parts = list(dict.fromkeys(leg.part for leg in found if isinstance(leg, Leg)))
        self.references = _references(self.parts)

    def _root(self, thing: Hashable) -> Hashable:
        while thing in self._joined:
            thing = self._joined[thing]
        return thing

    def _join(self, a: Hashable, b: Hashable) -> None:
        if (a := self._root(a)) != (b := self._root(b)):
            self._joined[b] = a

    def title(self, part: Part) -> str:
        reference = self.references.get(part)
        return f"{reference}: {part.label}" if reference else part.label


def _joints(sketch: Sketch) -> Iterator[tuple[Label, Point]]:
    """From left to right, which is the order that references are counted in."""
    joints: list[tuple[Label, Point]] = [(label, point) for label, point, _ in sketch.labels]
    for piece in sketch.pieces:
        joints += zip((Leg(piece.part, leg) for leg in piece.legs), piece.points, strict=True)
    return iter(sorted(joints, key=lambda joint: joint[1]))


def _references(parts: list[Part]) -> dict[Part, str]:
    counts: Counter[str] = Counter()
    references = {}
    factory_names = {part.label.split()[-1] for part in parts if part.place == "factory"}
    # A ready-made board may have a terminal called "R1 NO".
    factory_names |= {
        leg.split()[0] for part in parts if part.symbol == "board" for leg in part.legs
    }
    for part in parts:
        if part.place != "factory" and (
            letter := part.facts.get("letter") or _LETTER.get(part.symbol)
        ):
            counts[letter] += 1
            while f"{letter}{counts[letter]}" in factory_names:
                counts[letter] += 1
            references[part] = f"{letter}{counts[letter]}"
    return references
