"""Whether anything is harmed in a solution."""

from collections.abc import Iterator
from typing import Literal

from radfan_proof.spice.simulator import Simulator, Solution
from radfan_tools.diagram.netlist import Part

MOST_PIN_A = 0.001
MOST_RAIL_V = 3.6
_LEAST_RAIL_V = -0.5
_PULSE_OVERLOAD = 5

# A pulse lasts half a second. A surge lasts until a fuse blows.
Duration = Literal["steady", "pulse", "surge"]


def harm(simulator: Simulator, solution: Solution, duration: Duration = "steady") -> Iterator[str]:
    plan = simulator.plan
    for wire in (plan.installation.wired_inputs | plan.installation.outputs).values():
        if (amps := solution.clamp_amps(wire.pin)) > MOST_PIN_A:
            yield f"GPIO {wire.pin} takes {amps * 1000:.1f} mA"
    rail_v = solution.volts(plan.leg("3V3"), plan.leg("GND"))
    if max(rail_v) >= MOST_RAIL_V or min(rail_v) < _LEAST_RAIL_V:
        yield f"the 3.3 V rail reaches {max(rail_v, key=abs):.2f} V"
    for part in simulator.netlist.parts:
        for what, value, limit in _loads(simulator, solution, part, duration):
            if value > limit:
                yield f"{simulator.netlist.title(part)} has {value:.3g} {what}, over its {limit:g}"


def _loads(
    simulator: Simulator, solution: Solution, part: Part, duration: Duration
) -> Iterator[tuple[str, float, float]]:
    rating = part.rating
    legs = [leg for leg in map(part.leg, part.legs) if simulator.is_joined(leg)]
    if rating == type(rating)() or not legs:
        return
    volts = list(zip(*map(solution.volts, legs), strict=True))
    amps = list(zip(*map(solution.amps, legs), strict=True))
    yield "V", max(max(at) - min(at) for at in volts), rating.volts
    yield "V backwards", max(at[1] - at[0] for at in volts), rating.reverse_volts
    brief = duration != "steady" and rating.surge_amps is not None
    most_a = rating.surge_amps if brief and rating.surge_amps else rating.amps
    yield "A", max(abs(one) for at in amps for one in at), most_a
    if not (brief and duration == "surge"):
        watts = max(
            sum(v * a for v, a in zip(*at, strict=True)) for at in zip(volts, amps, strict=True)
        )
        pulse_watts = rating.pulse_watts or _PULSE_OVERLOAD * rating.watts
        yield "W", watts, rating.watts if duration == "steady" else pulse_watts
