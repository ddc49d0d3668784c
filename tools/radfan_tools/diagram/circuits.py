"""Each circuit of an installation, as rungs of a ladder diagram. Like labels are joined."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from radfan_tools.presets.circuit import BATTERY, GROUND, Contact, Dropper, Motor
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SIGNALS, SWITCHES
from radfan_tools.schema.outputs import OUTPUTS, OutputSlot
from radfan_tools.schema.units import restate, show_resistance
from radfan_tools.schema.wires import (
    DividerInput,
    FanSignalOutput,
    PulseInput,
    PwmOutput,
    SwitchInput,
    ThermistorInput,
    TransducerInput,
    Wire,
)

COIL_FEED = "coil feed"

KEY_OUT_WARNING = "Fans can start with the key out. Disconnect the battery before working on them."


@dataclass(frozen=True)
class Part:
    symbol: str
    label: str
    buy: str | None = None  # Its line in the parts list.


@dataclass(frozen=True)
class Rung:
    start: str
    parts: tuple[Part, ...]
    end: str


@dataclass(frozen=True)
class Tap:
    """A node with parts from it to ground, between a rung's parts and its end."""

    start: str
    parts: tuple[Part, ...]
    shunts: tuple[Part, ...]
    end: str


@dataclass(frozen=True)
class Opto:
    """Rungs on both sides of an optocoupler."""

    start: str
    end: str
    emitter: str


@dataclass(frozen=True)
class Driver:
    """A transistor that pulls a wire to ground while its pin is high."""

    start: str
    end: str


Item = Rung | Tap | Opto | Driver
_OPTO_PARTS = ("Optocoupler, PC817", "Resistor, 2.2k, 0.25 W", "Diode, 1N4148")
_DRIVER_PARTS = ("Transistor, NPN, BC337", "Resistor, 1k, 1 %", "Resistor, 10k, 1 %")


@dataclass(frozen=True)
class Circuit:
    title: str
    items: tuple[Item, ...]
    note: str = ""


def _resistor(value: str) -> Part:
    return Part("resistor", value, f"Resistor, {value}, 1 %")


def _fuse(rating: str) -> Part:
    return Part("fuse", f"fuse, {rating}", f"Fuse and holder, {rating}")


def _motor(name: str) -> Part:
    return Part("motor", name)


_FILTER = Part("capacitor", "100 nF", "Capacitor, 100 nF")
_SENSE_DIODE = Part("diode", "BAT85", "Schottky diode, BAT85")
_FAN_FUSE = _fuse("to suit the fan")


def _input(installation: AnyInstallation, name: str, wire: Wire) -> Circuit:
    pin, title = f"GPIO {wire.pin}", SIGNALS[name].title
    mcu, active = installation.board.mcu, getattr(wire, "active", "low")
    if isinstance(wire, ThermistorInput) and wire.ecu_supply:
        top, bottom = (_resistor(show_resistance(r)) for r in (wire.top, wire.bottom))
        note = "The ECU has the pull-up: fit none. Ground the board at the ECU's sensor ground."
        return Circuit(title, (Tap("the ECU's sensor wire", (top,), (bottom, _FILTER), pin),), note)
    if isinstance(wire, ThermistorInput):
        sensor = Part("thermistor", wire.sensor or "sensor", f"Temperature sensor for {name}")
        pullup = _resistor(show_resistance(wire.pullup))
        note = "Give it a ground wire of its own, and do not share it with a gauge or an ECU."
        return Circuit(title, (Tap("3.3 V", (pullup,), (sensor, _FILTER), pin),), note)
    if isinstance(wire, DividerInput):
        top, bottom = (_resistor(show_resistance(r)) for r in (wire.top, wire.bottom))
        if not isinstance(wire, TransducerInput):
            return Circuit(title, (Tap("board feed", (top,), (bottom, _FILTER), pin),))
        items: tuple[Item, ...] = (
            Rung("5 V", (_resistor("4.7k"),), name),
            Tap(name, (top,), (bottom, _FILTER), pin),
        )
        return Circuit(title, items, f"The sensor takes 5 V and ground. {name} is its signal wire.")
    if not isinstance(wire, SwitchInput | PulseInput):
        source = (
            f"{name.removeprefix('feedback_')} PWM wire"
            if "feedback" in name
            else "PWM from the ECU"
        )
        items = (Rung("3.3 V", (_resistor("10k"),), pin), Rung(pin, (_SENSE_DIODE,), source))
        return Circuit(title, items, "The diode passes the wire's low level, but not its 12 V.")
    off_rail, on_rail = ("3.3 V", GROUND) if active == "low" else (GROUND, "3.3 V")
    resistor = _resistor(mcu.pull_resistor)
    pull = (Rung(off_rail, (resistor,), pin),) * mcu.lacks_pull(wire.pin, active)
    brings = SWITCHES[name].brings if name in SWITCHES else "ground"
    if brings == "ground":
        contact = Part("switch", "open collector" if isinstance(wire, PulseInput) else "contact")
        diode = (Part("diode", "1N4148", "Diode, 1N4148"),) * (on_rail == GROUND)
        note = "The diode keeps 12 V on that wire away from the pin." * bool(diode)
        return Circuit(title, (Rung(pin, (*diode, contact), on_rail), *pull), note)
    ends = (pin, GROUND) if on_rail == GROUND else ("3.3 V", pin)
    note = "If it switches to ground, put the LED between switched 12 V and that signal."
    return Circuit(
        title, (Opto(f"12 V when {name} is on", *ends), *pull), note * (brings == "12 V or ground")
    )


