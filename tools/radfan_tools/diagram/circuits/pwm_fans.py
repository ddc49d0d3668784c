"""Fans with speed modules of their own: their power, their signal, and a backup signal."""

from collections.abc import Iterator
from itertools import product

from radfan_tools.diagram.catalogue import (
    SIGNAL_POLES,
    capacitor,
    diode,
    electrolytic,
    resistor,
    signal_relay,
    small_converter,
    terminal,
)
from radfan_tools.diagram.circuits import backup
from radfan_tools.diagram.circuits.drivers import contact_label, wire_driver
from radfan_tools.diagram.circuits.inputs import fan_wire
from radfan_tools.diagram.circuits.outputs import coils, switched_coils
from radfan_tools.diagram.circuits.relay_fans import sizes_note, through_sensors
from radfan_tools.diagram.netlist import Circuit, MeterCheck, Part, Rating, Sketch, Step
from radfan_tools.diagram.plan import (
    BACKUP_FIVE_VOLTS,
    BOX_GROUND,
    COIL_GROUND,
    HELD_COIL_FEED,
    KEY_COIL_FEED,
    Plan,
)
from radfan_tools.schema import units
from radfan_tools.schema.outputs import OUTPUTS
from radfan_tools.schema.wires import FanSignalOutput

_BACKUP_FEED = "backup feed"
_E24 = (
    10,
    11,
    12,
    13,
    15,
    16,
    18,
    20,
    22,
    24,
    27,
    30,
    33,
    36,
    39,
    43,
    47,
    51,
    56,
    62,
    68,
    75,
    82,
    91,
)
_TIMING_OHMS = [digits * 10**power for power in (2, 3, 4) for digits in _E24]


def signal_fans(plan: Plan) -> dict[str, FanSignalOutput]:
    wires = plan.installation.outputs.items()
    return {name: wire for name, wire in wires if isinstance(wire, FanSignalOutput)}


def always_powered(plan: Plan) -> bool:
    """A relay that never dropped out would only drain the battery."""
    return plan.after_run and not plan.held and "fan_wake" not in plan.installation.outputs


def needs_oscillator(wire: FanSignalOutput) -> bool:
    """Only a fan that is just as its profile has it is trusted to run with no signal."""
    usual = FanSignalOutput.model_validate({"pin": wire.pin, "profile": wire.profile})
    keys = ("frequency", "polarity", "max_duty")
    as_profile = all(getattr(wire, key) == getattr(usual, key) for key in keys)
    trusted = as_profile and wire.fan.no_signal != "stops"
    return not trusted and wire.spec()["max_permille"] != 1000


