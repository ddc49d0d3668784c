"""Fans on relays: their heavy wiring from the preset's circuit, their coils, and their backup."""

from collections.abc import Iterator
from dataclasses import replace

from radfan_tools.diagram.catalogue import diode, fuse
from radfan_tools.diagram.circuits import backup
from radfan_tools.diagram.circuits.drivers import grounding_contact
from radfan_tools.diagram.circuits.outputs import coils, coils_label, needs_engine, switched_coils
from radfan_tools.diagram.netlist import Circuit, MeterCheck, Part, Piece, Probe, Sketch, Step
from radfan_tools.diagram.plan import HELD_COIL_FEED, Plan
from radfan_tools.presets import fan_check
from radfan_tools.presets.circuit import BATTERY, GROUND, Branch, Contact, Dropper, FactorySocket
from radfan_tools.presets.fans import normally_closed, wired_outputs
from radfan_tools.presets.patterns import full_speed_lines
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.sizes import MOST_A
from radfan_tools.schema.wires import SwitchOutput

_ROW = 0.85
_TAP = FactorySocket(
    relay="",
    fuse="",
    coolant_switch="the car's own control",
    note="Only the wire from the coil to the board is new. An engine computer that works this "
    "relay may store a code for it while the board runs the fan.",
    meter_checks=(
        (
            "Pull the fan's relay out. With the key on and a cold engine, put a test lamp from "
            "each of the coil's sockets, 85 and 86, to ground.",
            "One lights it: that is the feed. The other is the switched wire. If neither does, "
            "your car switches the live side, and this sheet does not suit it.",
        ),
        (
            "Put the relay back. With hands clear, touch the switched wire to ground through a "
            "2 A fuse.",
            "The fan runs.",
        ),
    ),
)
_TAP_WITH_THE_KEY_OUT = (
    "Do that again with the key out.",
    "The fan runs. If it does not, this relay cannot give an after-run.",
)


def motor(plan: Plan, label: str, **facts: object) -> Part:
    legs = ("+", "-")
    return Part("motor", label, None, legs, "car", {"amps": plan.fan_a, **facts}, heavy=legs)


def through_sensors(sensors: dict[str, Part], number: int, motors: int) -> list[Piece]:
    """The current sensors in one motor's wire. With one motor, both are."""
    return [
        sensors[name].between("IP+", "IP-", "inline")
        for own, (name, _) in enumerate(fan_check.MOTORS)
        if name in sensors and min(own, motors - 1) == number
    ]


def sizes_note(plan: Plan) -> str:
    longest_m = plan.gauge.longest_m(plan.feed_a)
    feet = longest_m / 0.3048
    note = (
        f"Sized for {plan.fan_a:g} A a fan (wiring.fan_current). {plan.gauge} wire is enough if a "
        f"fan's feed and ground together are under {longest_m:.1f} m ({feet:.0f} ft). "
        f"Up to {1.5 * longest_m:.1f} m, use the next size. Fit each fuse within 18 cm (7 in) of "
        "the battery."
    )
    if plan.feed_a > MOST_A:
        note += f" WARNING: one feed carries {plan.feed_a:g} A, too much for these. Split it."
    return note


def _backed_up_lines(plan: Plan) -> list[str]:
    preset = plan.installation.preset
    if preset.patterns is None and preset.backup_output:
        return [preset.backup_output]
    return full_speed_lines(preset, [slot.name for slot in relay_slots(plan)])


def relay_slots(plan: Plan) -> list[OutputSlot]:
    return [
        s for s in wired_outputs(plan.installation) if s.fan and issubclass(s.wire, SwitchOutput)
    ]


