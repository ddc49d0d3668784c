"""Draws circuits as one SVG page, in two columns."""

import textwrap
from itertools import pairwise
from typing import Any
from xml.sax.saxutils import escape

import schemdraw.elements

from radfan_tools.diagram.circuits import (
    KEY_OUT_WARNING,
    Circuit,
    Driver,
    Item,
    Opto,
    Part,
    Rung,
    Tap,
)
from radfan_tools.presets.circuit import GROUND

elm: Any = schemdraw.elements  # Only partly annotated.

_COLUMN = 17.5
_LEFT, _RIGHT = 4.0, 12.5  # Where a rung's wire starts and ends, within its column.
_HEIGHTS = {Rung: 1.8, Tap: 3.7, Opto: 3.5, Driver: 4.4}
_NOTE_WIDTH = 96
_NOTE_LINE = 0.5
_PIN_COLOUR = "#0b57d0"


def _symbol(part: Part) -> Any:
    if part.symbol == "closed switch":
        return elm.Switch(nc=True)
    return {
        "resistor": elm.ResistorIEC,
        "thermistor": elm.Thermistor,
        "capacitor": elm.Capacitor,
        "diode": elm.Diode,
        "fuse": elm.Fuse,
        "switch": elm.Switch,
        "coil": elm.Inductor2,
        "motor": elm.Motor,
        "lamp": elm.Lamp2,
        "box": elm.RBox,
    }[part.symbol]()


class _Page:
    def __init__(self) -> None:
        self.drawing: Any = schemdraw.Drawing(
            canvas="svg", show=False, fontsize=11, bgcolor="white", margin=0.6, lw=1.4
        )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int = 11,
        colour: str = "black",
        align: str = "left",
    ) -> None:
        # schemdraw takes its text as XML, and a dollar sign as the start of a formula.
        label = elm.Label().at((x, y)).theta(0)
        self.drawing.add(
            label.label(
                escape(text).replace("$", "\N{FULLWIDTH DOLLAR SIGN}"),
                halign=align,
                valign="center",
                fontsize=size,
                color=colour,
                ofst=(0, 0),
            )
        )

    def wire(self, *points: tuple[float, float]) -> None:
        for start, end in pairwise(points):
            self.drawing.add(elm.Line().at(start).to(end))

    def terminal(self, x: float, y: float, name: str, side: int) -> None:
        if name == GROUND:
            self.drawing.add(elm.Ground().at((x, y)).theta(0).scale(0.8))
            return
        self.drawing.add(elm.Dot(open=True).at((x, y)))
        colour = _PIN_COLOUR if name.startswith("GPIO") else "black"
        self.text(
            x + 0.25 * side, y, textwrap.fill(name, 18), 11, colour, "left" if side > 0 else "right"
        )

    def chain(self, x0: float, x1: float, y: float, parts: tuple[Part, ...]) -> None:
        if not parts:
            self.wire((x0, y), (x1, y))
            return
        step = (x1 - x0) / len(parts)
        for i, part in enumerate(parts):
            ends = (x0 + i * step, y), (x0 + (i + 1) * step, y)
            self.drawing.add(_symbol(part).at(ends[0]).to(ends[1]))
            above = 0.75 if part.symbol in ("motor", "lamp", "switch") else 0.55
            self.text(x0 + (i + 0.5) * step, y + above, part.label, 10, align="center")

    def shunt(self, x: float, y: float, part: Part, length: float = 1.8) -> None:
        self.drawing.add(elm.Dot().at((x, y)))
        self.drawing.add(_symbol(part).at((x, y)).to((x, y - length)))
        self.text(x + 0.55, y - length / 2, part.label, 10)
        self.terminal(x, y - length, GROUND, 1)

    def item(self, x: float, y: float, item: Item) -> None:
        left, right = x + _LEFT, x + _RIGHT
        end_y = y
        if isinstance(item, Rung):
            self.chain(left, right, y, item.parts)
        elif isinstance(item, Tap):
            self.chain(left, left + 3, y, item.parts)
            self.wire((left + 3, y), (right, y))
            for i, part in enumerate(item.shunts):
                self.shunt(left + 3.4 + 3 * i, y, part)
        elif isinstance(item, Opto):
            self.chain(left, left + 2.2, y, (Part("resistor", "2.2k"),))
            self._opto(left + 2.2, y, right, item)
        else:
            self.chain(left, left + 2.5, y - 0.8, (Part("resistor", "1k"),))
            self.shunt(left + 2.5, y - 0.8, Part("resistor", "10k"), 1.5)
            self.wire((left + 2.5, y - 0.8), (left + 4.5, y - 0.8))
            npn = self.drawing.add(elm.BjtNpn(circle=True).at((left + 4.5, y - 0.8)).theta(0))
            self.text(left + 5.8, y - 0.8, "BC337", 10)
            self.wire(npn.collector, (npn.collector.x, y), (right, y))
            self.terminal(npn.emitter.x, npn.emitter.y, GROUND, 1)
            y -= 0.8
        self.terminal(left, y, item.start, -1)
        self.terminal(right, end_y, item.end, 1)

    def _opto(self, x: float, y: float, right: float, item: Opto) -> None:
        opto = self.drawing.add(elm.Optocoupler().theta(0).anchor("anode").at((x + 2.4, y)))
        bottom = opto.cathode.y - 0.4
        self.wire((x, y), opto.anode)
        self.drawing.add(elm.Dot().at((x, y)))
        self.drawing.add(elm.Diode().at((x, bottom)).to((x, y)))
        self.text(x + 0.4, (y + bottom) / 2, "1N4148", 10)
        self.wire((x, bottom), (opto.cathode.x, bottom), opto.cathode)
        self.terminal(x, bottom, GROUND, 1)
        self.text(opto.anode.x + 0.9, y + 0.65, "PC817", 10, align="center")
        self.wire(opto.collector, (opto.collector.x, y), (right, y))
        self.wire(opto.emitter, (opto.emitter.x, bottom), (right, bottom))
        self.terminal(right, bottom, item.emitter, 1)


def _height(circuit: Circuit) -> float:
    notes = len(textwrap.wrap(circuit.note, _NOTE_WIDTH))
    return 1.7 + sum(_HEIGHTS[type(item)] for item in circuit.items) + notes * _NOTE_LINE


def draw(title: str, circuits: list[Circuit]) -> bytes:
    page = _Page()
    page.text(0, 3, title, 18)
    page.text(0, 2, KEY_OUT_WARNING, 13, "#b3261e")
    page.text(
        0,
        1.2,
        "Join the ends that have the same label. This wiring has not been tried on a car.",
        11,
    )
    half = sum(map(_height, circuits)) / 2
    x = y = 0.0
    for circuit in circuits:
        if x == 0 and -y + _height(circuit) / 2 > half:
            x, y = _COLUMN, 0
        page.drawing.add(
            elm.Line(color="#bbbbbb", lw=0.6).at((x, y + 0.45)).to((x + _COLUMN - 1, y + 0.45))
        )
        page.text(x, y - 0.05, circuit.title, 13)
        row_y = y - 0.65
        for line in textwrap.wrap(circuit.note, _NOTE_WIDTH):
            page.text(x, row_y, line, 10, "#555555")
            row_y -= _NOTE_LINE
        row_y -= 0.9
        for item in circuit.items:
            page.item(x, row_y, item)
            row_y -= _HEIGHTS[type(item)]
        y -= _height(circuit)
    return bytes(page.drawing.get_imagedata("svg"))
