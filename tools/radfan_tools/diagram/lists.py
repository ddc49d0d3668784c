"""A netlist as lists: the wires in the car, the joints in the box, and what to buy."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from radfan_tools.diagram.netlist import Leg, Net, Netlist
from radfan_tools.diagram.plan import Plan
from radfan_tools.schema.sizes import LIGHT, Gauge

_JOINTS_IN_A_ROW = 6
# Each wire from one of these runs to it alone.
_HUBS = ("battery", "ground", "key")


class CarWire(NamedTuple):
    start: Leg
    end: Leg
    gauge: Gauge


def is_outside(leg: Leg) -> bool:
    return leg.name == "car" if leg.part.symbol == "terminal" else leg.part.place != "box"


def _is_heavy(leg: Leg) -> bool:
    return leg.name in leg.part.heavy


def leg_text(netlist: Netlist, leg: Leg) -> str:
    part = leg.part
    title = f"{netlist.references.get(part, '')} {part.label}".lstrip()
    if part.symbol == "board":
        return leg.name
    if part.symbol == "plug-in":
        return f"{part.label} {leg.name}"
    if part.symbol == "terminal":
        return f"{netlist.references[part]} ({part.label})"
    if part.symbol == "relay" and part.place != "box":
        return f"{title} relay, terminal {leg.name}"
    if part.symbol == "fuse":
        return f"{netlist.references.get(part, '')} ({part.label} fuse), {leg.name}".strip()
    if part.symbol in ("resistor", "capacitor") and leg.name.isdigit():
        return f"{title}, end {leg.name}"
    if part.symbol == "winding":
        return f"the fan's {leg.name}"
    if len(part.legs) == 1 or part.symbol == "link":
        return title
    return f"{title}, {'leg ' if leg.name[0].isdigit() else ''}{leg.name}"


def _wires_of(net: Net, heavy: Gauge) -> Iterator[CarWire]:
    new = [leg for leg in net.legs if leg.part.place != "factory" or leg.part.symbol == "link"]
    if any(leg.part.symbol == "winding" for leg in new):  # The rest of that joint is in the motor.
        new = [leg for leg in new if leg.part.symbol != "motor"]
    # The box comes last in a chain, so that no backup's wire runs by way of it.
    legs = sorted(
        new,
        key=lambda leg: (
            leg.part.symbol not in _HUBS,
            not _is_heavy(leg),
            leg.part.symbol == "terminal",
        ),
    )
    if any(leg.part.place == "factory" for leg in net.legs if leg not in new) and any(
        leg.part.symbol == "transducer" for leg in legs
    ):
        legs.append(next(leg for leg in net.legs if leg not in new))  # It goes in a factory wire.
    for before, leg in pairwise(legs):
        start = legs[0] if legs[0].part.symbol in _HUBS or leg.part.symbol == "terminal" else before
        yield CarWire(start, leg, heavy if _is_heavy(start) and _is_heavy(leg) else LIGHT)


def car_wires(netlist: Netlist, heavy: Gauge) -> list[CarWire]:
    """In the order of the sheet."""
    outside = (net for net in netlist.nets if all(map(is_outside, net.legs)))
    order = {part: i for i, part in enumerate(netlist.parts)}
    wires = [wire for net in outside for wire in _wires_of(net, heavy)]
    return sorted(wires, key=lambda wire: max(order[wire.start.part], order[wire.end.part]))


def board_nets(netlist: Netlist) -> list[Net]:
    """Those in the box, or beside a ready-made board."""
    return [net for net in netlist.nets if not any(map(is_outside, net.legs))]


def lever_connectors(net: Net) -> int:
    """Two legs need none. Each connector after the first takes a link from the one before."""
    return -(-(len(net.legs) - 2) // 3)


def screwed_joints(netlist: Netlist) -> Iterator[tuple[str, str]]:
    """Beside a ready-made board: the terminal in each net, if it has one, and the rest of it."""
    for net in board_nets(netlist):
        legs = sorted(net.legs, key=lambda leg: leg.part.symbol not in ("board", "plug-in"))
        first, *others = (leg_text(netlist, leg) for leg in legs)
        count = lever_connectors(net)
        way = {0: "", 1: "By a lever connector: "}.get(
            count, f"By {count} lever connectors, linked: "
        )
        yield first, way + "; ".join(others)


def box_joints(netlist: Netlist, heavy: Gauge) -> Iterator[tuple[str, str]]:
    """Each net in the box: its circuit, where that changes, and the legs to join."""
    last = ""
    for net in board_nets(netlist):
        names = [leg_text(netlist, leg) for leg in net.legs]
        starts = range(0, max(len(names) - 1, 1), _JOINTS_IN_A_ROW)
        for start, end in pairwise([*starts, len(names)]):
            lead = f"[{net.name or names[0]}] " if net.name or start else ""
            yield net.circuit * (net.circuit != last), lead + "; ".join(names[start:end])
            last = net.circuit
        if len(thick := [leg for leg in net.legs if _is_heavy(leg)]) > 1:
            references = ", ".join(netlist.references[leg.part] for leg in thick)
            yield "", f"Those of {references} carry the fan's current. Use {heavy} for them."


class Purchase(NamedTuple):
    quantity: int
    name: str
    references: str
    trap: str


def shopping_list(plan: Plan, netlist: Netlist) -> list[Purchase]:
    heavy = plan.gauge
    bought = [part for part in netlist.parts if part.buy]
    counts = Counter(str(part.buy) for part in bought)
    purchases, said = [], set()
    for name, count in sorted(counts.items()):
        alike = [part for part in bought if part.buy == name]
        references = ", ".join(filter(None, map(netlist.references.get, alike)))
        purchases.append(
            Purchase(count, name, references, "" if alike[0].trap in said else alike[0].trap)
        )
        said.add(alike[0].trap)
    for gauge, count in sorted(Counter(wire.gauge for wire in car_wires(netlist, heavy)).items()):
        trap = "Copper, not copper-clad aluminium. Measure each run."
        purchases.append(
            Purchase(count, f"Length of automotive wire, {gauge}", "", trap * (gauge == LIGHT))
        )
    if connectors := sum(map(lever_connectors, board_nets(netlist))) * plan.ready_made:
        trap = "One wire in each hole. Sleeve a resistor's legs, and fold their ends double."
        purchases.append(Purchase(connectors, "Lever connector, 5-way, such as Wago 221", "", trap))
    return [*purchases, *(Purchase(1, name, "", "") for name in _sundries(plan))]


def _sundries(plan: Plan) -> Iterator[str]:
    yield from plan.installation.board.needs
    yield "USB data cable, to suit the board"
    if plan.needs_cut_usb:
        yield "A second USB data cable, to cut its 5 V wire (the red one)"
    if not plan.ready_made:
        box = "Sealed box with cable glands" if plan.in_a_car else "A board to screw it all to"
        yield f"{box}, stripboard, and sockets for the board"
    if plan.ready_made and not plan.installation.preset.factory_socket:
        yield "Fuse tap for the switched feed, to suit your car's blades. Its fuses may share it"
    yield "Set of crimp terminals (ring and spade) and heat-shrink sleeve"
