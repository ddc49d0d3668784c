"""Each input, from the car to its pin, with its protection."""

from collections.abc import Iterator
from dataclasses import replace

from radfan_tools.config.placing import is_grounded
from radfan_tools.diagram.catalogue import (
    capacitor,
    diode,
    fuse,
    optocoupler,
    resistor,
    small_npn,
    terminal,
)
from radfan_tools.diagram.netlist import (
    BLOCK,
    Circuit,
    Leg,
    MeterCheck,
    Part,
    Probe,
    Rating,
    Sketch,
    Step,
)
from radfan_tools.diagram.plan import (
    BOX_FEED,
    BOX_GROUND,
    SENSOR_FEED,
    SENSOR_GROUND,
    SENSOR_SUPPLY,
    SUPPLY,
    TRANSDUCER_GROUND,
    Plan,
)
from radfan_tools.schema.ads1115 import ADDRESSES
from radfan_tools.schema.inputs import SIGNALS, SWITCHES
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.units import degrees
from radfan_tools.schema.wires import (
    ADS_PINS,
    CommandInput,
    CurrentInput,
    DividerInput,
    PulseInput,
    SwitchInput,
    ThermistorInput,
    TransducerInput,
    Wire,
    pin_name,
)

COMMAND_WIRE = "command wire"
_TACHOMETER = (
    "Tachometer for a fan with no speed wire: a reflective sensor with an open-collector output, "
    "such as a TCRT5000 module, and reflective tape for two blades"
)

_RAIL_CLAMP_V = 3.4
_PULL_OHMS = {"10k": 10_000, "4.7k": 4700}
_TO_BUY = {
    "fans_on": "Latching switch, for fans_on",
    "fans_off": "Latching switch for wading (fans_off)",
    "button": "Push button that springs back",
}
# Where to find a wire that the preset does not name.
_FIND = {
    "ignition": "ignition, as the car gives it",
    "cranking": "starter solenoid's small wire (50)",
    "engine_running": "alternator lamp or oil lamp, sender's side",
    "ac": "A/C request, or the clutch's wire",
    "blower": "blower switch",
}


def fan_wire(fan: str) -> str:
    return f"{fan} PWM wire"


def current_sensors(plan: Plan) -> dict[str, Part]:
    """By input. Each is drawn twice: at its pin, and in its fan's wire."""
    return {
        name: replace(
            _transducer_part(
                name, f"Hall current sensor, 5 V, such as an ACS758-{_size(wire)}B module"
            ),
            legs=("5 V", "signal", "ground", "IP+", "IP-"),
            heavy=("IP+", "IP-"),
        )
        for name, wire in plan.installation.wired_inputs.items()
        if isinstance(wire, CurrentInput)
    }


def _size(wire: CurrentInput) -> str:
    """As that part's number has its amps."""
    return "100" if wire.points[1][1] > 600 else "050"


def _transducer_part(name: str, buy: str) -> Part:
    return Part(
        "transducer",
        f"{name} sensor",
        buy,
        ("5 V", "signal", "ground"),
        "car",
        {"input": name},
        trap=f"Its volts must match the points under inputs.{name}.",
        parked_ma=10,
    )


def input_circuits(plan: Plan, in_fan_wires: dict[str, Part]) -> Iterator[Circuit]:
    for name, wire in plan.installation.wired_inputs.items():
        sketch = Sketch()
        if plan.installation.board.built_in(wire.pin):
            continue
        if isinstance(wire, SwitchInput):
            note, checks = _switch(plan, sketch, name, wire)
        elif isinstance(wire, ThermistorInput):
            draw = _shared_sensor if wire.ecu_supply else _thermistor
            note, checks = draw(plan, sketch, name, wire)
        elif isinstance(wire, TransducerInput):
            note, checks = _transducer(plan, sketch, name, wire, in_fan_wires.get(name))
        elif isinstance(wire, DividerInput):
            note, checks = _battery(plan, sketch, wire)
        else:
            note, checks = _pulses(plan, sketch, name, wire)
        yield Circuit(f"{SIGNALS[name].title} ({name})", (sketch,), note, tuple(checks))


Words = tuple[str, list[MeterCheck]]


def _brings(name: str, wire: SwitchInput) -> str:
    usual = SWITCHES[name].brings
    grounded = usual if usual == "ground" else "the car's ground"
    return {"usual": usual, "battery": "12 V", "ground": grounded}[wire.switches_to]


def switch_source(plan: Plan, name: str, wire: SwitchInput) -> tuple[bool, list[Step]]:
    """Whether its wire is grounded when it is on, and what is at the car's end of that."""
    brings, found = _brings(name, wire), plan.installation.preset.factory_wires.get(name)
    moved = name == "engine_running" and brings != SWITCHES[name].brings
    place = found or _FIND.get("" if moved else name, f"the car's {name} wire")
    source = plan.car_wire("signal", place, input=name)
    if not is_grounded(name, wire.switches_to):
        return False, [source, fuse(1)]
    buy = _TO_BUY.get(name, f"Switch for {name}")
    contact = Part("switch", name, buy, place="car", facts={"input": name})
    return True, [plan.ground, contact] if brings == "ground" and not found else [source]


