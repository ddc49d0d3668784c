"""Draws one sketch as SVG."""

import textwrap
from collections import Counter
from itertools import pairwise
from typing import Any
from xml.sax.saxutils import escape

import schemdraw.elements

from radfan_tools.diagram.netlist import BLOCK, Label, Leg, Netlist, Piece, Point, Side, Sketch
from radfan_tools.diagram.plan import BOX_GROUND

elm: Any = schemdraw.elements  # Only partly annotated.

PIN_COLOUR = "#0b57d0"
CAR_COLOUR = "#8a3b00"
_CELL = 2.4  # In schemdraw's units.
_LINE = 0.165  # Of text, in cells.
_HEAVY_WIDTH = 3.2
_SYMBOLS = {
    "resistor": elm.ResistorIEC,
    "dropper": elm.ResistorIEC,
    "thermistor": elm.Thermistor,
    "capacitor": elm.Capacitor,
    "diode": elm.Diode,
    "led": elm.LED,
    "fuse": elm.Fuse,
    "switch": elm.Switch,
    "closed switch": lambda: elm.Switch(nc=True),
    "coil": elm.Inductor2,
    "winding": elm.Inductor2,
    "motor": elm.Motor,
    "lamp": lambda: elm.Lamp2().right(),  # It would otherwise stand upright.
}
_ROUND = ("motor", "lamp")  # Their labels stand further off.
_NUMBERED = ("relay", "transducer")  # Kinds whose legs are named on the drawing.


class Canvas:
    """In cells, with y downwards."""

    def __init__(self) -> None:
        self._drawing: Any = schemdraw.Drawing(
            canvas="svg", show=False, font="Arial, Helvetica, sans-serif", margin=0.25, lw=1.3
        )

    @staticmethod
    def at(point: Point) -> tuple[float, float]:
        return point[0] * _CELL, -point[1] * _CELL

    def cell(self, anchor: Any) -> Point:
        return anchor.x / _CELL, -anchor.y / _CELL

    def add(self, element: Any) -> Any:
        return self._drawing.add(element)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: str = "center",
        colour: str = "black",
        size: int = 12,
    ) -> None:
        """Centred on y, however many lines it has."""
        lines = text.split("\n")
        for i, line in enumerate(lines):
            label = (
                elm.Label().at(self.at((x - 0.04, y + (i - (len(lines) - 1) / 2) * _LINE))).theta(0)
            )
            # schemdraw takes its text as XML, and a dollar sign as the start of a formula.
            line = escape(line).replace("$", "\N{FULLWIDTH DOLLAR SIGN}")
            self.add(
                label.label(
                    line, halign=align, valign="center", fontsize=size, color=colour, ofst=(0, 0)
                )
            )

    def line(self, *points: Point, **style: Any) -> None:
        for start, end in pairwise(points):
            self.add(elm.Line(**style).at(self.at(start)).to(self.at(end)))

    def box(self, left: float, top: float, right: float, bottom: float, **style: Any) -> None:
        corners = self.at((left, top)), self.at((right, bottom))
        self.add(elm.Rect(*corners, **style).at((0, 0)).theta(0))

    def dot(self, point: Point, **style: Any) -> None:
        self.add(elm.Dot(**style).at(self.at(point)))

    def svg(self) -> str:
        return str(self._drawing.get_imagedata("svg").decode())


def _above(canvas: Canvas, x: float, y: float, text: str, colour: str, width: int = 13) -> None:
    """Its last line is at y."""
    lines = textwrap.wrap(
        text.replace(" °", "\N{NO-BREAK SPACE}°"),
        width,
        break_long_words=False,
        break_on_hyphens=False,
    )
    canvas.text(x, y - (len(lines) - 1) * _LINE / 2, "\n".join(lines), colour=colour)


def _colour(piece: Piece | Leg) -> str:
    return "black" if piece.part.place == "box" else CAR_COLOUR


def _two_legs(canvas: Canvas, piece: Piece, title: str) -> None:
    part, (start, end) = piece.part, piece.points
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    level, colour = start[1] == end[1], _colour(piece)
    style = {"lw": _HEAVY_WIDTH * 0.7} if set(piece.legs) <= set(part.heavy) else {}
    if piece.symbol in ("terminal", "link"):
        canvas.line(start, end, **style)
        canvas.box(x - 0.07, y - 0.07, x + 0.07, y + 0.07, fill="white", zorder=4)
        if piece.symbol == "terminal":
            title, _, name = title.partition(": ")
            lines = textwrap.wrap(name, 12, break_long_words=False)
            canvas.text(x, y + 0.1 + len(lines) * _LINE / 2, "\n".join(lines), size=10)
            colour = "black"
    else:
        backwards = piece.symbol == "diode" and piece.legs[0] != part.legs[0]
        backwards |= piece.symbol != "diode" and (start[0], -start[1]) > (end[0], -end[1]) and level
        first, last = (end, start) if backwards else (start, end)
        symbol = _SYMBOLS.get(piece.symbol, elm.RBox)()
        canvas.add(symbol.at(canvas.at(first)).to(canvas.at(last)).style(**style))
    if piece.symbol == "motor":
        canvas.text(x, y, "M")
    if level:
        gap = 0.33 if piece.symbol in _ROUND else 0.26 if "switch" in piece.symbol else 0.22
        _above(canvas, x, y - gap, title, colour, 19 if piece.symbol == "link" else 13)
    else:
        gap = 0.27 if piece.symbol in _ROUND else 0.17
        canvas.text(x + gap, y, title.replace(": ", "\n"), "left", colour)
    for leg, (leg_x, leg_y) in zip(piece.legs, piece.points, strict=True):
        if part.symbol in _NUMBERED or leg in ("+", "-") or piece.symbol == "winding":
            reach = 0.9 if piece.symbol in _ROUND else 0.66
            near = x + (leg_x - x) * reach, y + (leg_y - y) * reach
            place = (near[0], y + 0.13) if level else (x - 0.11, near[1])
            canvas.text(*place, leg.partition("-speed")[0], size=10, colour=colour)