def pwm_fan_circuits(plan: Plan, sensors: dict[str, Part]) -> Iterator[Circuit]:
    fans = signal_fans(plan)
    relays = {} if always_powered(plan) else {name: plan.fan_relay(name) for name in fans}
    woken = "fan_wake" in plan.installation.outputs
    switchovers = [signal_relay(plan.car) for _ in range((len(fans) + woken + 1) // 2)]
    poles = product(switchovers, SIGNAL_POLES)

    for number, (name, wire) in enumerate(fans.items()):
        power: list[Step] = [plan.battery, plan.fan_fuse()]
        power += [relays[name].between("30", "87", "switch")] if relays else []
        power += through_sensors(sensors, number, len(fans))
        yield _fan(plan, name, wire, power, *next(poles))

    if woken:
        yield switched_coils(
            plan, OUTPUTS["fan_wake"].slot, [plan.coil_feed], [*relays.values()], False
        )
    elif relays:
        sketch = Sketch()
        coils(sketch, [HELD_COIL_FEED if plan.after_run else KEY_COIL_FEED], [*relays.values()])
        sketch.row(1, 0, 0.5, plan.ground)
        yield Circuit(
            "The fans' power relays", (sketch,), "They take the fans off a parked battery."
        )

    sketch, switch = Sketch(), backup.switch_to_ground(plan)
    oscillators = {name: wire for name, wire in fans.items() if needs_oscillator(wire)}
    coils(sketch, [*backup.own_feed(plan), terminal(_BACKUP_FEED), 0.25], switchovers)
    sketch.row(1, 0, terminal("backup switch").reversed, *switch)
    if oscillators:
        sketch.rise(-0.25, 0, 0.5, _BACKUP_FEED)
    note = (
        "When it is hot, its relay takes each fan's wire from the board, even from a healthy one."
    )
    if woken:
        relay, (common, normally_open, _) = next(poles)
        contact = relay.between(normally_open, common, "switch")
        sketch.row(
            -1, 0.75 * len(switchovers) + 0.25, contact_label("fan_wake"), contact, COIL_GROUND
        )
        note += " It also powers the fans."
    yield Circuit(backup.TITLE, (sketch,), note, backup.meter_checks(switch))
    if oscillators:
        yield _backup_supply()
    for name, wire in oscillators.items():
        yield _oscillator(plan, name, wire)


def fan_module(plan: Plan, name: str, power: list[Step]) -> Sketch:
    facts = {"amps": plan.fan_a, "output": name}
    fan = Part("fan module", f"{name} fan", None, ("+", "-", "PWM"), "car", facts, heavy=("+", "-"))
    heavy = Sketch()
    heavy.block(
        fan, 0, 0, {"+": power}, {"PWM": [f"{name} fan's PWM pin"], "-": [0.25, plan.ground]}
    )
    return heavy


def _fan(
    plan: Plan,
    name: str,
    wire: FanSignalOutput,
    power: list[Step],
    relay: Part,
    pole: tuple[str, ...],
) -> Circuit:
    common, normally_open, normally_closed = pole
    heavy = fan_module(plan, name, power)
    driven = f"{name} driver"
    signal = Sketch()
    signal.row(
        0,
        0,
        driven,
        relay.between(normally_closed, common, "closed switch"),
        0.5,
        terminal(f"{name} PWM").reversed,
        f"{name} fan's PWM pin",
    )
    if needs_oscillator(wire):
        signal.row(0, 0.75, f"{name} backup", relay.between(normally_open, common, "switch"))
        signal.wire((1, 0), (1, 0.75))
    if f"feedback_{name}" in plan.installation.wired_inputs:
        signal.rise(1.25, 0, 0.6, fan_wire(name))
    note = (
        f"{sizes_note(plan)} The fan pulls its own PWM wire up: if yours does not, fit 4.7k from "
        "that wire to its +. If it has an ignition or wake pin, join that to its + through a 2 A "
        "fuse. Those two parts are not in the shopping list."
    )
    driver = wire_driver(plan, plan.leg(wire.pin), driven, wire.driver == "inverting")
    return Circuit(f"The {name} fan ({name})", (driver, signal, heavy), note)


def _backup_supply() -> Circuit:
    sketch = Sketch()
    left: dict[str, list[Step]] = {
        "IN": [_BACKUP_FEED, diode("1N4007"), 1],
        "GND": [BOX_GROUND, 0.25],
    }
    sketch.block(small_converter(), 0, 0, left, {"OUT": [0.5, 0.25, BACKUP_FIVE_VOLTS]})
    sketch.drop(-1, 0, electrolytic(100, 100), BOX_GROUND)
    sketch.drop(2, 0, capacitor(), BOX_GROUND)
    return Circuit(
        "The backup's supply", (sketch,), "It needs nothing of the board's but the box's ground."
    )


def _timing(frequency_hz: int, high_share: float) -> tuple[int, int, int]:
    """A 555's two resistors and its capacitor in nF. Its output is high for over half the time."""

    def error(parts: tuple[int, int, int]) -> float:
        upper, lower, nanofarads = parts
        cycle_ohms = upper + 2 * lower
        hertz = 1.44e9 / (cycle_ohms * nanofarads)
        return 10 * abs((upper + lower) / cycle_ohms - high_share) + abs(hertz / frequency_hz - 1)

    return min(product(_TIMING_OHMS, _TIMING_OHMS, (1, 10, 100, 1000)), key=error)


def _oscillator(plan: Plan, name: str, wire: FanSignalOutput) -> Circuit:
    high_share = wire.spec()["max_permille"] / 1000
    title, sketch = f"The backup's signal for the {name} fan", Sketch()
    if not high_share:
        return Circuit(title, (wire_driver(plan, BACKUP_FIVE_VOLTS, f"{name} backup", True),))
    inverting = high_share < 0.5
    upper, lower, nanofarads = _timing(wire.frequency, max(high_share, 1 - high_share))
    timer = Part(
        "timer", "TLC555", "Timer, TLC555", ("7", "6", "2", "1", "8", "4", "3"), rating=Rating(15)
    )
    left: dict[str, list[Step]] = {"7": [1.25], "6": [0.25], "2": [1.25], "1": [BOX_GROUND, 0.25]}
    right: dict[str, list[Step]] = {
        "8": [BACKUP_FIVE_VOLTS],
        "4": [BACKUP_FIVE_VOLTS],
        "3": [f"{name} timer"],
    }
    sketch.block(timer, 0, 0, left, right)
    sketch.wire((-0.25, 0.5), (-0.25, 1))
    sketch.drop(
        -1.25,
        -1,
        BACKUP_FIVE_VOLTS,
        resistor(upper),
        resistor(lower),
        capacitor(nanofarads),
        BOX_GROUND,
    )
    signal = f"{wire.frequency} Hz, {wire.polarity} for {units.show_percent(wire.max_duty)}"
    note = (
        f"This fan may stop with no signal, so the 555 gives it one for full speed: {signal} of "
        "the time. Try it on the bench. If you change the fan's profile, draw this again."
    )
    action = f'Ground the wire of the backup switch. Measure frequency and duty at "{name} PWM".'
    check = MeterCheck(3, action, f"About {signal}.")
    driver = wire_driver(plan, f"{name} timer", f"{name} backup", inverting)
    return Circuit(title, (sketch, driver), note, (check,))
