"""The feeds and grounds. Each is drawn only if some other circuit has its label."""

from collections.abc import Collection, Iterator

from radfan_tools.diagram import catalogue
from radfan_tools.diagram.catalogue import diode, electrolytic, fuse, resistor, terminal
from radfan_tools.diagram.circuits.drivers import contact
from radfan_tools.diagram.circuits.power_stage import motor_outputs
from radfan_tools.diagram.netlist import Circuit, Label, MeterCheck, Probe, Sketch, Step
from radfan_tools.diagram.plan import (
    BOX_FEED,
    BOX_GROUND,
    COIL_FEED,
    COIL_GROUND,
    FIVE_VOLTS,
    HELD_COIL_FEED,
    KEY_COIL_FEED,
    KEY_FEED,
    SENSOR_FEED,
    SENSOR_GROUND,
    SENSOR_SUPPLY,
    SUPPLY,
    TRANSDUCER_GROUND,
    Plan,
)
from radfan_tools.schema.units import degrees_apart

HOLD = "hold"
_PROTECTED = "protected feed"
Used = Collection[Label]


def feed_circuit(plan: Plan, used: Used) -> Circuit:
    car, sketch = plan.car, Sketch()
    feed, ground = terminal(BOX_FEED), terminal(BOX_GROUND, bool(motor_outputs(plan)))
    battery, key = (
        plan.factory_wire("battery", plan.battery),
        plan.factory_wire("ignition", plan.key),
    )
    sketch.row(
        0,
        0,
        battery if plan.permanent else key,
        fuse(2),
        feed,
        0.25,
        diode("1N5404"),
        1.5,
        _PROTECTED if plan.held else SUPPLY,
    )
    if BOX_FEED in used:
        sketch.rise(2.25, 0, 0.5, BOX_FEED)
    if plan.in_a_car:  # A bench has no alternator, and no starter.
        sketch.drop(3.25, 0, catalogue.surge_diode(car).reversed, BOX_GROUND)
        sketch.drop(4.25, 0, electrolytic(1000, car.capacitor_v), BOX_GROUND)
    rows: list[list[Step]] = [
        [
            plan.box_ground,
            0.25,
            ground,
            0.25,
            BOX_GROUND,
        ],
    ]
    if COIL_GROUND in used:
        rows.append([rows[0][0], 0.25, terminal(COIL_GROUND), COIL_GROUND])
    if KEY_FEED in used:
        rows.append([key, fuse(2), terminal(KEY_FEED), KEY_FEED])
    for row, steps in enumerate(rows):
        sketch.row(0, 1 + 0.75 * row, *steps)
    note = "This feed is switched, so nothing drains a parked car."
    when = f"with {plan.words.running}, and 0 V with {plan.words.key_out}"
    if plan.permanent:
        note = "This feed is permanent. Fit its fuse within 18 cm (7 in) of where you take it."
        when = "even with the key out"
    note += " A switched feed must stay live while cranking, so do not use an accessory one."
    if not plan.in_a_car:
        note = "Put the stop switch where you can reach it."
    checks = (
        MeterCheck(
            0,
            f'Take the wire off "{BOX_GROUND}". Measure ohms from it to the battery\'s - lead.',
            "Under 0.2 ohm.",
        ),
        MeterCheck(
            0,
            f'Take the wire off "{BOX_FEED}". Measure ohms from that terminal to "{BOX_GROUND}".',
            "Over 1k, after a few seconds. Near 0 is a short: do not connect the battery.",
            Probe(feed.leg("car"), False, ground.leg("box"), 1000),
        ),
        MeterCheck(1, f'Measure volts from "{BOX_FEED}" to ground.', f"Battery voltage {when}."),
    )
    return Circuit("Feed and ground", (sketch,), note, checks)