def _switch(plan: Plan, sketch: Sketch, name: str, wire: SwitchInput) -> Words:
    brings, (grounded, start) = _brings(name, wire), switch_source(plan, name, wire)
    limiter, volts = resistor(plan.car.opto_ohms, 1.1 * plan.car.shorted_to_v), plan.car.volts
    at = f'Measure volts from the "{name}" terminal to ground.'
    if not grounded:
        feed: list[Step] = [*start, terminal(name)]
        note = "Fit the fuse where you join the car's wire."
        reading = f"Over {volts * 2 // 3} V when {name} is on, and under 2 V when it is off."
        if name == "ignition":
            feed, note = [plan.key_feed], ""
            at = f'Measure volts from the "{plan.key_feed}" terminal to ground.'
            reading = "Battery voltage with the key on and while cranking, and 0 V with it out."
        elif brings == "a lamp's sender":
            note += (
                " This wire is grounded while the engine is stopped, so it is not wired as a "
                "switch to ground. With a blown bulb, an oil switch reads as stopped. A sender "
                "that goes to an ECU does not suit."
            )
        else:
            note += (
                " If yours switches to ground, say so in your set-up (switches_to), and draw again."
            )
        sketch.row_to(0, 0, *feed, limiter)
        sketch.label(BOX_GROUND, (0, 1), "down")
    else:
        # A wire that the car shares must not be fed with the key out.
        shared = brings == "the car's ground" and name != "ignition"
        sketch.row_to(0, 0, plan.key_feed if shared else SUPPLY, diode("1N4007"), limiter)
        sketch.row_to(0, 1, *start, terminal(name), 0.25)
        note = f"It is on while its wire is grounded. If yours brings {volts} V, say so in your "
        note += "set-up (switches_to), and draw again."
        reading = f"With the key on: under 1 V when {name} is on, and over 8 V when it is off."
        if name in plan.installation.preset.factory_wires:
            reading = "Over 8 V with the key on. The car grounds it only for a moment."
    sketch.drop(0, 0, resistor(1000))
    sketch.rise(1, 1, diode("1N4148"))
    for y in (0, 1):
        sketch.wire((0, y), (2, y))
    sketch.put(optocoupler(), {"1": (2, 0), "2": (2, 1), "3": (3.25, 1), "4": (3.25, 0)})
    _opto_to_pin(plan, sketch, wire)
    measured = name == "ignition" and brings == "12 V" and not plan.permanent  # With the feed.
    return note, [] if measured else [MeterCheck(1, at, reading)]


def _opto_to_pin(plan: Plan, sketch: Sketch, wire: SwitchInput) -> None:
    mcu, pin, rail = plan.installation.board.mcu, plan.leg(wire.pin), plan.leg("3V3")
    low = wire.active == "low"
    sketch.row(3.25, 0, 0.25, 0.25, pin if low else rail)
    sketch.row(3.25, 1, 0.25, 0.25, BOX_GROUND if low else pin)
    if mcu.lacks_pull(wire.pin, wire.active):
        pull = resistor(_PULL_OHMS[mcu.pull_resistor])
        if low:
            sketch.rise(3.5, 0, pull, rail)
        else:
            sketch.drop(3.5, 1, pull, BOX_GROUND)


def _ads_label(wire: Wire) -> str:
    return f"ADS1115 {pin_name(wire.pin)}" if wire.pin in ADS_PINS else ""


def _analogue_pin(plan: Plan, sketch: Sketch, x: float, wire: Wire) -> None:
    """The clamps take a fault's current, and the 1k keeps what is left of it from the pin."""
    sketch.rise(x, 0, diode("1N3595"), plan.leg("3V3"))
    sketch.drop(x, 0, diode("1N3595").reversed, BOX_GROUND)
    sketch.row(x, 0, resistor(1000), 0.5, _ads_label(wire) or plan.leg(wire.pin))
    sketch.drop(x + 1, 0, capacitor(), plan.leg("AGND"))


def _at_pin(plan: Plan, name: str, value: float) -> MeterCheck:
    channel, wire = plan.installation.channels[name], plan.installation.wired_inputs[name]
    pin = _ads_label(wire) or plan.leg(wire.pin).name
    return MeterCheck(
        2,
        f"Measure volts from {pin} to {plan.leg('AGND').name}.",
        f"{channel.pin_mv(value) / 1000:.2f} V at {channel.show(value)}. Never over 3.4 V.",
    )


