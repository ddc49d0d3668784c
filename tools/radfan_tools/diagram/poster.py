"""Every circuit on one SVG page, in two columns."""

import textwrap
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from radfan_tools.diagram.drawing import sketch_svg
from radfan_tools.diagram.netlist import Netlist
from radfan_tools.diagram.words import Place

_SVG = "http://www.w3.org/2000/svg"
_COLUMN_PT = 860
_MARGIN_PT = 24
_NOTE_LETTERS = 135

Panel = tuple[str, str, list[str]]  # A title, a note, and pictures as SVG.


def panels(netlist: Netlist) -> list[Panel]:
    return [
        (circuit.title, circuit.note, [sketch_svg(s, netlist) for s in sketches])
        for circuit, sketches in netlist.sketches
    ]


def _text(parent: Element, y: float, words: str, size: int = 13, colour: str = "black") -> float:
    """Returns the y that is below it."""
    for line in textwrap.wrap(words, _NOTE_LETTERS * 13 // size):
        y += 1.35 * size
        style = {"font-size": str(size), "fill": colour, "font-family": "Arial, sans-serif"}
        SubElement(parent, "text", style, x="0", y=f"{y:.0f}").text = line
    return y


def _panel(title: str, note: str, pictures: list[str]) -> tuple[Element, float]:
    group = Element("g")
    SubElement(group, "path", d=f"M0 0H{_COLUMN_PT - _MARGIN_PT}", stroke="#bbbbbb")
    y = _text(group, _text(group, 0, title, 16), note, 13, "#444444") + 8
    for picture in pictures:
        svg = ElementTree.fromstring(picture.replace(f' xmlns="{_SVG}"', ""))
        width, height = (float(svg.attrib[key].removesuffix("pt")) for key in ("width", "height"))
        scale = min(1, (_COLUMN_PT - _MARGIN_PT) / width)
        svg.attrib |= {
            "y": f"{y:.0f}",
            "width": f"{width * scale:.0f}",
            "height": f"{height * scale:.0f}",
        }
        group.append(svg)
        y += height * scale
    return group, y + 12


def poster_svg(title: str, place: Place, contents: Sequence[Panel]) -> str:
    page = Element("svg", xmlns=_SVG)
    SubElement(page, "rect", width="100%", height="100%", fill="white")
    heading = SubElement(page, "g", transform=f"translate({_MARGIN_PT} 0)")
    top = _text(heading, _text(heading, 12, title, 22), place.warning, 16, "#b3261e")
    top = _text(heading, top, f"{place.unbuilt} {place.legend}") + 20
    groups = [_panel(*panel) for panel in contents]
    half = sum(height for _, height in groups) / 2
    x, y, bottom = _MARGIN_PT, top, top
    for group, height in groups:
        if x == _MARGIN_PT and y > top and y - top + height / 2 > half:
            x, y = _MARGIN_PT + _COLUMN_PT, top
        group.set("transform", f"translate({x} {y:.0f})")
        page.append(group)
        y += height
        bottom = max(bottom, y)
    width = 2 * _COLUMN_PT + _MARGIN_PT
    page.attrib |= {
        "width": str(width),
        "height": f"{bottom:.0f}",
        "viewBox": f"0 0 {width} {bottom:.0f}",
    }
    return ElementTree.tostring(page, encoding="unicode")
