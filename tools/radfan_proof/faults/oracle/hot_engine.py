"""The strict rule, from the true coolant temperature: a hot engine is never left without fans."""

from radfan_proof.faults.oracle.board import SLACK_MS, Board
from radfan_proof.faults.oracle.fans import MINIMAL_STEP_MS
from radfan_proof.faults.oracle.order import Order
from radfan_proof.faults.oracle.pacing import may_rest
from radfan_proof.faults.oracle.starter import REAL_START_MS
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import (
    TICK_MS,
    exactly,
    first_ms,
    held,
    in_all,
    span,
    stretches,
    union,
    within,
)

UNCOOLED_LIMIT_MS = 10_000
RULE = "a hot engine is never uncooled for over 10 s in all"
_COOLING_COUNTS_AFTER_MS = 2000
_HOT_C = 110  # Above every on point that the runs draw, and the road-speed cut's.
_UPDATE_MS = 9000
_FIRST_PULSES_MS = 7000  # To boot, and then the 6 s that pulses get.


def judge_uncooled(verdict: Verdict, hot: int, excused: int, running: int) -> None:
    """Excused time is not counted, but only cooling or a cool engine clears the sum."""
    uncooled, cooled = hot & ~excused & ~running, held(running, _COOLING_COUNTS_AFTER_MS)
    for start_ms, stop_ms in stretches(hot & ~cooled, verdict.end_ms):
        if counted := uncooled & span(start_ms, stop_ms):
            total_ms = counted.bit_count() * TICK_MS
            verdict.worst_uncooled_ms = max(verdict.worst_uncooled_ms, total_ms)
            over = total_ms > UNCOOLED_LIMIT_MS
            time_ms = first_ms(in_all(counted, UNCOOLED_LIMIT_MS, stop_ms)) if over else start_ms
            verdict.require_at(RULE, time_ms, not over, f"{total_ms} ms")


def asked_to_pause(board: Board) -> int:
    """For an update or a service. Ctrl-C is no excuse."""
    return board.leaving | board.paused & (board.serviced | within(board.leaving, _UPDATE_MS))


def _starter(state: State) -> int:
    """A wire that stays on cannot be told from the starter, until its limit. Pulses can."""
    recording, starter = state.board.recording, state.starter
    pulses = stretches(starter.wire.closed, recording.end_ms)
    long = union(
        span(start, end) for start, end in pulses if end - start > REAL_START_MS - SLACK_MS
    )
    cranking = recording.truth["cranking"].where(bool) | long
    believed = within(cranking, state.settings.cranking.delay + 100)
    # A board that has just been switched on must take the first pulses for a driver's.
    believed |= within(state.board.unpowered, _FIRST_PULSES_MS)
    return believed & starter.holds_off.possibly


def _excuses(state: State, order: Order) -> dict[str, int]:
    """Each is a stated limit in docs/safety.md."""
    board, key, coolant, settings = state.board, state.key, state.coolant, state.settings
    troubles = board.recording.troubles
    overheat_c = settings.overheat.starts_at / 10 + coolant.tolerance
    overheating = board.recording.truth["coolant_c"].where(lambda c: c > overheat_c)
    overheating &= ~coolant.wire_shows(lambda c: 100 < c <= overheat_c)  # An ESP32 can read low.

    switched = state.switch("coolant_switch").closed
    unreadable = board.minimal | troubles["adc error coolant_c"]
    sensed = coolant.wire_shows(lambda c: c >= _HOT_C) & ~unreadable
    # With ignition reading off, the ECU's sensor is not looked at, and its bus may sleep.
    measured = switched & ~board.minimal | (0 if coolant.shared else sensed)
    looks_cold = coolant.wire_shows(lambda c: c <= 0) | (
        coolant.unplugged if coolant.saturates else 0
    )
    looks_cold &= coolant.known.possibly & ~coolant.failed.surely

    key_on = (key.ignition.closed if key.ignition.exists else -1) | key.on.surely
    charging_v = settings.broken_ignition.charging_above / 1000 + key.battery.tolerance
    charging = key.battery.wire_shows(lambda v: v > charging_v) & ~key.battery.failed.possibly
    shows = key.engine.closed | charging & measured
    shows |= key.fell_silent.surely & (switched | sensed) & ~board.minimal
    overheat_is_read = overheating & sensed & (0 if coolant.sleeps else -1)

    waits = state.waiting.possibly | state.overridden | state.starter.holds_off.possibly
    waits |= union(may_rest(state, plan) | plan.motors.resting for plan in order.plans)
    return {
        "the starter": _starter(state),
        "no reading shows the heat": looks_cold if coolant.exists else ~switched,
        "nothing shows that the engine runs": ~key_on & (~shows | state.bonnet_blocks.possibly),
        "the wait before ignition is doubted": ~key_on
        & ~key.engine_may_run.surely
        & ~overheat_is_read,
        "bare wires": board.bare & (~key_on | within(state.starter.wire.closed, MINIMAL_STEP_MS)),
        "a flat battery": state.flat.possibly & ~(switched | sensed),
        "a pause": asked_to_pause(board),
        "a wait that only an overheat cuts short": waits & (~overheating if coolant.exists else -1),
    }


def judge_hot_engine(verdict: Verdict, state: State, order: Order) -> None:
    truth = state.board.recording.truth
    hot = truth["coolant_c"].where(lambda c: c >= _HOT_C) & truth["engine"].where(bool)
    excuses = _excuses(state, order)
    verdict.notes |= {f"excused: {name}": exactly(mask & hot) for name, mask in excuses.items()}
    judge_uncooled(verdict, hot, union(excuses.values()), order.running & ~state.board.restarting)
