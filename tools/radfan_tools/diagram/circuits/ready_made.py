"""What a ready-made board lacks: its feed, a few resistors, and the wires to its terminals."""

from collections.abc import Iterator

from radfan_tools.diagram import catalogue
from radfan_tools.diagram.catalogue import fuse, resistor
from radfan_tools.diagram.circuits import inputs
from radfan_tools.diagram.netlist import Circuit, MeterCheck, Part, Rating, Sketch, Step
from radfan_tools.diagram.plan import BOX_GROUND, Plan
from radfan_tools.schema.channels import NOMINAL_MV
from radfan_tools.schema.units import degrees, show_time
from radfan_tools.schema.wires import BatteryInput, SwitchInput, ThermistorInput, pin_name

FEED, GROUND = "feed", "ground"
_KEY = "key"
_AT_ROOM_DC = 200


def feed_circuit(plan: Plan) -> Circuit:
    sketch, hold_ms = Sketch(), plan.installation.settings.wiring.hold_relay
    key = plan.factory_wire("ignition", plan.key)
    source = plan.factory_wire("battery", plan.battery) if hold_ms else key
    end = sketch.row(0, 0, source, fuse(2), plan.terminal(FEED), 0.25)
    sketch.row(0, 1, plan.box_ground, 1, plan.terminal(GROUND))
    note = "Take it from a fuse that is live with the key on, and in cranking."
    when = f"with {plan.words.running}, and 0 V with {plan.words.key_out}"
    if hold_ms:
        left: dict[str, list[Step]] = {"30": [], "15": [_KEY, 0.25]}
        right: dict[str, list[Step]] = {"87": [0.25], "31": [BOX_GROUND]}
        sketch.block(_hold_relay(plan, hold_ms), end + 0.75, 0, left, right)
        sketch.wire((end, 0), (end + 0.75, 0))
        end += 2.5
        note = "The feed is permanent. Fit its fuse within 18 cm (7 in) of where you take it."
        when = "even with the key out"
        sketch.row(0, 1.75, key, fuse(2), plan.terminal(_KEY), 0.25, _KEY)
    sketch.row(end, 0, 0.25, 0.75, plan.leg("supply"))
    sketch.drop(end + 0.25, 0, catalogue.surge_diode(plan.car).reversed, BOX_GROUND)
    sketch.row(2, 1, end - 1, plan.leg("GND"))
    note += " Fitted backwards, or with the battery reversed, the diode blows the fuse."
    checks = [
        MeterCheck(0, f'Measure ohms from "{GROUND}" to the battery\'s - lead.', "Under 0.2 ohm."),
        MeterCheck(1, f'Measure volts from "{FEED}" to ground.', f"Battery voltage {when}."),
    ]
    if hold_ms:
        action = f"Turn the key on, then off. Watch the volts at {plan.leg('supply').name}."
        checks.append(MeterCheck(2, action, f"Battery voltage for {show_time(hold_ms)}, then 0 V."))
    return Circuit("Feed and ground", (sketch,), note, tuple(checks))


def _hold_relay(plan: Plan, hold_ms: int) -> Part:
    return Part(
        "hold relay",
        f"delay-off, {show_time(hold_ms)}",
        f"Delay-off relay, {plan.car.volts} V, such as Hella 996152131, and a socket",
        ("30", "15", "87", "31"),
        facts={"letter": "K"},
        trap=f"Set it to {show_time(hold_ms)}. Its own drain is unconfirmed, so measure it.",
    )


def input_circuits(plan: Plan) -> Iterator[Circuit]:
    """The sensors on one diagram, and the switches on another."""
    sensors, switches = Sketch(), Sketch()
    sensor_checks: list[MeterCheck] = []
    switch_checks: list[MeterCheck] = []
    commons: dict[str, bool] = {}
    sensor_y = switch_y = 0.0
    for name, wire in plan.installation.wired_inputs.items():
        if isinstance(wire, ThermistorInput):
            sensor_checks += _thermistor(plan, sensors, sensor_y + 1, name, wire)
            sensor_y += 2.85
        elif isinstance(wire, BatteryInput):
            series = resistor(wire.series / 1000, plan.car.shorted_to_v) if wire.series else 1
            sensors.row(
                0.75, sensor_y, plan.leg("supply"), 0.25, series, 0.25, plan.screw(wire.pin)
            )
            sensor_y += 0.5
        elif isinstance(wire, SwitchInput) and (
            terminal := plan.installation.board.by_pin.get(wire.pin)
        ):
            grounded, checks = _switch(plan, switches, switch_y, name, wire)
            commons[terminal.common] = grounded
            switch_checks += checks
            switch_y += 0.75
    for common, grounded in commons.items():
        if common != plan.installation.board.ground_leg:
            switches.row(
                0.5,
                switch_y,
                plan.leg("supply") if grounded else BOX_GROUND,
                1,
                plan.board.leg(common),
            )
            switch_y += 0.5
    if sensors.labels:
        note = "Share no sensor with a gauge or an ECU." if sensor_checks else ""
        if plan.installation.ads_inputs:
            note += " The zener holds the 3.3 V down if a sensor's wire touches a live one."
            sensors.row(1, sensor_y, plan.ads.leg("VDD"), 1, plan.ads.leg("A3"))
            sensors.drop(1.5, sensor_y, catalogue.zener(3.3).reversed, plan.ads.leg("GND"))
        yield Circuit(
            "Sensors" if sensor_checks else "Battery voltage",
            (sensors,),
            note,
            tuple(sensor_checks),
        )
    if switches.labels:
        note = (
            f"For a wire that brings 12 V, its common ({', '.join(commons)}) goes to ground. For "
            "one that is grounded, it goes to 12 V. If yours is the other kind, say so in your "
            "set-up (switches_to), and draw again."
        )
        note = note if commons.keys() - {plan.installation.board.ground_leg} else ""
        yield Circuit("Switches", (switches,), note, tuple(switch_checks))


