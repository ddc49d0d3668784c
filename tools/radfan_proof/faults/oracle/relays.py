"""The invariants that spare relays, motors and the alternator."""

from itertools import pairwise, permutations

from radfan_proof.faults.oracle.board import SLACK_MS
from radfan_proof.faults.oracle.expected import Check, Checks, Expected
from radfan_proof.faults.oracle.fans import NO_SIGNAL
from radfan_proof.faults.spans import around, at, held, in_all, latch, rises, union, within

_NEAR_MS = 500  # A start or a stop this near to something that skips the pacing may be its doing.
_MOTORS = ("fan_", "fan2")
_TRANSIT_MS, _JAM_STOPS_MS = 1500, 9000


def only_allowed_patterns(x: Expected) -> Checks:
    """Relays show only their circuit's patterns, with its gaps. A duty is in the fan's profile."""
    dead_ms, step_ms = x.file["timing.dead_time"], x.file["timing.step"]
    for fan in x.fans:
        changes, opened_ms, closed_ms = fan.patterns.changes, [-dead_ms] * 2, 0
        if fan.is_pwm:
            driven = ~within(x.board.undriven, fan.lag_ms) & ~x.board.hung
            yield Check("duty", driven, ~fan.level.equals(NO_SIGNAL))
            continue
        stray = union(at(t) for t, pattern in changes if fan.level_of(pattern) == NO_SIGNAL)
        yield Check("pattern", -1, ~stray)
        for (_, was), (time_ms, now) in pairwise(changes if fan.full > 1 else []):
            for line in (0, 1):
                if was[line] > now[line]:
                    opened_ms[line] = time_ms
                elif dead_ms and was[line] < now[line] and (line or not now[1]):
                    clear = not now[1 - line] and time_ms - opened_ms[1 - line] >= dead_ms
                    yield Check("dead time", at(time_ms), -clear)
            if sum(now) > max(sum(was), 1):
                yield Check("a step apart", at(time_ms), -(time_ms - closed_ms >= step_ms - 30))
            closed_ms = time_ms if sum(now) > sum(was) else closed_ms
        transit, in_control = fan.patterns.equals((1, 1, 0)), ~x.board.hung & ~x.board.undriven
        yield Check("low with mid", transit, ~held(transit & in_control, _TRANSIT_MS))


def relays_do_not_chatter(x: Expected) -> Checks:
    """Fans keep their minimum run and their rest, and a jammed one is left to cool."""
    file, car, near_ms = x.file, x.car, _NEAR_MS + x.file["timing.dead_time"]
    unpaced = around(x.board.forgets.possibly, _NEAR_MS)
    hurried = within(car.may_need | x.after_run.running.possibly, near_ms)
    wires = [wire for name, wire in x.run.wires.items() if not name.startswith(("batt", *_MOTORS))]
    touched = union(at(time_ms) for wire in wires for time_ms, _ in wire.changes)
    left_alone = ~(car.key.possibly | unpaced | within(touched, 1000))
    motors = {name[:4] for name in file.inputs if name.startswith(_MOTORS)}
    for fan in x.fans if not file.is_module else ():
        cut_short = union(cap.when.possibly for cap in x.caps[fan]) | ~car.key.surely
        cut_short = around(cut_short | x.after_run.running.possibly, near_ms) | unpaced
        must_run = within(fan.step_ups, file["timing.minimum_run"] - near_ms)
        yield Check("minimum run", must_run & latch(fan.step_ups, cut_short), ~fan.step_downs)
        must_rest = within(fan.stops, file["timing.rest"] - _NEAR_MS) & latch(fan.stops, unpaced)
        yield Check("rest", must_rest & ~hurried, ~fan.starts, fan.name)
        chatter = in_all(fan.closings, 60, ~left_alone | ~within(fan.closings, 2000), x.run.end_ms)
        yield Check("a parked car", left_alone, ~chatter)
        if fan is x.fan_of(0) and motors == {"fan_"}:
            jam = x.run.troubles["jammed fan 0"] & car.sensor("fan_current_a").known.surely
            jam &= fan.running & ~x.board.unchecked & ~unpaced & ~fan.step_downs
            yield Check("a jam", jam, ~held(jam, _JAM_STOPS_MS + fan.climb_ms(fan.full)))
            found = rises(x.run.shows("P0484"))
            cooling = within(found, file["fan_check.retry_every"] - 1500)
            yield Check("a jam's rest", cooling & latch(found, unpaced | car.may_need), ~fan.starts)


def fans_start_gently(x: Expected) -> Checks:
    """Motors start apart, speed rises no faster than the ramp, and idle-up comes first."""
    board, file = x.board, x.file
    for fan, other in permutations(x.fans if file["timing.stagger"] else [], 2):
        starts = other.starts & ~board.frozen & ~board.paused
        too_soon = within(starts, file["timing.stagger"] - 120) & latch(starts, other.stops)
        yield Check("stagger", too_soon & ~around(board.away, _NEAR_MS), ~fan.starts, fan.name)
    for fan in x.fans:
        for level in (300, 700) if fan.is_pwm else ():
            soon = within(held(fan.pins_off, 300), fan.climb_ms(level) - 220 - 2 * fan.lag_ms)
            yield Check("ramp", soon & ~within(board.frozen, 3000), ~fan.above(level), fan.name)
        if "idle_up" in file.outputs:
            hurried = (~x.car.key | x.car.may_need | board.forgets | board.stalled).possibly
            raised = within(held(x.run.on("idle_up"), file["idle_up.lead"] - SLACK_MS), fan.lag_ms)
            yield Check("idle-up", fan.starts & ~around(hurried, 1000), raised, fan.name)
