"""The invariants that say when fans run."""

from radfan_proof.faults.oracle.board import SLACK_MS
from radfan_proof.faults.oracle.car import COOLED_MS
from radfan_proof.faults.oracle.expected import Check, Checks, Expected
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.module import STOPS
from radfan_proof.faults.spans import falls, held, in_all, latch, rises, union, within

UNCOOLED_LIMIT_MS = 10_000
_FAILS_IN_MS, _REACTION_MS, _DECISION_MS = 2000, 150, 100
_HOT_COMMAND_PCT = 50  # To a module, the engine is hot when the ECU asks for more.
_URGENT = ("overheat", "failed coolant sensor", "minimal mode")


def uncooled(x: Expected) -> tuple[int, int]:
    """When an engine in need had no fans and no excuse; and when that count starts again."""
    board, car, file, truth, coolant = x.board, x.car, x.file, x.run.truth, x.car.coolant
    key_on, hot_c = board.key_wire, file["overheat.starts_at"] + coolant.tolerance
    hot = truth["coolant_c"].where(lambda c: c > hot_c) & truth["engine"].where(bool)
    read = coolant.shows(lambda c: c > hot_c) & ~x.run.troubles["adc error coolant_c"]
    read = latch(read & ~coolant.unread, ~read | coolant.unread & ~key_on & ~car.shows.surely)
    read |= 0 if coolant.exists else car.switch("coolant_switch").closed
    if file.is_module:
        hot = truth["command_pct"].where(lambda pct: pct > _HOT_COMMAND_PCT)
        read = ~board.benched
    failed = held(coolant.broken_wire & (key_on if coolant.sleeps else -1), _FAILS_IN_MS)
    failed |= coolant.failed.surely | board.minimal
    failed |= board.gave_up & coolant.shows(lambda c: c > hot_c)  # It has failed, or it reads hot.
    need, measured = hot | failed, hot & read & ~board.blinded & ~coolant.broken.possibly

    charging_v = file["broken_ignition.charging_above"] + car.battery.tolerance
    charging = car.battery.shows(lambda v: v > charging_v) & ~car.battery.failed.possibly
    runs = car.engine_wire.closed & ~car.engine_wire.hushed.possibly
    bonnet = (car.switch("bonnet_open").on | car.switch("bonnet_open").silent).possibly
    asked = latch(board.leaving | x.run.troubles["reset asked for"] | board.unpowered, ~board.away)
    # These are the six excuses of docs/safety.md, in its order.
    starter = truth["cranking"].where(bool) | (car.cranking_wire & car.flat).possibly
    starter = starter if coolant.exists else within(starter, file["cranking.delay"] + SLACK_MS)
    excused = hot & ~read & ~failed
    excused |= ~key_on & (~(runs | charging & measured) | bonnet & ~runs)
    excused |= car.sparing.possibly & ~measured
    pause = asked & (board.paused | board.leaving | board.dark | within(board.dark, 900))
    excused |= x.module.stopped.possibly
    afresh = held(x.running, COOLED_MS - _DECISION_MS) | held(~need | excused, COOLED_MS)
    afresh |= board.unpowered | board.leaving
    # A module takes its wait for a broken sensor as part of the 2 s that Ctrl-C must wait.
    afresh |= board.paused & union(car.sensor(name).broken_wire for name in STOPS)
    return need & ~(starter | excused | pause) & ~x.running, afresh


def never_uncooled(x: Expected) -> Checks:
    """An overheat, or a failed coolant reading, is never without fans for over 10 s in all."""
    counted, afresh = uncooled(x)
    yield Check("in need", counted, ~in_all(counted, UNCOOLED_LIMIT_MS + 10, afresh, x.run.end_ms))


def _levels(x: Expected, fan: Fan) -> list[int]:
    every = (*x.demands[fan], *x.caps[fan])
    return sorted({one.level for one in every if one.level > 0 and one.when.possibly} | {fan.full})


def steady_demand_is_met(x: Expected) -> Checks:
    """A demand that has been steady for long enough gets its level."""
    file, board = x.file, x.board
    wait_ms = 2 * SLACK_MS + file["timing.dead_time"] + file["timing.stagger"] * len(x.fans)
    wait_ms += file["idle_up.lead"] if "idle_up" in file.outputs else 0
    for fan in x.fans:
        stops = fan.stops | ~fan.running & within(board.benched, 2 * SLACK_MS)
        if file["timing.dead_time"] or fan.is_pwm:  # A start that is called off may never show.
            wanted = x.wants(fan).possibly
            barred = x.car.starter.possibly, ~x.car.key.surely, ~x.after_run.running.possibly
            stops |= (falls(wanted) | union(map(rises, barred)) & wanted) & ~fan.running
        resting = latch(stops, fan.starts | board.dark) & within(stops, file["timing.rest"] + 300)
        resting &= ~(x.named(fan, *_URGENT) | x.named(fan, "after-run") & ~x.car.heat_counts).surely
        for level in _levels(x, fan):
            steady = x.wants(fan, level).surely & ~board.down & ~resting
            due = held(steady, wait_ms + fan.climb_ms(level))
            reached = within(fan.at_least(level), file["timing.dead_time"])  # It may be cut short.
            for one in (d for d in x.demands[fan] if d.level >= level and d.when.surely):
                yield Check(one.name, due & one.when.surely, reached, f"{fan.name} at {level}")


def nothing_runs_unasked(x: Expected) -> Checks:
    """No fan runs higher or longer than is asked: not in cranking, nor on a parked car."""
    board = x.board
    steps = union(one.step_ups | one.closings | rises(one.pins_off & one.running) for one in x.fans)
    steps |= board.benched | board.undriven & x.running
    minimum_run = within(steps, x.file["timing.minimum_run"] + x.sequence_ms + 3 * SLACK_MS)
    minimum_run &= (x.car.heat_counts.possibly | board.benched) & ~board.paused & ~board.dark
    for fan in x.fans:
        below, barred = 0, union(cap.when.surely for cap in x.caps[fan] if not cap.level)
        # A speed falls at once. Only its stop waits.
        may_hold = minimum_run & ~barred & ~(x.wants(fan).surely if fan.is_pwm else 0)
        judged = ~board.frozen & ~within(board.stalled, _DECISION_MS)
        judged &= ~(board.paused if fan.wire.get("normally_closed") else 0)
        for level in _levels(x, fan):
            wanted = within(x.wants(fan, level).possibly & ~board.paused, _REACTION_MS) & ~barred
            allowed = latch(wanted | within(wanted, x.sequence_ms) & may_hold, ~wanted & ~may_hold)
            forbidden, holds = held(~allowed & judged, 40 + fan.lag_ms), ~fan.above(below)
            for cap in (cap for cap in x.caps[fan] if cap.level < level and cap.when.surely):
                yield Check(cap.name, forbidden & cap.when.surely, holds, fan.name)
            yield Check("too fast" if below else "no demand", forbidden, holds, fan.name)
            below = level


def power_cuts_cannot_loop(x: Expected) -> Checks:
    """Until the key is next on, power-ons start only so many after-runs."""
    starts = rises(latch(x.after_run.ran & ~x.after_run.key_seen.possibly, x.board.unpowered))
    refilled = x.car.key.possibly | x.run.troubles["flash"]
    ration_ms = 10 * (x.file["after_run.power_on_runs"] + 1)
    yield Check("a run", starts & ~refilled, ~in_all(starts, ration_ms, refilled, x.run.end_ms))