def relay_fan_circuits(plan: Plan, sensors: dict[str, Part]) -> Iterator[Circuit]:
    preset = plan.installation.preset
    branches = preset.wired_circuit(plan.installation)
    contacts = [contact for branch in branches for contact in branch.contacts]
    changeovers = {contact.relay for contact in contacts if contact.normally_closed}
    relays = {c.relay: plan.fan_relay(c.relay, c.relay in changeovers) for c in contacts}
    if plan.installation.keeps_factory_control:
        yield _factory_circuit(plan, branches, sensors)
        return
    lines = _backed_up_lines(plan)
    for slot in relay_slots(plan):
        names = dict.fromkeys(c.relay for c in contacts if c.output == slot.name)
        own = [relays[name] for name in names] or [plan.fan_relay(slot.name)]
        circuit = switched_coils(plan, slot, _feed(plan, slot), own, slot.name in lines)
        undrawn = "WARNING: this preset has no circuit for its contacts, so they are not drawn."
        yield circuit if names else replace(circuit, note=undrawn)
    if branches:
        rows = _rows(plan, branches, relays, sensors)
        first_fuse = next(
            p for row in rows for p in row if isinstance(p, Part) and p.symbol == "fuse"
        )
        check = MeterCheck(
            0,
            "With the fans' fuses out, measure ohms from each holder's relay side to ground.",
            "Open circuit.",
            Probe(first_fuse.leg("out"), True, plan.ground, 1e6),
        )
        yield Circuit(
            "The fans", (_heavy_wiring(plan, branches, rows),), sizes_note(plan), (check,)
        )
    yield _backup(plan, lines)


def _feed(plan: Plan, slot: OutputSlot) -> list[Step]:
    if slot.coil_feed != OutputSlot.coil_feed:
        kind = "running" if needs_engine(plan, slot.name) else "key"
        return [plan.car_wire(kind, slot.coil_feed), fuse(2)]
    if slot.name in normally_closed(plan.installation) and plan.after_run:
        return [HELD_COIL_FEED]
    return [plan.coil_feed]


def _rows(
    plan: Plan, branches: list[Branch], relays: dict[str, Part], sensors: dict[str, Part]
) -> list[list[Part | Piece]]:
    rows, motors, count = [], 0, sum(bool(branch.motor) for branch in branches)
    for branch in branches:
        row: list[Part | Piece] = [plan.fan_fuse()] if branch.start == BATTERY else []
        for part in branch.parts:
            if isinstance(part, Contact):
                leg, symbol = ("87a", "closed switch") if part.normally_closed else ("87", "switch")
                row.append(relays[part.relay].between("30", leg, symbol))
            elif isinstance(part, Dropper):
                row.append(_dropper(plan, part))
            else:
                row += [motor(plan, part.label), *through_sensors(sensors, motors, count)]
                motors += 1
        rows.append(row)
    return rows


def _dropper(plan: Plan, dropper: Dropper) -> Part:
    facts = {"amps": plan.fan_a}
    if dropper.is_a_part:
        legs, buy = (
            ("1", "2"),
            "Fan resistor: the car's own, or about 0.25 ohm and 100 W (unconfirmed)",
        )
        return Part("dropper", "resistor", buy, legs, "car", facts, heavy=legs)
    legs = ("low-speed wire", "high-speed wire")
    return Part("winding", dropper.label, None, legs, "car", facts, heavy=legs)


def _heavy_wiring(plan: Plan, branches: list[Branch], rows: list[list[Part | Piece]]) -> Sketch:
    """A row for each branch. Each node is a wire down its own column, or else a label."""
    columns = {node: 0.0 for branch in branches for node in (branch.start, branch.end)}
    for _ in branches:
        for branch, row in zip(branches, rows, strict=True):
            if branch.end != BATTERY:
                reach = (
                    columns[branch.start] + max(len(row), 0.5) + 0.25 * (branch.start != BATTERY)
                )
                columns[branch.end] = max(columns[branch.end], reach)
    ends = {BATTERY: plan.battery, GROUND: plan.ground}
    nodes = {
        node: [y for y, branch in enumerate(branches) if node in (branch.start, branch.end)]
        for node in columns.keys() - ends.keys()
    }
    spans = [
        (
            columns[b.start],
            columns[b.start] + len(row) + 0.25 if b.end == GROUND else columns[b.end],
        )
        for b, row in zip(branches, rows, strict=True)
    ]
    tangled = any(
        end - start < len(row) for (start, end), row in zip(spans, rows, strict=True)
    ) or any(
        spans[y][0] <= columns[node] <= spans[y][1]
        for node, ys in nodes.items()
        for y in range(ys[0], ys[-1])
        if y not in ys
    )
    sketch = Sketch()
    for y, (branch, row, (start, end)) in enumerate(zip(branches, rows, spans, strict=True)):
        first, last = (
            [ends.get(node, node)] if tangled or node in ends else []
            for node in (branch.start, branch.end)
        )
        if tangled:
            start, end = 0, max(len(row), 1)
        sketch.row(start, y * _ROW, *first, *row, end - start - len(row), *last)
    for node, ys in () if tangled else nodes.items():
        sketch.wire((columns[node], ys[0] * _ROW), (columns[node], ys[-1] * _ROW))
    return sketch