def thermistor_part(plan: Plan, name: str, wire: ThermistorInput) -> Part:
    kind = THERMISTORS[wire.sensor].title if wire.sensor else "with the curve in your file"
    return Part(
        "thermistor",
        "sensor",
        f"Temperature sensor for {name}, two-wire: {kind}",
        (f"{name} signal", f"{name} ground"),
        "car",
        {"input": name},
        trap="The wrong kind reads wrongly, and raises no fault. Check its ohms.",
        parked_ma=plan.battery_ma(3300 / (wire.pullup / 1000 + wire.curve().ohms(20))),
    )


def ohms_check(way_in: Part, sensor: Part, way_back: str, room_ohms: float) -> MeterCheck:
    action = f'Take the wire off "{way_in.label}". Measure ohms from it to "{way_back}".'
    reading = f"About {room_ohms:.0f} ohm at {degrees(20)}, and less when it is warmer."
    other = sensor.leg(sensor.legs[1])
    probe = Probe(way_in.leg("car"), True, other, 0.95 * room_ohms, 1.05 * room_ohms)
    return MeterCheck(0, action, reading, probe)


def _thermistor(plan: Plan, sketch: Sketch, name: str, wire: ThermistorInput) -> Words:
    sensor, pullup_ohms = thermistor_part(plan, name, wire), wire.pullup / 1000
    sketch.drop(0, 0, sensor, SENSOR_GROUND)
    sketch.row(0, 0, way_in := terminal(name), 0.25, resistor(4700), 0.25)
    fault_v = plan.car.shorted_to_v - _RAIL_CLAMP_V
    sketch.rise(1, 0, resistor(pullup_ohms, fault_v), plan.leg("3V3"))
    _analogue_pin(plan, sketch, 2.5, wire)
    note = "Do not share it with a gauge or an ECU, and do not ground it to the engine."
    if fault_v / pullup_ohms > 0.09:
        note += " With so small a pull-up, a short from its wire to the battery harms the board."
    return note, [
        ohms_check(way_in, sensor, SENSOR_GROUND, wire.curve().ohms(20)),
        _at_pin(plan, name, 200),
    ]


def _divider(plan: Plan, sketch: Sketch, x: float, wire: DividerInput | ThermistorInput) -> None:
    sketch.row(x, 0, resistor(wire.top / 1000, plan.car.shorted_to_v), 1)
    sketch.drop(x + 1, 0, resistor(wire.bottom / 1000), plan.leg("AGND"))
    _analogue_pin(plan, sketch, x + 2, wire)


def _shared_sensor(plan: Plan, sketch: Sketch, name: str, wire: ThermistorInput) -> Words:
    ecu = Part(
        "shared sensor", "the ECU's", None, ("sensor wire", "sensor ground"), "car", {"input": name}
    )
    sketch.row_to(0, 0, ecu.leg(), terminal(name))
    _divider(plan, sketch, 0, wire)
    note = (
        "The ECU has the pull-up: fit none. Join nothing to the ECU's sensor ground. The box's "
        "ground wire goes to the bolt where the ECU has its main ground."
    )
    action = "With the engine running, measure volts from the ECU's sensor ground to the box's."
    offset = MeterCheck(2, action, "Under 0.02 V. More reads cold or hot: move the box's ground.")
    return note, [_at_pin(plan, name, 200), offset]


def _battery(plan: Plan, sketch: Sketch, wire: DividerInput) -> Words:
    sketch.label(BOX_FEED, (0, 0), "left")
    _divider(plan, sketch, 0, wire)
    note = "It is fed from ahead of the supply's diode, whose drop would spoil the reading."
    return note, [_at_pin(plan, "battery_v", 1000 * plan.car.resting_v)]


def _transducer(
    plan: Plan, sketch: Sketch, name: str, wire: TransducerInput, sensor: Part | None
) -> Words:
    sensor = sensor or _transducer_part(name, f"Transducer for {name}, 5 V, three-wire")
    legs = {"5 V": [SENSOR_FEED], "ground": [TRANSDUCER_GROUND]}
    sketch.block(sensor, -1 - BLOCK, 0, legs, {"signal": [terminal(name)]})
    sketch.rise(0, 0, resistor(4700), SENSOR_SUPPLY)
    _divider(plan, sketch, 0, wire)
    action = f'With {plan.words.key_on}, measure volts from "{name}" to "{TRANSDUCER_GROUND}".'
    reading = f"From {wire.short_below / 1000:g} V to {wire.open_above / 1000:g} V."
    return "The 4.7k makes a cut wire read as a fault.", [MeterCheck(1, action, reading)]


