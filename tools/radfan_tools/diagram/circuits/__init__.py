"""Every circuit of an installation, in the order of its sheet."""

from collections.abc import Iterable

from radfan_tools.diagram.circuits import inputs, ready_made, supply
from radfan_tools.diagram.circuits.outputs import other_outputs
from radfan_tools.diagram.circuits.power_stage import motor_outputs, power_stage_circuits
from radfan_tools.diagram.circuits.pwm_fans import pwm_fan_circuits, signal_fans
from radfan_tools.diagram.circuits.relay_fans import relay_fan_circuits, relay_slots
from radfan_tools.diagram.circuits.tester import tester_circuits
from radfan_tools.diagram.netlist import Circuit, Label
from radfan_tools.diagram.plan import Plan
from radfan_tools.presets.installation import AnyInstallation


def _labels(circuits: Iterable[Circuit]) -> set[Label]:
    return {label for c in circuits for item in c.items for label, _, _ in item.sketch().labels}


def circuits_of(plan: Plan) -> list[Circuit]:
    sensors = inputs.current_sensors(plan)
    ready = plan.ready_made
    loads = list(ready_made.input_circuits(plan) if ready else inputs.input_circuits(plan, sensors))
    if plan.installation.ads_inputs and not ready:
        loads.append(inputs.ads_circuit(plan))
    if plan.installation.can_inputs:
        loads.append((ready_made if ready else inputs).can_circuit(plan))
    loads += other_outputs(plan)
    if not plan.in_a_car:
        loads += tester_circuits(plan, sensors)
    elif signal_fans(plan):
        loads += pwm_fan_circuits(plan, sensors)
    if motor_outputs(plan):
        loads += power_stage_circuits(plan)
    if relay_slots(plan):
        loads += relay_fan_circuits(plan, sensors)
    if inputs.COMMAND_WIRE in _labels(loads):
        loads.insert(0, inputs.command_circuit(plan))
    if ready:
        used = _labels(loads)
        return [ready_made.feed_circuit(plan), *loads, *supply.coil_feed_circuits(plan, used)]
    hold = [supply.hold_circuit(plan)] if plan.held else []
    used = _labels([*hold, *loads])
    return [
        supply.feed_circuit(plan, used),
        *hold,
        supply.board_supply_circuit(plan, used),
        *supply.sensor_supply_circuits(plan, used),
        *supply.coil_feed_circuits(plan, used),
        *loads,
    ]


def circuits(installation: AnyInstallation) -> list[Circuit]:
    return circuits_of(Plan(installation))
