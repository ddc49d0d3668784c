"""Holds each fan between its floor and its ceiling."""

from radfan_proof.faults.oracle.board import REACTION_MS, SLACK_MS
from radfan_proof.faults.oracle.fans import MINIMAL_STEP_MS
from radfan_proof.faults.oracle.order import Order, Plan
from radfan_proof.faults.oracle.pacing import may_hold, may_rest, may_stagger
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import held, latch, within

_PASS_MS = 20


def judge_levels(verdict: Verdict, state: State, order: Order) -> None:
    decided = -1
    for plan in order.plans:
        had_to_run = _judge_floor(verdict, state, order, plan)
        had_to_stop = _judge_ceiling(verdict, state, order, plan)
        _name_the_stops(verdict, state, plan, had_to_stop)
        decided &= had_to_run | had_to_stop
        plan.motors.judge(verdict, plan.wants().surely & ~state.board.down & ~state.board.minimal)
        for name in dict.fromkeys(demand.name for demand in plan.demands):
            verdict.notes[f"{plan.fan.name}: {name}"] = plan.named(name)
    verdict.note_decided(decided)


def _judge_floor(verdict: Verdict, state: State, order: Order, plan: Plan) -> int:
    """Returns when the fan had to run."""
    fan, board, timing = plan.fan, state.board, state.settings.timing
    free = ~(board.down | may_rest(state, plan) | may_stagger(order) | plan.motors.resting)
    start_ms = REACTION_MS + SLACK_MS + fan.dead_ms + order.stagger_ms + fan.lag_ms
    start_ms += state.settings.idle_up.lead if board.has_output("idle_up") else 0
    minimal_ms = MINIMAL_STEP_MS * sum(len(other.fan.lines) for other in order.plans) + SLACK_MS
    had_to = 0
    for level in sorted({d.level for d in plan.demands if d.level and d.when.surely & free}):
        climb_ms = 1000 * level // timing.ramp if fan.is_pwm else (level - 1) * fan.step_ms
        wanted = plan.wants(level).surely & free
        due = held(wanted, start_ms + climb_ms) & ~board.minimal
        due |= held(wanted, minimal_ms) & board.minimal
        had_to |= due
        reached, detail = fan.at_least(level), f"{fan.name}, {level}"
        for demand in plan.demands:
            if demand.level == level:
                verdict.require(
                    f"runs for {demand.name}", due & demand.when.surely, reached, detail
                )
        verdict.require("runs at the level asked for", due, reached, detail)
    return had_to


def _judge_ceiling(verdict: Verdict, state: State, order: Order, plan: Plan) -> int:
    """Returns when the fan had to be off."""
    fan, board = plan.fan, state.board
    key_off = (~state.heat_counts).surely & ~state.overridden
    at_once = plan.stopped.surely | key_off | board.paused | board.minimal
    hold_ends = at_once | board.restarting | ~may_hold(state, order)
    if fan.is_pwm:  # A speed falls at once. Only a stop waits for the minimum run.
        hold_ends |= plan.wants().surely
    live, below, had_to = ~within(board.frozen, 2 * _PASS_MS), 0, 0
    for level in sorted(
        {d.level for d in plan.demands if d.level and d.when.possibly} | {fan.full}
    ):
        wanted = plan.wants(level).possibly & ~board.paused
        wanted = within(wanted, REACTION_MS) & ~plan.stopped.surely
        begun = within(wanted, order.sequence_ms) & ~hold_ends
        forbidden = live & ~within(latch(wanted | begun, hold_ends & ~wanted), _PASS_MS)
        forbidden = fan.once_on_the_pin(forbidden) if fan.lag_ms else forbidden
        rule = "runs no higher or longer than asked" if below else "off unless asked"
        verdict.require(
            rule, forbidden, ~fan.above(below) | fan.changing, f"{fan.name}, over {below}"
        )
        had_to |= 0 if below else forbidden
        below = level
    return had_to


def _name_the_stops(verdict: Verdict, state: State, plan: Plan, had_to_stop: int) -> None:
    """These are parts of "off unless asked". Apart, they show that the runs reach each one."""
    starter = state.starter
    for rule, when in (
        ("off while cranking", starter.cranking),
        ("off for the delay after cranking", starter.holds_off & ~starter.cranking),
        ("off while the bonnet is open", state.bonnet_blocks),
        ("off while waiting for the engine", state.waiting),
        ("off at road speed", plan.road_cut),
        ("off once the battery is flat", state.flat & state.coolant.failed),
        ("off in a car that seems parked", state.parked),
    ):
        verdict.require(rule, when.surely & had_to_stop, plan.fan.pins_off, plan.fan.name)
