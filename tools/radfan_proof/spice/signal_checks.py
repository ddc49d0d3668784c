"""Does each true state of the car reach the firmware, and each of its outputs the right load?"""

from array import array
from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import replace

from radfan_proof.spice import situations
from radfan_proof.spice.models import FAN_RATED_V
from radfan_proof.spice.ratings import harm
from radfan_proof.spice.simulator import Simulator, Solution
from radfan_proof.spice.situations import HIGH_V, LOW_V, driving, key_out
from radfan_proof.spice.state import State
from radfan_tools.diagram.circuits.outputs import needs_engine
from radfan_tools.schema.column_units import kind_of
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.sizes import INRUSH
from radfan_tools.schema.wires import AnalogueInput, FeedbackInput, SwitchInput
from radfan_tools.sim.car.network import solve

# By the end of a sensor's name: values to try, and the error allowed, in the firmware's unit.
_READINGS = {"c": ((700, 1000, 1300), 5), "kpa": ((300, 1700, 3000), 15), "a": ((0, 200, 400), 5)}
_BATTERY_ERROR_MV = 100
_CRANKING_V = 6.5
_FULL_SHARE = 0.95
_MOST_ECU_GROUND_A = 0.001
_NEEDED_WITH_THE_KEY_OUT = ("after_run_trigger", "bonnet_open", "coolant_switch", "fans_off")


def _pin_v(simulator: Simulator, solution: Solution, pin: int) -> float:
    plan = simulator.plan
    return solution.volts(plan.leg(pin), plan.leg("AGND"))[-1]


def _level(simulator: Simulator, state: State, name: str, high: bool) -> Iterator[str]:
    solution = simulator.solve(state)
    volts = _pin_v(simulator, solution, simulator.plan.installation.wired_inputs[name].pin)
    if not (volts > HIGH_V if high else volts < LOW_V):
        wanted = "high" if high else "low"
        yield f"{state.name}: {name}'s pin has {volts:.2f} V, and must be {wanted}"
    yield from (f"{state.name}: {what}" for what in harm(simulator, solution))


def _switch_states(simulator: Simulator, name: str) -> Iterator[tuple[State, bool]]:
    plan, scale = simulator.plan, simulator.plan.installation.battery_scale
    on_the_road, awake = (
        driving(simulator, "driving"),
        key_out(simulator, "key out", ["power_hold"]),
    )
    stalled = replace(on_the_road, name="engine stopped", running=False)
    starting = replace(
        stalled, name="cranking", battery_v=_CRANKING_V * scale, inputs={"cranking": 1}
    )
    if name in ("ignition", "cranking"):
        yield starting, True
    if name in ("ignition", "engine_running"):
        yield on_the_road, True
        yield stalled, name == "ignition"
    else:
        for on in (False, True):
            yield (
                replace(on_the_road, name=f"{name} {'on' if on else 'off'}", inputs={name: on}),
                on,
            )
    if plan.permanent:
        yield awake, False
        if name in _NEEDED_WITH_THE_KEY_OUT:
            yield replace(awake, name=f"key out, {name} on", inputs={name: True}), True


def _raw(simulator: Simulator, state: State, name: str) -> float:
    plan, solution = simulator.plan, simulator.solve(state)
    installation, pin = plan.installation, plan.installation.wired_inputs[name].pin
    own = "ADC_VREF" in plan.board.facts["legs"] and name not in installation.ads_inputs
    reference = plan.leg("ADC_VREF" if own else "3V3")
    reference_mv = round(1000 * solution.volts(reference, plan.leg("AGND"))[-1])
    raw_per_mv = installation.converter(name).raw_per_mv(max(reference_mv, 1))
    raw = min(max(1000 * _pin_v(simulator, solution, pin) * raw_per_mv, 0), 65535)
    if nominal_raw := simulator.specs[pin].get("nominal_raw"):
        return float(min(raw * nominal_raw / _raw(simulator, state, "battery_v"), 65535))
    return raw


def _readings(simulator: Simulator, name: str) -> Iterator[str]:
    installation, usual = simulator.plan.installation, driving(simulator, "driving")
    spec = next(s for s in simulator.compiled["sensors"] if s["reading"] == SIGNALS[name].reading)
    table = array("h", b64decode(spec["source"]["table"]))
    least_raw, most_raw = spec["limits_raw"]
    if name == "battery_v":
        values, error = (
            [mv * installation.battery_scale for mv in (11_000, 12_600, 14_500)],
            _BATTERY_ERROR_MV,
        )
        states = {mv: replace(usual, battery_v=mv / 1000, source_ohms=1e-4) for mv in values}
    else:
        tried, error = _READINGS[kind_of(name)]
        low, high = installation.channels[name].measurable()
        states = {v: replace(usual, inputs={name: v}) for v in tried if low < v < high}
        for battery_v in (11, 15) if installation.is_fed_by_the_battery(name) else ():
            yield from _misread(
                simulator,
                name,
                table,
                error,
                {v: replace(s, battery_v=battery_v) for v, s in states.items()},
            )
        for fault in ("open", "short"):
            if least_raw <= _raw(simulator, replace(usual, inputs={name: fault}), name) <= most_raw:
                yield f"{name} is {fault}, and reads as good"
    yield from _misread(simulator, name, table, error, states)


def _misread(
    simulator: Simulator, name: str, table: Sequence[int], error: int, states: dict[int, State]
) -> Iterator[str]:
    for value, state in states.items():
        index, part = divmod(_raw(simulator, state, name) / 256, 1)
        read = table[int(index)] + part * (table[int(index) + 1] - table[int(index)])
        if abs(read - value) > error:
            show = simulator.plan.installation.channels[name].show
            yield f"{name} is {show(value)}, and reads {show(read)}"


