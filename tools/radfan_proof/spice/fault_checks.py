"""What happens with a dead board, a parked car, a chafed wire or a harsh supply."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from radfan_proof.spice import situations
from radfan_proof.spice.ratings import harm
from radfan_proof.spice.simulator import METER_V, Simulator, Solution
from radfan_proof.spice.situations import driving, key_out, speeds
from radfan_proof.spice.state import State
from radfan_tools.diagram import lists, outlook
from radfan_tools.diagram.netlist import Leg, Part

_FULL, _STOPPED = 0.93, 0.01
_MOST_BACK_FEED_V = 0.1
_DEAD_RAIL_V = 1.0  # Too little to wake a chip.
_FUSE_A2S_PER_A2 = 0.35  # A 2 A blade fuse melts at about 1.4 A²s.
_HEAVY_SHORT_OHMS = 0.04
_GROUNDS = ("box ground", "relay ground", "ground")
_RESET_S = 3.5
# By the battery's scale: reversed, a jump start, and a suppressed load dump.
_EVENTS_V = {1: (-14, 26, 35), 2: (-28, 36, 58)}


def _fan_of(simulator: Simulator, output: str) -> list[Part]:
    installation = simulator.plan.installation
    labels = {
        branch.motor.label
        for branch in installation.preset.wired_circuit(installation)
        if branch.motor and all(contact.output == output for contact in branch.contacts)
    }
    return [
        f
        for f in situations.fans(simulator)
        if f.label in labels or f.facts.get("output") == output
    ]


def _as_the_sheet_says(simulator: Simulator, state: State, outputs: list[str]) -> Iterator[str]:
    said = {fan for output in outputs for fan in _fan_of(simulator, output)}
    for fan, speed in speeds(simulator, state).items():
        if speed < _FULL if fan in said else speed > _STOPPED:
            yield f"{state.name}: {fan.label} runs at {speed:.0%}, which the sheet does not say"


def dead_board(simulator: Simulator) -> Iterator[str]:
    usual = driving(simulator, "")
    for board in ("hung", "dead"):
        state = replace(usual, name=f"{board} board", board=board)
        yield from _as_the_sheet_says(simulator, state, outlook.unbidden(simulator.plan).key_on)
        for fan, speed in speeds(simulator, replace(state, hot=True)).items():
            if speed < _FULL and simulator.plan.in_a_car:
                yield f"{state.name}, hot: {fan.label} runs at {speed:.0%}"
    # A board that is stuck on any pattern must neither defeat the backup nor be harmed by it.
    for lines in situations.patterns(simulator) if simulator.plan.in_a_car else ():
        state = replace(
            driving(simulator, f"hot, {'+'.join(sorted(lines)) or 'all off'}", lines), hot=True
        )
        solution = simulator.solve(state)
        wrong = [
            *harm(simulator, solution),
            *(["a fuse blows"] if solution.overloaded_fuses() else []),
        ]
        wrong += [
            f"{fan.label} runs at {s:.0%}"
            for fan, s in speeds(simulator, state).items()
            if s < _FULL
        ]
        yield from (f"{state.name}: {what}" for what in wrong)


def parked(simulator: Simulator) -> Iterator[str]:
    plan, usual = simulator.plan, key_out(simulator, "parked")
    # How the factory feeds its own switch with the key out is not known.
    for hot in (False,) if plan.installation.keeps_factory_control else (False, True):
        state = replace(usual, name="parked, hot" if hot else "parked", hot=hot)
        solution = simulator.solve(state)
        if (volts := solution.node("key")[-1]) > _MOST_BACK_FEED_V:
            yield f"{state.name}: {volts:.1f} V feeds back into ignition"
        rail_v = solution.volts(plan.leg("3V3"))[-1]
        if (plan.held or not plan.permanent) and rail_v > _DEAD_RAIL_V:
            yield f"{state.name}: the board has {rail_v:.1f} V"
        # A module with power is held off by its signal, which a steady solution cannot show.
        for fan in situations.fans(simulator):
            obeys = "PWM" in fan.legs and rail_v > 3
            if not obeys and situations.supply_share(solution, fan) > _STOPPED:
                yield f"{state.name}: {fan.label} runs"
        hung = replace(state, name=f"{state.name}, hung board", board="hung")
        yield from _as_the_sheet_says(simulator, hung, outlook.unbidden(plan).key_out)
    yield from _drain(simulator, simulator.solve(usual))


def _drain(simulator: Simulator, solution: Solution) -> Iterator[str]:
    """Into the box, since a fan's own drain is only an owner's figure."""
    terminals = (part for part in simulator.netlist.parts if part.symbol == "terminal")
    feeds = [part for part in terminals if part.label in ("box feed", "key feed", "feed", "key")]
    found_ma = 1000 * sum(solution.amps(part.leg("car"))[-1] for part in feeds)
    said_ma = outlook.box_parked_ma(simulator.plan, simulator.netlist)
    if abs(found_ma - said_ma) > 0.02 + 0.3 * said_ma:
        yield f"the box takes {found_ma:.2f} mA from a parked car, and the sheet says {said_ma:.2f}"


def _harm_in(simulator: Simulator, solutions: list[Solution]) -> Iterator[str]:
    *surges, last = solutions
    wrong = [what for surge in surges for what in harm(simulator, surge, "surge")]
    for what in dict.fromkeys([*wrong, *harm(simulator, last)]):
        yield f"{last.state.name}: {what}"


def _survives(simulator: Simulator, state: State) -> Iterator[str]:
    return _harm_in(simulator, simulator.until_fuses_hold(state))


def shorts(simulator: Simulator) -> Iterator[str]:
    plan = simulator.plan
    everything = {*plan.installation.outputs} - {*situations.patterns(simulator)[-1]}
    fan_outputs = {slot.name for slot in plan.installation.preset.outputs if slot.fan}
    all_on = driving(
        simulator, "all on", {*situations.full_speed(simulator), *everything - fan_outputs}
    )
    states = [
        all_on,
        driving(simulator, "all off"),
        replace(key_out(simulator, "board off"), board="dead"),
    ]
    for terminal in simulator.netlist.parts:
        # A live wire on a ground wire is a fault of the circuit that it comes from.
        if terminal.symbol != "terminal" or terminal.label in _GROUNDS:
            continue
        for state in states:
            for volts in (0, plan.car.shorted_to_v):
                name = f"{state.name}, {terminal.label} on {volts:g} V"
                yield from _survives(
                    simulator,
                    _shorted(state, name, terminal.leg("car"), volts, bool(terminal.heavy)),
                )
    yield from _wires_in_the_car(simulator, all_on)


def _shorted(state: State, name: str, leg: Leg, volts: float, heavy: bool) -> State:
    ohms = _HEAVY_SHORT_OHMS if heavy else state.short_ohms
    return replace(state, name=name, short=(leg, volts), short_ohms=ohms)


def _wires_in_the_car(simulator: Simulator, all_on: State) -> Iterator[str]:
    """Each is grounded in turn, and what then flows must suit its size. Thin ones get 16 V too."""
    netlist, plan = simulator.netlist, simulator.plan
    for start, end, gauge in lists.car_wires(netlist, plan.gauge):
        title = f"{lists.leg_text(netlist, start)} to {lists.leg_text(netlist, end)}"
        ends = {start.part.symbol: start, end.part.symbol: end}
        ahead_of_a_fuse = "fuse" in ends and ends["fuse"].name == "in" and "terminal" not in ends
        if "ground" in ends or ahead_of_a_fuse:
            continue
        heavy = all(leg.name in leg.part.heavy for leg in (start, end))
        solutions = simulator.until_fuses_hold(_shorted(all_on, f"{title} on 0 V", end, 0, heavy))
        amps = abs(solutions[-1].vectors["i(vshort)"][-1])
        fuses = [p for p in solutions[-1].state.blown if p.place != "factory"]
        if amps > 2 * gauge.fuse_a or any(fuse.facts["amps"] > gauge.fuse_a for fuse in fuses):
            yield f"no fuse protects {title}"
        yield from _harm_in(simulator, solutions)
        if not heavy and "terminal" not in ends:
            live_v = plan.car.shorted_to_v
            yield from _survives(
                simulator, _shorted(all_on, f"{title} on {live_v:g} V", end, live_v, False)
            )


def meter(simulator: Simulator) -> Iterator[str]:
    """The sheet's ohm readings, with the battery disconnected."""
    off = replace(key_out(simulator, "meter"), battery_v=0, source_ohms=1e9, board="dead")
    for circuit, _ in simulator.netlist.sketches:
        for check in circuit.checks:
            if probe := check.probe:
                amps = -simulator.solve(replace(off, probe=probe)).vectors["i(vmeter)"][-1]
                ohms = METER_V / max(amps, 1e-12)
                if not probe.least_ohms <= ohms <= probe.most_ohms:
                    yield f'"{check.action}" reads {ohms:.3g} ohm'