def _outputs(installation: AnyInstallation) -> Iterator[Circuit]:
    board, module_channels = installation.board, count(1)
    for slot in wired_outputs(installation):
        wire = installation.outputs[slot.name]
        pin = f"GPIO {wire.pin}"
        if isinstance(wire, FanSignalOutput):
            signal = f"{slot.name} PWM wire"
            supply = "switched 12 V"
            wake = "fan_wake" in installation.outputs
            module = Part("box", f"{slot.name} fan")
            drive: Item = Rung(pin, (Part("box", "buffer", "Non-inverting PWM buffer"),), signal)
            drive = Driver(pin, signal) if wire.driver == "inverting" else drive
            supply = "the fan_wake relay" if wake else supply
            note = f"The fan pulls its PWM wire up itself. Feed its ignition pin from {supply}."
            yield Circuit(slot.title, (drive, Rung(BATTERY, (_FAN_FUSE, module), GROUND)), note)
        elif isinstance(wire, PwmOutput):
            stage = Part("box", "power stage", "Gate driver and power stage")
            off_rail = "3.3 V" if wire.driver == "inverting" else GROUND
            items = (
                Rung(pin, (stage,), "motor -"),
                Rung(pin, (_resistor("10k"),), off_rail),
                Rung(BATTERY, (_FAN_FUSE, _motor("fan")), "motor -"),
            )
            yield Circuit(
                slot.title, items, "The power stage needs a freewheel diode for the motor."
            )
        elif slot.name == "feedback":
            yield Circuit(slot.title, (Driver(pin, "PWM from the ECU"),))
        else:
            number = board.relays.index(wire.pin) + 1 if wire.pin in board.relays else None
            name = f"board relay {number}" if number else f"module relay {next(module_channels)}"
            buy = None if number else "Relay module channel, 3.3 V input"
            yield _switched(installation, slot, Part("switch", f"{name} ({pin})", buy))


def _switched(installation: AnyInstallation, slot: OutputSlot, contact: Part) -> Circuit:
    name, title = slot.name, slot.title
    record = OUTPUTS.get(name)
    load, note = (record.switches, record.diagram_note) if record else ("a relay", "")
    if load == "a lamp":
        return Circuit(
            title,
            (Rung(COIL_FEED, (Part("lamp", "lamp", "12 V lamp or buzzer"), contact), GROUND),),
            note,
        )
    if load == "an ECU's input":
        ecu_input = f"the ECU's {name.replace('_', '-')} input"
        return Circuit(title, (Rung(ecu_input, (contact,), GROUND),), note)
    if load == "the board's supply":
        diode = Part("diode", "1N4007", "Diode, 1N4007")
        timer = Part("box", "off delay, 4 s", "Off-delay relay, 12 V, set to 4 s or more")
        items = (
            Rung("switched 12 V", (diode,), "hold"),
            Rung("board feed", (contact, diode), "hold"),
            Rung("hold", (timer,), GROUND),
        )
        return Circuit(title, items, note)
    contacts = [c for c in _contacts(installation) if c.output == name]
    buy = "Automotive relay with a suppressed coil, 40 A"
    coils = [
        Part("coil", f"{relay} relay", buy + ", changeover" * _is_changeover(installation, relay))
        for relay in dict.fromkeys([c.relay for c in contacts] or [name.removesuffix("_permit")])
    ]
    if len(coils) == 1:
        return Circuit(title, (Rung(slot.coil_feed, (coils[0], contact), GROUND),), note)
    rungs = [Rung(slot.coil_feed, (coil,), f"{name} coils") for coil in coils]
    return Circuit(title, (*rungs, Rung(f"{name} coils", (contact,), GROUND)))


