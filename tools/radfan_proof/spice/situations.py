"""The usual states of an installation, and how fast its fans turn in a solution."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from radfan_proof.spice.simulator import Simulator, Solution
from radfan_proof.spice.state import State
from radfan_tools.diagram.netlist import Part
from radfan_tools.presets.patterns import Lines, allowed_lines, fan_lines, full_speed_lines

CHARGING_V, RESTING_V = 13.8, 12.6
HIGH_V, LOW_V = 2.5, 0.8  # For a pin of either chip.
FAN_WIRE_LOW_V, FAN_WIRE_HIGH_V = 0.8, 4
_DUTY_ERROR, _FREQUENCY_ERROR = 0.02, 0.1


def levels(simulator: Simulator, on: Collection[str]) -> dict[int, int]:
    """The pins for those outputs, by the compiled configuration. For PWM, on is a high wire."""
    found = {}
    for name, wire in simulator.plan.installation.outputs.items():
        spec = simulator.specs[wire.pin]
        found[wire.pin] = int((name in on) != bool(spec.get("active_low", spec.get("inverted"))))
    return found


def driving(simulator: Simulator, name: str, on: Collection[str] = ()) -> State:
    volts = CHARGING_V * simulator.plan.installation.battery_scale
    return State(name, volts, levels=levels(simulator, {"power_hold", "fan_wake", *on}))


def key_out(simulator: Simulator, name: str, on: Collection[str] = ()) -> State:
    """With no `on`, the board has finished its work."""
    volts = RESTING_V * simulator.plan.installation.battery_scale
    held = {"power_hold", *on} if on else ()
    return State(name, volts, False, False, levels=levels(simulator, held), starts_on=bool(on))


def patterns(simulator: Simulator) -> list[Lines]:
    """Those that this installation has the outputs for, from the fewest lines to the most."""
    installation = simulator.plan.installation
    wired = frozenset(fan_lines(installation.preset)).intersection(installation.outputs)
    allowed = allowed_lines(installation.preset) or {frozenset(), wired}
    return sorted({lines for lines in allowed if lines <= wired}, key=lambda s: (len(s), sorted(s)))


def full_speed(simulator: Simulator) -> list[str]:
    installation = simulator.plan.installation
    return full_speed_lines(installation.preset, installation.outputs)


def fans(simulator: Simulator) -> list[Part]:
    return [part for part in simulator.netlist.parts if part.symbol in ("motor", "fan module")]


def supply_share(solution: Solution, fan: Part) -> float:
    return solution.volts(fan.leg("+"), fan.leg("-"))[-1] / solution.node("battery")[-1]


def speeds(simulator: Simulator, state: State) -> dict[Part, float]:
    """From 0 to 1, with no signal from the board. A module goes by its profile."""
    if timers := any(part.symbol == "timer" for part in simulator.netlist.parts):
        outputs = simulator.plan.installation.outputs
        hertz = [outputs[fan.facts["output"]].frequency for fan in fans(simulator)]
    if timers and state.hot and state.key:
        state = replace(
            state, oscillates=True, seconds=0.002 + 6 / min(hertz), step_s=0.004 / max(hertz)
        )
    solution = simulator.solve(state)
    return {
        fan: supply_share(solution, fan)
        * (_commanded(simulator, solution, fan) if "PWM" in fan.legs else 1)
        for fan in fans(simulator)
    }


def _commanded(simulator: Simulator, solution: Solution, fan: Part) -> float:
    wire = simulator.plan.installation.outputs[fan.facts["output"]]
    spec = simulator.specs[wire.pin]
    high = [volts > 2 for volts in solution.volts(fan.leg("PWM"), fan.leg("-"))]
    times_s = solution.vectors.get("time", ())
    edges = [
        (t, now) for t, (was, now) in zip(times_s[1:], pairwise(high), strict=False) if was != now
    ]
    if len(edges) < 6:
        share = float(high[-1])
        if round(1000 * share) not in (spec["off_permille"], spec["max_permille"]):
            return float(wire.fan.no_signal != "stops")
    else:
        (first_s, level), (middle_s, _), (last_s, _) = edges[-3:]
        share = (middle_s - first_s if level else last_s - middle_s) / (last_s - first_s)
        if abs(1 / (last_s - first_s) / spec["frequency_hz"] - 1) > _FREQUENCY_ERROR:
            return 0
    low, full = spec["min_permille"] / 1000, spec["max_permille"] / 1000
    if abs(share - full) <= _DUTY_ERROR:
        return 1
    speed = float((share - low) / (full - low))
    return speed if 0 <= speed <= 1 else 0
