"""Whether anything on the diagrams joins nothing. This check needs no simulation."""

from collections import Counter
from collections.abc import Iterator

from radfan_tools.diagram.lists import is_outside, leg_text
from radfan_tools.diagram.netlist import Netlist

# Kinds that have more legs than a circuit needs.
_SPARE_LEGS = ("board", "relay", "module", "board relay", "shared sensor")


def loose_ends(netlist: Netlist) -> Iterator[str]:
    for net in netlist.nets:
        names = " and ".join(leg_text(netlist, leg) for leg in net.legs) or net.name
        if len(net.legs) < 2:
            yield f"{names} joins nothing"
        elif len(set(map(is_outside, net.legs))) > 1:
            yield f"{names} pass through the box's wall with no terminal"
    joined = {leg for net in netlist.nets for leg in net.legs}
    own_relays = {part.facts["pin"] for part in netlist.parts if part.symbol == "board relay"}
    for board in (part for part in netlist.parts if part.symbol == "board"):
        for pin in board.facts["used"] - own_relays:
            marks = board.facts["screws"].get(pin, [board.facts["legs"][str(pin)]])
            if not {*map(board.leg, marks)} <= joined:
                yield f"GPIO {pin} is not drawn"
    for part in netlist.parts:
        for leg in map(part.leg, part.legs):
            if leg not in joined and part.symbol not in _SPARE_LEGS:
                yield f"{leg_text(netlist, leg)} is not drawn"
    labels: Counter[str] = Counter()
    for circuit, sketches in netlist.sketches:
        for sketch in sketches:
            labels.update(label for label, _, _ in sketch.labels if isinstance(label, str))
            ends = Counter(point for wire in sketch.wires() for point in wire)
            ends.update(point for piece in sketch.pieces for point in piece.points)
            ends.update(point for _, point, _ in sketch.labels)
            if 1 in ends.values():
                yield f"{circuit.title}: a wire ends in the air"
    yield from (f'"{label}" is written only once' for label, count in labels.items() if count < 2)