def hold_circuit(plan: Plan) -> Circuit:
    switch, timer = Sketch(), Sketch()
    mosfet = catalogue.mosfet("IRF9540N", "P", 0.2, 10)
    switch.block(mosfet, 0, 0, {"S": [_PROTECTED, 2.5], "G": [0.25]}, {"D": [0.5, 0.5, SUPPLY]})
    switch.drop(-2.25, 0, resistor(100_000))
    switch.drop(-1.25, 0, catalogue.zener().reversed)
    switch.wire((-2.25, 1), (-0.25, 1), (-0.25, 0.5))
    switch.drop(-0.25, 1, resistor(10_000, 3 * plan.car.volts))
    switch.put(catalogue.small_npn("BC546B"), {"B": (0.25, 2.5), "C": (-0.25, 2), "E": (-0.25, 3)})
    switch.label(BOX_GROUND, (-0.25, 3), "down")
    switch.drop(2, 0, 1, resistor(4_700_000), 0.5)  # It makes the switch snap off.
    switch.row(0.25, 2.5, 1.75, resistor(47_000), HOLD)
    switch.drop(1, 2.5, resistor(47_000), BOX_GROUND)

    wire = plan.installation.outputs["power_hold"]
    timer.row_to(0, 0, KEY_FEED, resistor(10_000), diode("1N4007"))
    timer.row(0, 0, 0.75, 0.5, HOLD)
    timer.drop(0.75, 0, electrolytic(100, 63), BOX_GROUND)
    timer.wire((0, 0), (0, 0.75))
    sketches = [switch, timer]
    if wire.active == "high" and wire.pin not in plan.installation.board.relays:
        timer.row_to(0, 0.75, plan.leg(wire.pin), resistor(1000), diode("1N4148"))
    else:
        timer.row_to(0, 0.75, "hold contact", resistor(10_000), diode("1N4148"))
        sketches.append(by_relay := Sketch())
        by_relay.label("hold contact", (0, 0), "left")
        contact(plan, by_relay, 0, 0, "power_hold", [SUPPLY])
    note = (
        "Ignition switches the box on, and the board keeps it on. Once both let go it stays on "
        "for 4 s or more, which rides out a reset. Ready-made, a Hella 996152131 delay-on-release "
        "relay set to 10 s can do this, worked by ignition and a board relay through a 1N4007 "
        "each. Measure its own drain."
    )
    action = f'Turn the key on, then off. Watch the volts at "{SUPPLY}", the MOSFET\'s tab.'
    check = MeterCheck(1, action, "Near battery voltage, then 0 V from 5 s to 40 s after key-off.")
    return Circuit("The hold switch (power_hold)", tuple(sketches), note, (check,))


def _converter(plan: Plan, volts: int, *onward: Step) -> Sketch:
    sketch = Sketch()
    left: dict[str, list[Step]] = {"IN": [SUPPLY], "GND": [BOX_GROUND, 0.25]}
    part = catalogue.converter(plan.car, volts, plan.load_ma() * 5 / volts)
    on_a_bench = not plan.in_a_car and plan.car.volts == 12
    sketch.block(
        catalogue.bench_converter(volts) if on_a_bench else part, 0, 0, left, {"OUT": onward}
    )
    return sketch


def board_supply_circuit(plan: Plan, used: Used) -> Circuit:
    board, inlet = plan.installation.board, plan.leg("supply")
    if board.supply_volts == 5:
        sketches = [sketch := _converter(plan, 5, 0.5, diode("1N5819"), inlet)]
        if FIVE_VOLTS in used:
            sketch.rise(1.75, 0, 0.5, FIVE_VOLTS)
        note = (
            "While the car feeds it, use a USB cable whose 5 V wire is cut."
            if plan.needs_cut_usb
            else "USB may stay plugged in."
        )
        reading = "4.6 V to 5.2 V."
    elif board.most_volts >= (plan.car.load_dump_v if plan.in_a_car else plan.car.shorted_to_v):
        sketches, note, reading = [sketch := Sketch()], "", "About 1 V under the battery."
        sketch.row(2, 0, SUPPLY, 0.5, inlet)
    else:
        sketches, reading = [sketch := _converter(plan, 12, inlet)], "11 V to 12.5 V."
        note = (
            f"The board takes {board.most_volts:g} V at most, and a load dump brings "
            f"{plan.car.load_dump_v:g} V. So it needs the converter. It may reset while cranking."
        )
    if board.supply_volts != 5 and FIVE_VOLTS in used:
        sketches.append(_converter(plan, 5, FIVE_VOLTS))
    if "supply_leg" not in board.model_fields_set:
        note += (
            " WARNING: your board file does not say how this board is powered, so 5 V is assumed. "
            "Add supply_leg, supply_volts and header to it, and draw this again."
        )
    sketch.row(2, 0.75, BOX_GROUND, 0.5, plan.leg("GND"))
    action = f"With {plan.words.key_on}, measure volts from the wire for {inlet.name} to ground."
    checks = (
        MeterCheck(1, action, f"{reading} If it is more, do not fit the board."),
        MeterCheck(2, f"Measure volts from {plan.leg('3V3').name} to ground.", "3.2 V to 3.4 V."),
    )
    return Circuit("The board's supply", tuple(sketches), note, checks)