def supply(simulator: Simulator) -> Iterator[str]:
    plan = simulator.plan
    reversed_v, jump_v, dump_v = _EVENTS_V[plan.installation.battery_scale]
    usual = driving(simulator, "")
    for key in (False, True):
        state = replace(
            usual,
            name=f"reversed battery, key {'on' if key else 'out'}",
            battery_v=reversed_v,
            key=key,
            starts_on=False,
        )
        if plan.ready_made:  # It has no diode in its feed, so the surge diode blows the fuse.
            yield from _survives(simulator, state)
        else:
            yield from _in_the_box(simulator, simulator.solve(state))
    if not plan.in_a_car:
        return
    jump = simulator.solve(replace(usual, name="jump start", battery_v=jump_v))
    yield from _in_the_box(simulator, jump)
    volts = situations.CHARGING_V * plan.installation.battery_scale
    wave = ((0, volts), (0.01, volts), (0.015, dump_v), (0.315, dump_v), (0.415, volts))
    dump = simulator.solve(
        replace(usual, name="load dump", battery_v=wave, seconds=0.45, step_s=0.002)
    )
    yield from (f"load dump: {what}" for what in harm(simulator, dump, "pulse"))
    for part in simulator.netlist.parts:
        if part.symbol == "fuse" and not part.heavy and part.place != "factory":
            rated_a, samples = (
                part.facts["amps"],
                zip(dump.vectors["time"], dump.amps(part.leg()), strict=True),
            )
            heat = sum(
                (t1 - t0) * a**2 for (t0, _), (t1, a) in pairwise(samples) if abs(a) > rated_a
            )
            if heat > _FUSE_A2S_PER_A2 * rated_a**2:
                yield f"load dump: {simulator.netlist.title(part)} blows"
    for solution in (jump, dump):
        if min(solution.volts(plan.leg("3V3"))) < 3.1:
            yield f"{solution.state.name}: the board loses its supply"
    if "power_hold" in plan.installation.outputs:
        yield from _hold(simulator)


