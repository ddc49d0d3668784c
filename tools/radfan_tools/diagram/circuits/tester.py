"""A fan tester's fan: its power, through a relay and the current sensor, and its signal."""

from collections.abc import Iterator

from radfan_tools.diagram.catalogue import terminal
from radfan_tools.diagram.circuits.drivers import wire_driver
from radfan_tools.diagram.circuits.inputs import fan_wire
from radfan_tools.diagram.circuits.outputs import switched_coils
from radfan_tools.diagram.circuits.pwm_fans import fan_module
from radfan_tools.diagram.circuits.relay_fans import sizes_note, through_sensors
from radfan_tools.diagram.netlist import Circuit, MeterCheck, Part, Sketch, Step
from radfan_tools.diagram.plan import Plan
from radfan_tools.presets.fan_tester import FAN, RELAY
from radfan_tools.presets.fans import wired_outputs


def tester_circuits(plan: Plan, sensors: dict[str, Part]) -> Iterator[Circuit]:
    installation, relay = plan.installation, plan.fan_relay("fan power")
    power: list[Step] = [plan.battery, plan.fan_fuse(), relay.between("30", "87", "switch")]
    heavy = fan_module(plan, FAN, [*power, *through_sensors(sensors, 0, 1)])
    signal, wire = Sketch(), installation.outputs[FAN]
    driven = fan_wire(FAN)
    signal.row(0, 0, driven, 0.5, terminal("PWM").reversed, f"{FAN} fan's PWM pin")
    note = (
        f"{sizes_note(plan)} A plain fan has no PWM pin, so leave that lead free. A PWM fan pulls "
        "its own wire up: if yours does not, clip 4.7k from that wire to its +. If it has a wake "
        "pin, clip that to its + through a 2 A fuse."
    )
    check = MeterCheck(
        3,
        "Run the fan at full speed (radfan bench --force full), then turn the stop switch off.",
        "The fan runs, and then loses its power at once.",
    )
    driver = wire_driver(plan, plan.leg(wire.pin), driven, wire.driver == "inverting")
    yield Circuit("The fan under test", (driver, signal, heavy), note, (check,))
    slot = next(slot for slot in wired_outputs(installation) if slot.name == RELAY)
    yield switched_coils(plan, slot, [plan.coil_feed], [relay], False)
