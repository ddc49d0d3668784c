"""A brushed motor on the board's own PWM: a gate driver, a MOSFET and a freewheel diode."""

from collections.abc import Iterator

from radfan_tools.diagram.catalogue import (
    capacitor,
    diode,
    electrolytic,
    fuse,
    mosfet,
    resistor,
    terminal,
)
from radfan_tools.diagram.circuits import backup
from radfan_tools.diagram.circuits.drivers import inverter
from radfan_tools.diagram.circuits.outputs import coils
from radfan_tools.diagram.circuits.relay_fans import motor, sizes_note
from radfan_tools.diagram.netlist import Circuit, MeterCheck, Part, Rating, Sketch, Step
from radfan_tools.diagram.plan import BOX_GROUND, FIVE_VOLTS, KEY_COIL_FEED, Plan
from radfan_tools.schema.wires import FanSignalOutput, PwmOutput


def motor_outputs(plan: Plan) -> dict[str, PwmOutput]:
    return {
        name: wire
        for name, wire in plan.installation.outputs.items()
        if isinstance(wire, PwmOutput) and not isinstance(wire, FanSignalOutput)
    }


def power_stage_circuits(plan: Plan) -> Iterator[Circuit]:
    bypasses = []
    for name, wire in motor_outputs(plan).items():
        main = plan.fan_relay(f"{name} power")
        coil = Sketch()
        coil.row(
            0,
            0,
            KEY_COIL_FEED,
            diode("1N5404", "car"),
            main.between("86", "85", "coil"),
            plan.ground,
        )
        note = (
            f"{sizes_note(plan)} Keep the MOSFET, the freewheel diode and the large capacitor "
            "within 5 cm of each other. The relay's diode keeps a reversed battery from them. "
            "Ready-made, a Cytron MD30C drives 30 A from a 3.3 V pin, but it survives neither a "
            "reversed battery nor a load dump, and the backup relay would destroy it."
        )
        check = MeterCheck(
            0,
            f'Unplug the fan. On the diode range, put the red lead on "{name} -" '
            f'and the black on "{name} +".',
            "0.2 V to 0.5 V. The other way round it must not read 0.",
        )
        items = (_gate_drive(plan, name, wire), _stage(plan, name, main), coil)
        yield Circuit(f"The power stage ({name})", items, note, (check,))
        bypasses.append((name, plan.fan_relay(f"{name} bypass")))
    sketch, switch = Sketch(), backup.switch_to_ground(plan)
    coils(sketch, backup.own_feed(plan), [relay for _, relay in bypasses])
    for row, (name, relay) in enumerate(bypasses):
        sketch.row(
            0,
            0.75 * (len(bypasses) + row) + 0.25,
            f"{name} return",
            relay.between("30", "87", "switch"),
            0.25,
            plan.ground,
        )
    sketch.row(1, 0, *switch)
    note = "Its relay grounds the motor past the MOSFET, so the thermal stops do not apply."
    yield Circuit(backup.TITLE, (sketch,), note, backup.meter_checks(switch))


def _gate_drive(plan: Plan, name: str, wire: PwmOutput) -> Sketch:
    """With no 3.3 V, or nothing on the pin, the motor is off."""
    legs = ("2", "4, 5", "6, 7", "1, 8")
    driver = Part("gate-driver", "TC4420", "Gate driver, TC4420", legs, rating=Rating(18))
    sketch = Sketch()
    if wire.driver == "inverting":
        inverter(sketch, plan.leg(wire.pin), plan.leg("3V3"))
    else:
        sketch.row_to(0, 0, plan.leg(wire.pin), 0.25)
    sketch.drop(0, 0, resistor(4700), BOX_GROUND)
    left: dict[str, list[Step]] = {"2": [1], "4, 5": [BOX_GROUND, 0.25]}
    right: dict[str, list[Step]] = {
        "6, 7": [resistor(10), f"{name} gate"],
        "1, 8": [0.25, 0.5, FIVE_VOLTS],
    }
    sketch.block(driver, 1, 0, left, right)
    sketch.drop(2.75, 0.5, capacitor(1000), BOX_GROUND)
    return sketch


def _stage(plan: Plan, name: str, main: Part) -> Sketch:
    sketch = Sketch()
    sketch.row(
        0,
        0,
        plan.battery,
        plan.fan_fuse(),
        main.between("30", "87", "switch"),
        1,
        terminal(f"{name} +", True),
        1.5,
    )
    sketch.drop(2, 0, 0.25, motor(plan, "fan", output=name), 0.25, 0.5, f"{name} return")
    sketch.row(2, 1.5, terminal(f"{name} -", True), fuse(plan.gauge.fuse_a, "box", heavy=True))
    sketch.rise(4, 1.5, 0.25, diode("MBR40100PT", heavy=True), 0.25)
    sketch.drop(5.5, 0, electrolytic(2200, plan.car.capacitor_v, heavy=True), BOX_GROUND)
    sketch.wire((4, 1.5), (4, 2.25))
    left: dict[str, list[Step]] = {"D": [0.25], "G": [f"{name} gate", 0.75]}
    sketch.block(mosfet("IRLB4030", "N", 0.0045, 120), 4.25, 2.25, left, {"S": [0.25, BOX_GROUND]})
    sketch.drop(3.75, 2.75, resistor(10_000), BOX_GROUND)
    return sketch