def _in_the_box(simulator: Simulator, solution: Solution) -> Iterator[str]:
    """What becomes of the fans themselves is their makers' matter."""
    wrong = list(harm(simulator, solution))
    wrong += [
        f"{simulator.netlist.title(f)} blows" for f in solution.overloaded_fuses() if not f.heavy
    ]
    yield from (f"{solution.state.name}: {what}" for what in wrong)


def _hold(simulator: Simulator) -> Iterator[str]:
    """The key goes off. Long after, the pin lets go for a reset, and later for good."""
    plan, usual = simulator.plan, driving(simulator, "hold")
    pin = plan.installation.outputs["power_hold"].pin
    on, off = usual.levels[pin], situations.levels(simulator, ())[pin]
    assert isinstance(on, int)
    changes = ((60, off), (60 + _RESET_S, on), (70, off))
    wave = (
        (0, on),
        *(
            p
            for (t, to), was in zip(changes, (on, off, on), strict=True)
            for p in ((t, was), (t + 0.001, to))
        ),
    )
    state = replace(
        usual,
        battery_v=situations.RESTING_V * plan.installation.battery_scale,
        running=False,
        key=((0, 1), (1, 1), (1.001, 0)),
        levels={**usual.levels, pin: wave},
        seconds=120,
        step_s=0.25,
    )
    solution = simulator.solve(state)
    rail = list(zip(solution.vectors["time"], solution.volts(plan.leg("3V3")), strict=True))
    if (lost_s := next((time_s for time_s, volts in rail if volts < 3.1), None)) is None:
        yield "the hold switch never lets go"
    elif lost_s < 70:
        when = "in" if lost_s > 60 else "before"
        yield f"the hold switch drops the board at {lost_s:.1f} s, {when} a reset"
    elif rail[-1][1] > _DEAD_RAIL_V:
        yield "the hold switch stays half on"
