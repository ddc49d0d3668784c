"""Minimum runs, rests and staggered starts: when they may delay a fan, and when they must."""

from radfan_proof.faults.oracle.board import SLACK_MS
from radfan_proof.faults.oracle.fans import MINIMAL_STEP_MS
from radfan_proof.faults.oracle.order import Order, Plan
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import around, held, latch, later, rises, union, within

_NEAR_MS = 500  # A start or stop this near to something that skips the pacing may be its doing.
_DECISION_MS = 120


def may_hold(state: State, order: Order) -> int:
    """When a minimum run may keep any fan going."""
    fans = [plan.fan for plan in order.plans]
    # A step up that is called off within the dead time shows only as a gap.
    steps = union(fan.step_ups | rises(fan.changing) for fan in fans)
    steps |= state.board.stalled | state.overridden
    return within(steps, state.settings.timing.minimum_run + order.sequence_ms + 2 * SLACK_MS)


def may_rest(state: State, plan: Plan) -> int:
    """When a rest may keep this fan off."""
    fan, board = plan.fan, state.board
    stops = fan.stops | ~fan.running & within(state.overridden, _NEAR_MS) & ~state.overridden
    if fan.dead_ms:  # A start that is called off within the dead time never shows on a pin.
        called_off = ~fan.running & ~plan.wants().surely & within(plan.wants().possibly, 100)
        stops |= called_off & within(fan.stops, fan.dead_ms + 2 * _NEAR_MS)
    resting = latch(stops, fan.starts | board.restarting)
    resting &= within(stops, state.settings.timing.rest + SLACK_MS)
    after_run_alone = plan.named("after-run").surely & ~state.heat_counts.possibly
    return resting & ~plan.urgent.surely & ~after_run_alone & ~board.minimal


def may_stagger(order: Order) -> int:
    """When a motor that started and at once stopped again may still delay the next start."""
    fans = (plan.fan for plan in order.plans)
    return union(within(fan.starts, order.stagger_ms) & ~fan.running for fan in fans)


def judge_pacing(verdict: Verdict, state: State, order: Order) -> None:
    board, timing = state.board, state.settings.timing
    unusual = board.down | board.minimal | state.overridden
    unpaced = unusual | order.after_run.running.possibly
    for plan in order.plans:
        fan = plan.fan
        skips = unpaced | (plan.stopped | ~state.key.on).possibly | plan.motors.resting
        step_ups = fan.step_ups & ~around(unpaced, _NEAR_MS)
        must_hold = latch(step_ups, around(skips, SLACK_MS))
        must_hold &= within(step_ups, timing.minimum_run - SLACK_MS - fan.dead_ms)
        if timing.minimum_run:
            verdict.require("the minimum run is kept", must_hold, ~fan.step_downs, fan.name)

        hurried = unpaced | (plan.urgent | plan.for_a_fault()).possibly
        stops = fan.stops & ~around(unusual, _NEAR_MS)
        must_rest = latch(stops, board.down) & within(stops, timing.rest - SLACK_MS)
        must_rest &= ~within(hurried, SLACK_MS + fan.dead_ms)
        if timing.rest:
            verdict.require("a stopped fan rests", must_rest, ~fan.starts, fan.name)
        _judge_handover(verdict, state, order, plan)
    if order.stagger_ms:
        _judge_stagger(verdict, state, order)


def _judge_handover(verdict: Verdict, state: State, order: Order, plan: Plan) -> None:
    was_running = held(state.key.really_on.surely, 2 * _NEAR_MS) & plan.wants().surely
    takes_over = later(plan.named("after-run").surely, -_NEAR_MS)
    disturbed = state.board.down | plan.stopped.possibly | state.overridden | plan.motors.resting
    handover = within(was_running, SLACK_MS) & takes_over & ~around(disturbed, _NEAR_MS)
    handover &= held(order.after_run.hot.surely, _NEAR_MS) & later(
        order.after_run.hot.surely, -_NEAR_MS
    )
    rule = "running fans do not drop out at key-off"
    verdict.require(rule, handover, ~plan.fan.stops, plan.fan.name)


def _judge_stagger(verdict: Verdict, state: State, order: Order) -> None:
    board, stagger_ms = state.board, order.stagger_ms
    first, second = order.plans
    for fan, other in ((first.fan, second.fan), (second.fan, first.fan)):
        too_soon = within(other.starts, MINIMAL_STEP_MS - _DECISION_MS) & board.minimal
        too_soon |= within(other.starts, stagger_ms - _DECISION_MS) & ~board.minimal
        too_soon &= latch(other.starts, board.restarting | other.stops)
        verdict.require("motors start apart", too_soon, ~fan.starts, fan.name)
    if state.preset == "honda-l4":
        ready = first.wants().surely & ~may_rest(state, first) & ~first.motors.resting
        both_start = second.fan.starts & later(held(ready & ~board.down, SLACK_MS), -SLACK_MS)
        both_start &= ~around(state.overridden, _NEAR_MS)
        verdict.require("the radiator fan starts first", both_start, first.fan.running)