def _pulses(plan: Plan, sketch: Sketch, name: str, wire: Wire) -> Words:
    start: list[Step] = [COMMAND_WIRE]
    if isinstance(wire, PulseInput):
        buy = None if plan.in_a_car else _TACHOMETER
        start = [plan.car_wire("signal", f"pulse wire for {name}", buy, input=name), terminal(name)]
    elif not isinstance(wire, CommandInput):
        start = [fan_wire(name.removeprefix("feedback_"))]
    if isinstance(wire, CommandInput) and wire.inverted:
        sketch.row_to(-0.5, 0.5, *start, resistor(22_000 * plan.car.volts / 12), 0.5)
        sketch.drop(-1, 0.5, resistor(4700), BOX_GROUND)
        sketch.put(small_npn(), {"B": (-0.5, 0.5), "C": (0, 0), "E": (0, 1)})
        sketch.label(BOX_GROUND, (0, 1), "down")
        note = "The transistor makes the pin high while the wire is low."
    else:
        sketch.row_to(0, 0, *start, diode("BAT46").reversed, 0.25)
        note = f"The diode passes the wire's low level, but not its {plan.car.volts} V."
    sketch.rise(0, 0, resistor(10_000), plan.leg("3V3"))
    sketch.row(0, 0, 0.5, resistor(1000), plan.leg(wire.pin))
    return note, []


def command_circuit(plan: Plan) -> Circuit:
    sketch = Sketch()
    source = plan.car_wire("signal", "the ECU's fan PWM wire", input="command_pct")
    sketch.row(0, 0, source, terminal("command"), 1, COMMAND_WIRE)
    sketch.rise(1.5, 0, resistor(4700, 1.6 * plan.car.shorted_to_v), SUPPLY)
    return Circuit("The ECU's wire", (sketch,), "The ECU only pulls it low, so this pulls it up.")


def bus_check(plan: Plan) -> MeterCheck:
    reading = "About 60 ohm. With 40, take the module's terminator out. With 120, put it in."
    if plan.installation.obd_inputs:
        reading = "60 or 120 ohm, with the module's terminator out. If open, look for a loose wire."
    return MeterCheck(0, 'Measure ohms from "CAN H" to "CAN L".', reading)


def bus_wire(plan: Plan, line: str) -> Leg:
    if not plan.installation.obd_inputs:
        return plan.car_wire("bus", f"the car's CAN {line}")
    plug = "OBD-II plug with bare leads. Go by pin numbers, and insulate pin 16, which is live"
    return plan.car_wire("bus", *{"H": ("OBD pin 6", plug), "L": ("OBD pin 14", None)}[line])


def can_circuit(plan: Plan) -> Circuit:
    can = plan.installation.settings.can
    spi = dict(zip(("SCK", "SI", "SO", "CS"), can.wires.values(), strict=True))
    module = Part(
        "can",
        "MCP2515 module",
        f"MCP2515 CAN module for 3.3 V, with a crystal of {can.crystal // 1_000_000} MHz",
        (*spi, "3V", "GND", "H", "L"),
        rating=Rating(58),
        trap="Ready-made: Adafruit's CAN FeatherWing is safe at 3.3 V. It has 16 MHz "
        "(unconfirmed), as can.crystal must say. The common blue module with a TJA1050 "
        "is not safe: it needs 5 V.",
        parked_ma=plan.battery_ma(10),
    )
    bus: dict[str, list[Step]] = {}
    for line, gap in (("H", 1), ("L", 0.25)):  # The gaps keep their labels apart.
        bus[line] = [bus_wire(plan, line), terminal(f"CAN {line}"), gap]
    pins: dict[str, list[Step]] = {leg: [plan.leg(wire.pin)] for leg, wire in spi.items()}
    sketch = Sketch()
    sketch.block(module, 0, 0, bus, pins | {"3V": [plan.leg("3V3")], "GND": [BOX_GROUND]})
    note = "Twist the CAN wires, and keep them short. On a car's own bus, fit no terminator."
    return Circuit("CAN", (sketch,), note, (bus_check(plan),))


def ads_circuit(plan: Plan) -> Circuit:
    installation = plan.installation
    ads = installation.settings.ads1115
    board = {"VDD": plan.leg("3V3"), "GND": plan.leg("AGND")}
    board |= {key.upper(): plan.leg(wire.pin) for key, wire in ads.wires.items()}
    board["ADDR"] = board[ADDRESSES[ads.address]]
    wires = sorted(installation.ads_inputs.values(), key=lambda wire: wire.pin)
    inputs: dict[str, list[Step]] = {pin_name(wire.pin): [_ads_label(wire)] for wire in wires}
    sketch = Sketch()
    pins: dict[str, list[Step]] = {leg: [to] for leg, to in board.items()}
    sketch.block(plan.ads, 0, 0, inputs | {"A3": [plan.leg("3V3")]}, pins)
    note = "Keep it in the box, on short wires. A3 measures the rail that the pull-ups go to."
    return Circuit("The ADS1115", (sketch,), note)