def _block(canvas: Canvas, piece: Piece, title: str) -> None:
    xs, ys = zip(*piece.points, strict=True)
    left, right = min(xs) + 0.15, min(xs) + BLOCK - 0.15
    canvas.box(left, min(ys) - 0.18, right, max(ys) + 0.18)
    _above(canvas, (left + right) / 2, min(ys) - 0.3, title, _colour(piece), 17)
    for leg, (x, y) in zip(piece.legs, piece.points, strict=True):
        edge, inwards, align = (left, 0.05, "left") if x < left else (right, -0.05, "right")
        canvas.line((x, y), (edge, y))
        canvas.text(edge + inwards, y, leg, align, size=11)


def _transistor(canvas: Canvas, piece: Piece, title: str) -> None:
    points = dict(zip(piece.legs, piece.points, strict=True))
    (base_x, y), x = points["B"], points["C"][0]
    side = 1 if x > base_x else -1
    symbol = elm.BjtNpn(circle=True).theta(0).anchor("collector").at(canvas.at((x, y - 0.29)))
    drawn = canvas.add(symbol if side > 0 else symbol.reverse())
    for leg, anchor in (("B", drawn.base), ("C", drawn.collector), ("E", drawn.emitter)):
        canvas.line(canvas.cell(anchor), points[leg])
    canvas.text(x + 0.2 * side, y, title.replace(": ", "\n"), "left" if side > 0 else "right")
    for leg, place in (("C", (x - 0.09 * side, y - 0.36)), ("E", (x - 0.09 * side, y + 0.36))):
        canvas.text(*place, leg, size=10)


def _optocoupler(canvas: Canvas, piece: Piece, title: str) -> None:
    (left, top), (right, _) = piece.points[0], piece.points[2]
    at = canvas.at((left + 0.2, top + 0.19))
    opto = canvas.add(elm.Optocoupler(box=False).theta(0).anchor("anode").at(at))
    canvas.box(left, top + 0.12, right, top + 0.88, ls="--", lw=0.7)
    anchors = opto.anode, opto.cathode, opto.emitter, opto.collector
    for leg, (x, y), anchor in zip(piece.legs, piece.points, anchors, strict=True):
        inner = canvas.cell(anchor)
        canvas.line(inner, (inner[0], y), (x, y))
        canvas.text(inner[0], y + (-0.09 if y == top else 0.11), leg, size=10)
    canvas.text((left + right) / 2, top - 0.27, title)


def _label(canvas: Canvas, label: Label, point: Point, side: Side) -> None:
    x, y = point
    if label == BOX_GROUND:
        canvas.add(elm.GroundSignal().at(canvas.at(point)).theta(0).scale(0.7))
        return
    if isinstance(label, str):
        text, colour = label, "black"
    elif label.part.symbol == "board":
        text, colour = label.name, PIN_COLOUR
    elif label.part.symbol == "plug-in":
        text, colour = f"{label.part.label} {label.name}", PIN_COLOUR
    elif label.part.symbol == "ground":
        canvas.add(elm.Ground().at(canvas.at(point)).theta(0).scale(0.7))
        if label.part.label != "ground stud":
            canvas.text(x - 0.2, y, textwrap.fill(label.part.label, 15), "right", CAR_COLOUR)
        return
    else:
        text = label.part.label + (f" {label.name}" if len(label.part.legs) > 1 else "")
        colour = CAR_COLOUR
    canvas.dot(point, open=True)
    if side in ("up", "down"):
        canvas.text(x, y + (0.18 if side == "down" else -0.14), text, colour=colour)
    else:
        way, align = (-1, "right") if side == "left" else (1, "left")
        width = 20 if colour == PIN_COLOUR else 16
        canvas.text(x + 0.1 * way, y, textwrap.fill(text, width), align, colour)


def sketch_svg(sketch: Sketch, netlist: Netlist) -> str:
    canvas = Canvas()
    ends = Counter(point for piece in sketch.pieces for point in piece.points)
    for wire in sketch.wires():
        canvas.line(*wire)
        ends.update(wire)
    for piece in sketch.pieces:
        draw = {"block": _block, "npn": _transistor, "opto": _optocoupler}.get(
            piece.symbol, _two_legs
        )
        draw(canvas, piece, netlist.title(piece.part))
    for label, point, side in sketch.labels:
        _label(canvas, label, point, side)
        ends[point] += label == BOX_GROUND
    for point, count in ends.items():
        if count > 2:
            canvas.dot(point)
    return canvas.svg()