def _backup(plan: Plan, lines: list[str]) -> Circuit:
    sketch, switch = Sketch(), backup.switch_to_ground(plan)
    if plan.ready_made and lines[1:]:
        return _backup_by_relays(plan, lines)
    for row, name in enumerate(lines):
        # Without its diode, each coil would be switched by the others' contacts too.
        sketch.row(0, 0.75 * row, coils_label(name), diode("1N4007", "car") if lines[1:] else 0.5)
    x = 1 if lines[1:] else 0.5
    sketch.wire((x, 0), (x, 0.75 * (len(lines) - 1)))
    note = "It grounds the coils that give full speed."
    if plan.after_run:
        pilot = plan.light_relay("pilot")
        sketch.row(x, 0, 0.25, pilot.between("87", "30", "switch"), 0.25, plan.ground)
        coil = pilot.between("86", "85", "coil")
        sketch.row(
            0,
            0.75 * len(lines) + 0.25,
            *backup.own_feed(plan),
            coil,
            *switch,
        )
        note += " Their feed is permanent, so the pilot relay keeps it off with the key out."
    else:
        sketch.row(x, 0, 0.25, *switch)
    return Circuit(backup.TITLE, (sketch,), note, backup.meter_checks(switch))


def _backup_by_relays(plan: Plan, lines: list[str]) -> Circuit:
    """With a small relay in place of each diode, there is nothing to solder."""
    sketch, switch = Sketch(), backup.switch_to_ground(plan)
    pilots = [plan.light_relay(f"pilot {number}") for number, _ in enumerate(lines, 1)]
    coils(sketch, backup.own_feed(plan), pilots)
    sketch.row(1, 0, *switch)
    for row, (name, pilot) in enumerate(zip(lines, pilots, strict=True)):
        contact = pilot.between("87", "30", "switch")
        sketch.row(4, 0.75 * row, coils_label(name), contact, plan.ground)
    note = "Its relays ground the coils that give full speed."
    return Circuit(backup.TITLE, (sketch,), note, backup.meter_checks(switch))


def _factory_circuit(plan: Plan, branches: list[Branch], sensors: dict[str, Part]) -> Circuit:
    """The board grounds the coils of the car's own relays, beside whatever does so already."""

    def kept(part: Part, label: str | None = None) -> Part:
        return replace(part, place="factory", buy=None, label=label or part.label)

    preset, sketch, relays = plan.installation.preset, Sketch(), {}
    socket = preset.factory_socket or _TAP
    for row, slot in enumerate(relay_slots(plan)):
        name = next(c.relay for b in branches for c in b.contacts if c.output == slot.name)
        relay = relays[name] = kept(plan.fan_relay(socket.relay or f"the car's {name} relay"))
        live = "battery" if plan.after_run else "key"
        feed = kept(plan.car_wire(live, "the factory's coil feed").part).leg()
        switch = Part("switch", socket.coolant_switch, place="factory", facts={"input": "backup"})
        label = preset.factory_wires.get(slot.name, f"the switched wire of the {name} relay's coil")
        plug = Part("link", label, None, ("car", "wire"), "factory")
        y = 2 * row
        sketch.row(0, y, feed, relay.between("85", "86", "coil"), 0.5, plug)
        sketch.drop(1.25, y, switch, plan.factory_ground())
        grounding_contact(plan, sketch, 2.5, y, slot.name)
    rows = _rows(plan, branches, relays, sensors)
    rows = [[kept(p) if isinstance(p, Part) else p for p in row] for row in rows]
    for parts, branch in zip(rows, branches, strict=True):
        if branch.start == BATTERY:
            label = f"factory fuse {socket.fuse}".strip()
            parts[0] = fuse(2 * plan.gauge.fuse_a, "factory", label=label)
    checks = [MeterCheck(-1, *check) for check in socket.meter_checks]
    if plan.after_run and socket is _TAP:
        checks.append(MeterCheck(-1, *_TAP_WITH_THE_KEY_OUT))
    checks.append(MeterCheck(3, "Run radfan's bench test.", "Each fan runs, and then stops."))
    items = (sketch, _heavy_wiring(plan, branches, rows))
    return Circuit("The factory's fan circuit", items, socket.note, tuple(checks))