def _contacts(installation: AnyInstallation) -> list[Contact]:
    return [
        c for branch in installation.preset.wired_circuit(installation) for c in branch.contacts
    ]


def _is_changeover(installation: AnyInstallation, relay: str) -> bool:
    return any(c.relay == relay and c.normally_closed for c in _contacts(installation))


def _heavy_part(installation: AnyInstallation, part: Contact | Dropper | Motor) -> Part:
    if isinstance(part, Motor):
        return _motor(part.label)
    if isinstance(part, Dropper):
        if part.is_a_part:
            return Part("resistor", part.label, "Fan resistor, as at the factory")
        return Part("coil", part.label)
    if part.normally_closed:
        return Part("closed switch", f"{part.relay} relay, 87a")
    return Part("switch", f"{part.relay} relay" + ", 87" * _is_changeover(installation, part.relay))


def _motors(installation: AnyInstallation) -> Iterator[Circuit]:
    preset = installation.preset
    rungs = tuple(
        Rung(
            start,
            (_FAN_FUSE,) * (start == BATTERY) + tuple(_heavy_part(installation, p) for p in parts),
            end,
        )
        for start, parts, end in preset.wired_circuit(installation)
    )
    if rungs:
        yield Circuit("The fans", rungs, "Heavy wire. No fan current goes through the board.")
        output = preset.backup_output or preset.outputs[0].name
        relays = list(dict.fromkeys(c.relay for c in _contacts(installation) if c.output == output))
        node = f"{output} coils" if relays[1:] else f"{relays[0]} relay's coil, board side"
        switch = Part("switch", restate("closes at 110 °C"), "Temperature switch, as a backup")
        note = "A dead board cools nothing. This still does."
        yield Circuit("If the board dies", (Rung(node, (switch,), GROUND),), note)


def _can(installation: AnyInstallation) -> Iterator[Circuit]:
    if installation.can_inputs:
        can = installation.settings.can
        module = f"MCP2515 module for 3.3 V, {can.crystal // 1_000_000} MHz"
        rungs = [
            Rung(f"GPIO {wire.pin}", (), f"MCP2515 {name}")
            for wire, name in zip(can.wires.values(), ("SCK", "SI", "SO", "CS"), strict=True)
        ]
        rungs.append(Rung("3.3 V", (Part("box", "MCP2515 module", module),), GROUND))
        rungs += [Rung(f"the car's CAN {line}", (), f"MCP2515 {line}") for line in "HL"]
        note = "Twist the CAN wires, and keep them short. On a car's own bus, fit no terminator."
        yield Circuit("CAN", tuple(rungs), note)


def circuits(installation: AnyInstallation) -> list[Circuit]:
    after_run = getattr(installation.settings, "after_run", None)
    permanent = "ignition" in installation.inputs and after_run is not None
    feed = BATTERY if permanent else "switched 12 V"
    converter: tuple[Part, ...] = (
        Part("box", "DC-DC converter", "Power converter from 12 V, rated for load dump"),
    )
    if "power_hold" in installation.outputs:
        converter = (Part("switch", "off-delay relay"), *converter)
    supply = [
        Rung(feed, (_fuse("2 A"),), "board feed"),
        Rung("board feed", converter, "board supply"),
    ]
    if any(
        wire.spec().get("active_low") is not None
        for n, wire in installation.outputs.items()
        if n != "feedback"
    ):
        supply.append(Rung(feed, (_fuse("5 A"),), COIL_FEED))
    note = (
        "After-run, and cooling with a broken ignition wire, need these permanent feeds."
        * permanent
    )
    inputs = [_input(installation, name, wire) for name, wire in installation.wired_inputs.items()]
    return [
        Circuit("Supply", tuple(supply), note),
        *inputs,
        *_can(installation),
        *_outputs(installation),
        *_motors(installation),
    ]


def parts_to_buy(plan: list[Circuit]) -> Iterator[str]:
    for item in (item for circuit in plan for item in circuit.items):
        if isinstance(item, Rung | Tap):
            parts = item.parts + (item.shunts if isinstance(item, Tap) else ())
            yield from (part.buy for part in parts if part.buy)
        else:
            yield from _OPTO_PARTS if isinstance(item, Opto) else _DRIVER_PARTS