def _ecu_grounds(simulator: Simulator) -> Iterator[str]:
    for part in simulator.netlist.parts:
        if part.symbol == "shared sensor" and simulator.is_joined(leg := part.leg("sensor ground")):
            amps = simulator.solve(driving(simulator, "driving")).amps(leg)[-1]
            if abs(amps) > _MOST_ECU_GROUND_A:
                yield f"{1000 * amps:.0f} mA goes through the ECU's sensor ground"


def inputs(simulator: Simulator) -> Iterator[str]:
    yield from _ecu_grounds(simulator)
    for name, wire in simulator.plan.installation.wired_inputs.items():
        spec = simulator.specs[wire.pin]
        if wire.pin in simulator.plan.installation.board.fittings:
            continue
        if isinstance(wire, SwitchInput):
            for state, on in _switch_states(simulator, name):
                yield from _level(simulator, state, name, on != spec["active_low"])
        elif isinstance(wire, AnalogueInput):
            yield from _readings(simulator, name)
        else:
            for low in (False, True):
                state = replace(
                    driving(simulator, f"wire {'low' if low else 'high'}"), inputs={name: low}
                )
                if isinstance(wire, FeedbackInput):
                    state = driving(
                        simulator, state.name, () if low else [name.removeprefix("feedback_")]
                    )
                yield from _level(simulator, state, name, low == spec.get("inverted", False))


def _expected_shares(simulator: Simulator, lines: frozenset[str]) -> list[float]:
    """By the simulator's own solver, from the preset's circuit."""
    installation = simulator.plan.installation
    fans = situations.fans(simulator)
    if not (circuit := installation.preset.wired_circuit(installation)):
        return [float("PWM" in fan.legs or fan.facts["output"] in lines) for fan in fans]
    response = solve(circuit, lines, [1] * len(fans), 1 / 3)
    by_label = {
        b.motor.label: row[0]
        for b, row in zip((b for b in circuit if b.motor), response.motors, strict=True)
        if b.motor
    }
    return [by_label[fan.label] for fan in fans]


def outputs(simulator: Simulator) -> Iterator[str]:
    plan, fans = simulator.plan, situations.fans(simulator)
    most_a = len(fans) * plan.fan_a * situations.CHARGING_V / FAN_RATED_V + 5
    for lines in situations.patterns(simulator):
        solution = simulator.solve(driving(simulator, "+".join(sorted(lines)) or "all off", lines))
        wrong = list(harm(simulator, solution))
        for fan, share in zip(fans, _expected_shares(simulator, lines), strict=True):
            if abs((has := situations.supply_share(solution, fan)) - share) > 1 - _FULL_SHARE:
                wrong.append(f"{fan.label} has {has:.0%} of the supply, not {share:.0%}")
            if "PWM" in fan.legs:
                volts, high = solution.volts(fan.leg("PWM"))[-1], fan.facts["output"] in lines
                if not (
                    volts > situations.FAN_WIRE_HIGH_V
                    if high
                    else volts < situations.FAN_WIRE_LOW_V
                ):
                    wrong.append(f"{fan.label}'s wire has {volts:.2f} V")
        if (amps := -solution.vectors["i(vcar)"][-1]) > most_a:
            wrong.append(f"the battery gives {amps:.0f} A")
        wrong += _overloads(simulator, solution)
        yield from (f"{solution.state.name}: {what}" for what in wrong)
    yield from _after_run(simulator)
    yield from _other_loads(simulator)


def _overloads(simulator: Simulator, solution: Solution) -> Iterator[str]:
    for part in simulator.netlist.parts:
        title = simulator.netlist.title(part)
        if part.place == "factory":
            continue
        if (
            part.symbol == "fuse"
            and (amps := abs(solution.amps(part.leg())[-1])) > 0.85 * part.facts["amps"]
        ):
            yield f"{title} carries {amps:.1f} A"
        if part.symbol == "relay" and part.heavy:
            amps = abs(solution.amps(part.leg("30"))[-1]) * FAN_RATED_V / situations.CHARGING_V
            if INRUSH * amps > part.facts["inrush_a"]:
                yield f"{title} closes on {INRUSH * amps:.0f} A"


def _after_run(simulator: Simulator) -> Iterator[str]:
    if not simulator.plan.after_run:
        return
    full_speed = situations.full_speed(simulator)
    lines = frozenset(line for line in full_speed if not needs_engine(simulator.plan, line))
    solution = simulator.solve(key_out(simulator, "after-run", {*lines, "fan_wake"}))
    for fan, share in zip(
        situations.fans(simulator), _expected_shares(simulator, lines), strict=True
    ):
        if (has := situations.supply_share(solution, fan)) < share * _FULL_SHARE - 0.01:
            yield f"after-run: {fan.label} has {has:.0%} of the supply"
    if (volts := solution.node("key")[-1]) > 0.1:
        yield f"after-run feeds {volts:.1f} V back into ignition"


def _other_loads(simulator: Simulator) -> Iterator[str]:
    loads = [
        (p.facts["output"], p.leg())
        for p in simulator.netlist.parts
        if p.symbol in ("lamp", "led", "ECU input", "load")
    ]
    command = [p.leg() for p in simulator.netlist.parts if p.facts.get("input") == "command_pct"]
    loads += [
        ("feedback", leg) for leg in command if "feedback" in simulator.plan.installation.outputs
    ]
    for name, leg in loads:
        for on in (False, True):
            solution = simulator.solve(driving(simulator, name, [name] if on else []))
            works = abs(solution.amps(leg)[-1]) > 0.002
            if name == "feedback":
                works = solution.volts(leg)[-1] < situations.FAN_WIRE_LOW_V
            if works != on:
                yield f"{name} is {'on' if on else 'off'}, and its load is not"
