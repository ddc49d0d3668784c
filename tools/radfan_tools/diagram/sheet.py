"""All that is needed to wire one installation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from radfan_tools.config.explain import wiring_cautions
from radfan_tools.config.pin_checks import BUS_CHIPS
from radfan_tools.diagram import lists, outlook, page
from radfan_tools.diagram.circuits import circuits_of
from radfan_tools.diagram.netlist import Netlist
from radfan_tools.diagram.plan import Plan
from radfan_tools.diagram.words import KEY_OUT_WARNING
from radfan_tools.diagram.work import Work, count
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SIGNALS

_STAGES = {
    -1: "Before you start: find the wires",
    0: "With the battery disconnected",
    1: "Take the fans' fuses out, and {unpowered}. Then connect the battery",
    2: "{powered}, and turn {key_on}",
    3: "Fit the fans' fuses, with hands and tools clear",
}
_RAILS = {"supply": "supply in", "GND": "box ground", "3V3": "3.3 V out", "AGND": "sensor ground"}


class PinUse(NamedTuple):
    gpio: int
    direction: Literal["in", "out"]
    name: str
    title: str


@dataclass(frozen=True)
class Wiring:
    pins: list[PinUse]
    parts: dict[str, int]  # How many of each to buy.
    cautions: list[str]  # The last is about the key, and is always there.
    svg: str
    html: str  # The whole sheet, to print.
    legs: dict[int, str]  # By GPIO: where it is on the board.
    if_the_board_dies: list[str]
    parked_drain: list[str]
    work: Work


def _pins(installation: AnyInstallation) -> list[PinUse]:
    inputs, outputs = installation.wired_inputs, installation.outputs
    pins = [
        PinUse(wire.pin, "in", name, SIGNALS[name].title)
        for name, wire in inputs.items()
        if name not in installation.ads_inputs
    ]
    for slot in wired_outputs(installation):
        pins.append(PinUse(outputs[slot.name].pin, "out", slot.name, slot.title))
    for key, wire in installation.bus_wires.items():
        table, _, line = key.partition(".")
        chip = f"The {BUS_CHIPS[table]}"
        pins.append(PinUse(wire.pin, "in" if line == "miso" else "out", line, chip))
    return sorted(pins)


def _leg_uses(plan: Plan, netlist: Netlist) -> dict[str, str]:
    """By what each leg is marked."""
    facts, joined = plan.board.facts, {leg for net in netlist.nets for leg in net.legs}
    uses = {
        facts["marks"][role]: use
        for role, use in reversed(_RAILS.items())
        if plan.leg(role) in joined
    }
    relays = plan.installation.board.relays
    for pin in (
        p for p in _pins(plan.installation) if p.gpio not in plan.installation.board.fittings
    ):
        own = pin.gpio in relays
        uses[f"relay {relays.index(pin.gpio) + 1}" if own else str(pin.gpio)] = pin.name
    return uses


def _lists(plan: Plan, netlist: Netlist) -> Iterator[str]:
    yield page.heading("Shopping list")
    purchases = lists.shopping_list(plan, netlist)
    yield page.table(
        ("", "Part, and what to watch for", "On the diagrams"),
        (
            (f"{page.TICK} {p.quantity} x", f"{p.name}\n{p.trap}".strip(), p.references)
            for p in purchases
        ),
    )
    if plan.ready_made:
        yield page.heading("Connections at the board")
        yield page.paragraph(
            "Call either end of a resistor end 1. Label the wires W1, W2 and so on."
        )
        joints, headings = lists.screwed_joints(netlist), ("", "From", "To")
    else:
        yield page.heading("Joints in the box")
        yield page.paragraph(
            "Join all the legs in each row. A label is in square brackets. Call either end of a "
            "resistor or a small capacitor end 1. T1, T2 and so on are the box's terminals."
        )
        joints, headings = lists.box_joints(netlist, plan.gauge), ("", "Diagram", "Join")
    yield page.table(headings, ((page.TICK, *joint) for joint in joints))
    yield page.heading(f"Wires {plan.words.where}")
    yield page.paragraph("Each ground is a wire of its own.")
    yield page.table(
        ("", "From", "To", "Wire"),
        (
            (
                page.TICK,
                lists.leg_text(netlist, start),
                lists.leg_text(netlist, end),
                str(gauge).replace(" ", "\N{NO-BREAK SPACE}"),
            )
            for start, end, gauge in lists.car_wires(netlist, plan.gauge)
        ),
    )


def _meter_checks(plan: Plan, netlist: Netlist, *stages: int) -> Iterator[str]:
    checks = [check for circuit, _ in netlist.sketches for check in circuit.checks]
    for stage in stages:
        rows = [(page.TICK, c.action, c.reading) for c in checks if c.stage == stage]
        if rows:
            yield page.heading(
                _STAGES[stage].format(**plan.words._asdict()), 3 if stage >= 0 else 2
            )
            yield page.table(("", "Do this", "You should read"), rows)


def wiring_of(installation: AnyInstallation) -> Wiring:
    from radfan_tools.diagram import board_picture, poster  # schemdraw is slow to load.

    plan = Plan(installation)
    netlist = Netlist(circuits_of(plan))
    cautions = [line for line in wiring_cautions(installation) if line != KEY_OUT_WARNING]
    dies = list(outlook.if_the_board_dies(plan))
    drain = list(outlook.parked_drain(plan, netlist))
    if plan.ready_made:
        picture = board_picture.terminals_svg(netlist)
    else:
        picture = board_picture.board_svg(plan, _leg_uses(plan, netlist))
    to_build = count(plan, netlist)
    panels = [("The board", board_picture.caption(plan), [picture]), *poster.panels(netlist)]
    title = f"{installation.preset.name} on {installation.board.title}"
    sections = [
        page.heading("If the board dies"),
        page.bullets(dies),
        page.heading("Parked drain"),
        page.bullets(drain),
        *([page.heading("Before you wire it"), page.bullets(cautions)] if cautions else []),
        *_meter_checks(plan, netlist, -1),
        page.heading("Diagrams"),
        page.paragraph(plan.words.legend),
        *(page.figure(*panel) for panel in panels),
        *_lists(plan, netlist),
        page.heading("Meter checks before first power"),
        page.paragraph(f"{plan.words.quoted} Put back each wire that you take off."),
        *_meter_checks(plan, netlist, 0, 1, 2, 3),
    ]
    subtitle = f"{installation.preset.title}. For a {plan.car.volts} V {plan.words.supply}."
    subtitle = f"To build: {to_build}. {subtitle}"
    pins = _pins(installation)
    return Wiring(
        pins,
        {p.name: p.quantity for p in lists.shopping_list(plan, netlist)},
        [*cautions, plan.words.warning],
        poster.poster_svg(f"{title}: {to_build}", plan.words, panels),
        page.page(title, subtitle, plan.words, sections),
        {pin.gpio: installation.board.place(pin.gpio) for pin in pins},
        dies,
        drain,
        to_build,
    )
