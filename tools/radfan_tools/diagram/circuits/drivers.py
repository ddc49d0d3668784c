"""The ways in which a pin switches something: a relay's contact, or a transistor."""

from dataclasses import replace

from radfan_tools.diagram.catalogue import (
    SMALL_CONTACT,
    fuse,
    relay_module,
    resistor,
    signal_npn,
    small_npn,
    terminal,
)
from radfan_tools.diagram.netlist import Label, Part, Sketch, Step
from radfan_tools.diagram.plan import (
    BACKUP_FIVE_VOLTS,
    BOX_GROUND,
    COIL_GROUND,
    FIVE_VOLTS,
    SMALL_RELAY_MA,
    Plan,
)
from radfan_tools.presets.fans import normally_closed
from radfan_tools.schema.wires import SwitchOutput


def contact(plan: Plan, sketch: Sketch, x: float, y: float, name: str, common: list[Step]) -> None:
    """An output's relay, with its contact at this point. `common` is the row to its other side."""
    board = plan.installation.board
    wire: SwitchOutput = plan.installation.outputs[name]
    closed = name in normally_closed(plan.installation)
    left = {"NC" if closed else "NO": [], "COM": common}
    parked_ma = plan.battery_ma(SMALL_RELAY_MA) * closed
    if wire.pin in board.relays:
        relay = Part(
            "board relay",
            f"board relay {board.relays.index(wire.pin) + 1} (GPIO {wire.pin})",
            legs=("NO", "COM", "NC"),
            facts={"pin": wire.pin, "active": board.relay_active},
            rating=SMALL_CONTACT,
            parked_ma=parked_ma,
        )
        sketch.block(relay, x, y, left, {})
        return
    right: dict[str, list[Step]] = {"IN": [plan.leg(wire.pin)]}
    if wire.active == "high":
        right |= {"DC+": [FIVE_VOLTS], "DC-": [BOX_GROUND]}
    else:
        # A Pico pulls its pins down in a reset, which would click the relay.
        right = {"IN": [0.5, 0.25, plan.leg(wire.pin)], "VCC": [plan.leg("3V3")]}
        right |= {"JD-VCC": [FIVE_VOLTS], "GND": [BOX_GROUND]}
        sketch.rise(x + 2, y, resistor(4700), plan.leg("3V3"))
    sketch.block(replace(relay_module(wire.active), parked_ma=parked_ma), x, y, left, right)


def contact_label(name: str) -> str:
    return f"{name} contact"


def grounding_contact(plan: Plan, sketch: Sketch, x: float, y: float, name: str) -> None:
    """From this point in the car to ground. The fuse is for a wire that chafes on a live one."""
    pin = plan.installation.outputs[name].pin
    if own := plan.installation.board.by_pin.get(pin):
        lead = fuse(min(own.alike.amps or 2, 2), "lead")
        end = sketch.row(x, y, plan.terminal(name), lead, 0.25, plan.screw(pin))
        sketch.row_to(end, y + 0.5, BOX_GROUND, 0.5)
        sketch.label(plan.common(pin), (end, y + 0.5), "right")
        return
    end = sketch.row(x, y, terminal(name), fuse(2, "box"), 0.25)
    if name == "fan_wake" and plan.in_a_car:  # The backup's relay works beside it.
        sketch.rise(end - 0.25, y, 0.75, contact_label(name))
    contact(plan, sketch, end, y, name, [COIL_GROUND])


def inverter(sketch: Sketch, source: Label, high: Label) -> None:
    """Its output is the point (0, 0), which is low unless its source is driven low."""
    sketch.row_to(-1.5, 0.5, source, resistor(1000), 0.75)
    sketch.rise(-2.25, 0.5, 0.5, resistor(10_000), high)
    sketch.put(small_npn(), {"B": (-1.5, 0.5), "C": (-1, 0), "E": (-1, 1)})
    sketch.label(BOX_GROUND, (-1, 1), "down")
    sketch.rise(-1, 0, resistor(1000), high)
    sketch.wire((-1, 0), (0, 0))


def wire_driver(plan: Plan, source: Label, wire: Label, inverting: bool) -> Sketch:
    """Pulls a wire low, with no more than about 30 mA. It lets go if its source does."""
    sketch = Sketch()
    if inverting:
        sketch.row_to(0, 0, source, resistor(1000))
    else:
        high = plan.leg("3V3") if not isinstance(source, str) else BACKUP_FIVE_VOLTS
        inverter(sketch, source, high)
    sketch.drop(0, 0, resistor(10_000), BOX_GROUND)
    sketch.wire((0, 0), (2, 0))
    sketch.put(signal_npn(plan.car), {"B": (2, 0), "C": (2.5, -0.5), "E": (2.5, 0.5)})
    sketch.row(2.5, -0.5, 0.5, wire)
    # The small transistor takes the base's current once the 22 ohm has 0.6 V across it.
    sketch.wire((1.25, 0), (1.25, 0.25))
    sketch.put(small_npn(), {"B": (1.75, 0.75), "C": (1.25, 0.25), "E": (1.25, 1.25)})
    sketch.label(BOX_GROUND, (1.25, 1.25), "down")
    sketch.wire((1.75, 0.75), (2.5, 0.75), (2.5, 0.5))
    sketch.drop(2.5, 0.75, resistor(22), BOX_GROUND)
    return sketch
