"""The relay coils, and the outputs that are not a fan's."""

from collections.abc import Iterator, Sequence

from radfan_tools.diagram.catalogue import diode, fuse, led, resistor, terminal
from radfan_tools.diagram.circuits.drivers import contact, grounding_contact, wire_driver
from radfan_tools.diagram.circuits.inputs import COMMAND_WIRE
from radfan_tools.diagram.netlist import Circuit, Label, MeterCheck, Part, Sketch, Step
from radfan_tools.diagram.plan import COIL_GROUND, KEY_COIL_FEED, Plan
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.patterns import fan_lines
from radfan_tools.schema.outputs import OUTPUTS, OutputSlot


def coils_label(output: str) -> str:
    return f"{output} coils"


def needs_engine(plan: Plan, output: str) -> bool:
    preset = plan.installation.preset
    return any(
        fan["strategy"].get("needs_engine") and output in fan_lines(preset, fan["name"])
        for fan in preset.fans(plan.installation)
    )


def coils(sketch: Sketch, feed: Sequence[Step], relays: Sequence[Part]) -> None:
    """Side by side, from their feed to the point (1, 0)."""
    sketch.row_to(0, 0, *feed)
    for row, relay in enumerate(relays):
        sketch.row(0, 0.75 * row, relay.between(relay.legs[0], relay.legs[1], "coil"))
    for x in (0, 1):
        sketch.wire((x, 0), (x, 0.75 * (len(relays) - 1)))


def switched_coils(
    plan: Plan, slot: OutputSlot, feed: Sequence[Step], relays: Sequence[Part], backed_up: bool
) -> Circuit:
    sketch = Sketch()
    coils(sketch, feed, relays)
    sketch.row(1, 0, 0.5)
    if backed_up:
        sketch.rise(1.25, 0, 0.5, coils_label(slot.name))
    grounding_contact(plan, sketch, 1.5, 0, slot.name)
    check = MeterCheck(
        1,
        f'With {plan.words.key_on}, measure volts from "{slot.name}" to ground.',
        "Battery voltage, through the coil."
        + (" It needs the engine running." if needs_engine(plan, slot.name) else ""),
    )
    if getattr(plan.installation.outputs[slot.name], "normally_closed", False):
        check = check._replace(reading="0 V, and its fan relay clicks.")
    return Circuit(f"{slot.title} ({slot.name})", (sketch,), "", (check,))


def other_outputs(plan: Plan) -> Iterator[Circuit]:
    """The hold switch and the fans' power are drawn with the supply and the fans."""
    for slot in wired_outputs(plan.installation):
        wire = plan.installation.outputs[slot.name]
        on_the_board = wire.pin in plan.installation.board.fittings
        if slot.fan or on_the_board or slot.name in ("power_hold", "fan_wake"):
            continue
        record, sketch = OUTPUTS.get(slot.name), Sketch()
        load, note = (record.switches, record.diagram_note) if record else ("a relay", "")
        facts = {"output": slot.name}
        if slot.name == "feedback":
            sketch = _feedback(plan, COMMAND_WIRE)
        elif (
            load == "a lamp"
            and wire.drives == "led"
            and not plan.installation.board.built_in(wire.pin)
        ):
            parts = resistor(220), diode("BAT46"), terminal(slot.name).reversed, led(**facts)
            sketch.row(0, 0, plan.leg(wire.pin), *parts, plan.ground)
            note = "The diode keeps a wire that touches a live one from the pin."
        elif load == "a lamp":
            buy = f"Lamp or buzzer, {plan.car.volts} V, 5 W at most"
            lamp = Part("lamp", "lamp", buy, ("+", "-"), "car", facts)
            # With no fuse of its own, a chafed lamp wire would take the fans' coils out.
            sketch.row_to(0, 0, KEY_COIL_FEED, fuse(1), lamp)
            grounding_contact(plan, sketch, 0, 0, slot.name)
        elif load == "an ECU's input":
            place = f"the ECU's {slot.name.replace('_', '-')} input"
            sketch.label(plan.car_wire("ECU input", place, **facts), (0, 0), "left")
            grounding_contact(plan, sketch, 0, 0, slot.name)
            note = "It suits an input that is on when it is grounded."
        else:
            name = slot.name.removesuffix("_permit")
            relay = plan.light_relay(name)
            coils(sketch, [KEY_COIL_FEED], [relay])
            grounding_contact(plan, sketch, 1, 0, slot.name)
            feed = plan.car_wire("key", f"{name} wire, cut: the live end")
            load_end = plan.car_wire("load", f"{name} wire, cut: the other end", **facts)
            sketch.row(0, 1.25, feed, fuse(5), relay.between("30", "87", "switch"), load_end)
            note += " Its load may draw 4 A at most."
        yield Circuit(f"{slot.title} ({slot.name})", (sketch,), note.strip())


def _feedback(plan: Plan, line: Label) -> Sketch:
    wire = plan.installation.outputs["feedback"]
    if wire.pin not in plan.installation.board.relays:
        return wire_driver(plan, plan.leg(wire.pin), line, wire.active == "high")
    sketch = Sketch()
    sketch.row_to(0, 0, line, fuse(2, "box"))
    contact(plan, sketch, 0, 0, "feedback", [COIL_GROUND])
    return sketch