def sensor_supply_circuits(plan: Plan, used: Used) -> Iterator[Circuit]:
    if plan.installation.channels:
        sketch = Sketch()
        left: dict[str, list[Step]] = {"ref": [0.25]}
        right: dict[str, list[Step]] = {"cathode": [plan.leg("3V3")], "anode": [0.25, BOX_GROUND]}
        sketch.block(catalogue.shunt_regulator(), 0, 0, left, right)
        sketch.row_to(-0.25, 0, plan.leg("3V3"), resistor(3900), 0.75)
        sketch.drop(-1, 0, resistor(10_000), BOX_GROUND)
        note = "It holds the rail to 3.5 V if a sensor's wire touches a live one."
        yield Circuit("The 3.3 V rail's clamp", (sketch,), note)
    sketches = []
    if SENSOR_FEED in used:
        sketch, start = Sketch(), SUPPLY
        if plan.car.volts == 24:  # The regulator takes 45 V, and a load dump is 58.
            sketches.append(_converter(plan, 12, start := "12 V"))
        onward: list[Step] = [0.25, 0.75, terminal(SENSOR_FEED).reversed, SENSOR_FEED]
        left = {"IN": [start], "GND": [BOX_GROUND, 0.25]}
        sketch.block(catalogue.sensor_regulator(), 0, 0, left, {"OUT": onward})
        sketch.drop(1.75, 0, electrolytic(100, 63), BOX_GROUND)
        sketch.rise(2.25, 0, 0.5, SENSOR_SUPPLY)
        sketches.append(sketch)
    checks = []
    for name, leg in ((SENSOR_GROUND, "AGND"), (TRANSDUCER_GROUND, "GND")):
        if name in used:
            sketches.append(sketch := Sketch())
            way_in = terminal(name)
            sketch.row(0, 0, name, way_in, fuse(0.5, "box"), plan.leg(leg))
            action = f'Take the wires off "{name}". Measure ohms from them to {plan.words.ground}.'
            reading = "Over 200 ohm. Near 0, a sensor or its wire is grounded, and must not be."
            probe = Probe(way_in.leg("car"), True, plan.box_ground, 200)
            checks.append(MeterCheck(0, action, reading, probe))
    if sketches:
        note = "Sensors return to the board by wire."
        if plan.in_a_car:
            note += f" Through the body, they can read cold by {degrees_apart(7)}."
        yield Circuit("The sensors' supply and ground", tuple(sketches), note, tuple(checks))


def coil_feed_circuits(plan: Plan, used: Used) -> Iterator[Circuit]:
    sketch, y, notes = Sketch(), 0.0, []
    if COIL_FEED in used:
        sketch.row(0, y, plan.battery, fuse(5), COIL_FEED)
        notes.append("After-run needs this permanent feed. Put nothing else on it.")
        y += 0.75
    if KEY_COIL_FEED in used:
        sketch.row(0, y, plan.key, fuse(5), KEY_COIL_FEED)
        y += 0.75
    if HELD_COIL_FEED in used:
        sketch.row(0, y, plan.key, fuse(2), 1, diode("1N5404", "car"), 0.5, HELD_COIL_FEED)
        sketch.row(
            0,
            y + 0.75,
            SUPPLY,
            fuse(0.8, "box"),
            terminal("held feed").reversed,
            diode("1N5404", "car"),
        )
        sketch.wire((3, y), (3, y + 0.75))
        notes.append("The held feed is live with the key on, and for as long as the box is.")
    if sketch.pieces:
        yield Circuit("The relay coils' feed", (sketch,), " ".join(notes))