def _thermistor(
    plan: Plan, sketch: Sketch, y: float, name: str, wire: ThermistorInput
) -> list[MeterCheck]:
    sensor, on_module = (
        inputs.thermistor_part(plan, name, wire),
        name in plan.installation.ads_inputs,
    )
    way_in, way_back = plan.terminal(name), plan.terminal(f"{name} return")
    pullup = resistor(wire.pullup / 1000, plan.car.shorted_to_v - (3.3 if on_module else 0))
    sketch.drop(0.25, y, sensor)
    if on_module:
        pin, ground = plan.ads.leg(pin_name(wire.pin)), plan.leg("GND")
        sketch.row(0.25, y, 0.5, way_in, 0.5, resistor(15_000), pin)
        sketch.rise(2, y, pullup, plan.ads.leg("VDD"))
    else:
        pin, ground = plan.screw(wire.pin), plan.common(wire.pin)
        sketch.row(0.25, y, 0.5, way_in, 1.5, pin)
        sketch.rise(2, y, pullup, plan.leg("supply"))
    sketch.row(0.25, y + 1, 0.5, way_back, fuse(0.5, "lead"), 0.5, ground)
    if wire.across:
        sketch.drop(2.85, y, resistor(wire.across / 1000, plan.car.shorted_to_v))
    room_ohms = wire.curve().ohms(20)
    checks = [inputs.ohms_check(way_in, sensor, f"{name} return", room_ohms)]
    if terminal := plan.installation.terminal(wire):
        share = plan.installation.channels[name].pin_mv(_AT_ROOM_DC) / terminal.ratio / NOMINAL_MV
        volts = share * plan.car.resting_v
        action = f"Measure volts from {pin.name} to {ground.name}."
        checks.append(
            MeterCheck(2, action, f"About {volts:.1f} V at {degrees(20)}, and less when warm.")
        )
    return checks


def _switch(
    plan: Plan, sketch: Sketch, y: float, name: str, wire: SwitchInput
) -> tuple[bool, list[MeterCheck]]:
    """With whether its wire is grounded when it is on."""
    grounded, start = inputs.switch_source(plan, name, wire)
    if name == "ignition" and not grounded:
        sketch.row(0.5, y, _KEY if plan.held else plan.leg("supply"), 1, plan.screw(wire.pin))
        return False, []
    sketch.row_to(1.5, y, *start, plan.terminal(name), 0.25)
    sketch.label(plan.screw(wire.pin), (1.5, y), "right")
    on, off = ("Under 1 V", "over 8 V") if grounded else ("Over 8 V", "under 0.8 V")
    reading = f"{on} when {name} is on, and {off} when it is off."
    if name in plan.installation.preset.factory_wires:
        reading = "Over 8 V. The car grounds it only for a moment."
    return grounded, [MeterCheck(2, f'Measure volts from "{name}" to ground.', reading)]


def can_circuit(plan: Plan) -> Circuit:
    assert plan.installation.board.can
    title = plan.installation.board.can.title
    trap = "Plug it on to the board's header. On a car's own bus, switch its terminator off."
    module = Part("plug-in", "CAN module", title, ("H", "L"), rating=Rating(58), trap=trap)
    sketch = Sketch()
    for y, line in enumerate("HL"):
        way_in = plan.terminal(f"CAN {line}")
        sketch.row(0, 0.75 * y, inputs.bus_wire(plan, line), way_in, 0.25, module.leg(line))
    return Circuit("CAN", (sketch,), "Twist the two wires together.", (inputs.bus_check(plan),))
