"""A car's outputs that are not fans: compressor permit, idle-up, fan wake and power hold."""

from radfan_proof.faults.oracle.board import SLACK_MS
from radfan_proof.faults.oracle.demands import outside_window
from radfan_proof.faults.oracle.order import Order
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import (
    Maybe,
    around,
    exactly,
    held,
    nth_pulse,
    perhaps,
    rises,
    union,
    within,
)

_NEAR_MS = 1000
_MANY_LEADS, _MORE_LEADS_MS = 4, 3000
_LETS_GO_MS = 72_000  # It may wait for its next write to flash.


def _judge_permit(verdict: Verdict, state: State) -> None:
    board, key, pressure = state.board, state.key, state.sensor("ac_pressure_kpa")
    unsafe = outside_window(pressure, state.settings.compressor) | pressure.failed
    unsafe |= state.overheat | state.starter.cranking | state.parked | key.engine.off
    unsafe |= exactly(board.minimal) | perhaps(state.injected | pressure.pending.possibly)
    # A silent engine signal means a stopped engine, until the ECU has had its time to wake.
    unsafe |= perhaps((key.engine.silent & ~key.engine.lost(key.bus_in_use)).possibly)
    safe = Maybe(key.reads_on.surely, key.on.possibly) & ~unsafe & ~board.reset
    permit = safe & board.timer(safe, state.settings.compressor.delay)
    board.judge_output(verdict, "compressor_permit", permit)


def _judge_idle_up(verdict: Verdict, state: State, order: Order) -> None:
    board, key = state.board, state.key
    turning = union(plan.fan.meant_to_run & ~plan.fan.changing for plan in order.plans)
    due = Maybe(turning, around(order.running, _NEAR_MS) | order.wanted().possibly)
    due &= Maybe(key.in_use.surely, key.engine_may_run.possibly)
    board.judge_output(
        verdict, "idle_up", due.open_during(state.overridden) & ~exactly(board.minimal)
    )
    on, lead_ms = board.output_on("idle_up"), state.settings.idle_up.lead
    raised = held(on, lead_ms - SLACK_MS)
    # A demand that keeps dropping does not get a whole lead each time.
    chain = within(rises(on), lead_ms + 2000 + SLACK_MS)
    raised |= nth_pulse(on, _MANY_LEADS, ~chain) & held(chain, lead_ms + _MORE_LEADS_MS - SLACK_MS)
    for plan in order.plans:
        hurried = (plan.urgent | plan.for_a_fault() | plan.named("after-run") | ~key.on).possibly
        calm = ~around(hurried | state.overridden | board.frozen | board.minimal, _NEAR_MS)
        was_raised = within(raised, plan.fan.lag_ms)
        verdict.require("idle_up leads a start", plan.fan.starts & calm, was_raised)


def _awake(state: State, order: Order) -> Maybe:
    """The fans have work, or may have at any moment."""
    board = state.board
    awake = state.key.needs_power | order.after_run.running
    awake &= Maybe(~board.minimal | state.may_guess.surely, -1)
    turning = Maybe(union(plan.fan.meant_to_run for plan in order.plans), order.running)
    awake |= perhaps(order.wanted().possibly | state.overridden) | turning & exactly(~board.frozen)
    return awake.open_during(board.bare)


def _judge_power_hold(verdict: Verdict, state: State, order: Order) -> None:
    board = state.board
    expecting = order.after_run.watching | state.starter.cranking | state.key.engine_shows
    work = _awake(state, order) | expecting & ~perhaps(board.minimal)
    news = union(rises(mask) for mask in board.recording.codes.masks.values())
    lately = within(work.possibly | board.booting | board.paused | news, _LETS_GO_MS)
    board.judge_output(verdict, "power_hold", Maybe(held(work.surely, 100), lately))


def judge_signals(verdict: Verdict, state: State, order: Order) -> None:
    board = state.board
    if board.has_output("compressor_permit"):
        _judge_permit(verdict, state)
    if board.has_output("idle_up"):
        _judge_idle_up(verdict, state, order)
    if board.has_output("fan_wake"):
        board.judge_output(verdict, "fan_wake", _awake(state, order))
    if board.has_output("power_hold"):
        _judge_power_hold(verdict, state, order)
