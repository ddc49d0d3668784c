"""The invariants for the board itself, and for its outputs that are not fans."""

from radfan_proof.faults.maybe import Maybe, perhaps
from radfan_proof.faults.oracle.demands import outside_window
from radfan_proof.faults.oracle.expected import Check, Checks, Expected
from radfan_proof.faults.spans import around, at, held, in_all, latch, later, rises, union, within
from radfan_proof.faults.transcript import CTRL_C

_WATCHDOG_MS, _UPDATE_MS, _NEW_DRIVE_MS, _FORGIVES_MS = 3000, 8000, 10_000, 60_000
_LETS_GO_MS = 72_000  # The power is held for the next write to flash.


def other_outputs_follow(x: Expected) -> Checks:
    """The compressor's permit, idle-up, fan wake, power hold and feedback are on only when due."""
    board, car, pressure = x.board, x.car, x.car.sensor("ac_pressure_kpa")
    unsafe = outside_window(pressure, "compressor") | pressure.failed | car.overheat | car.cranking
    unsafe |= car.engine_stopped | board.minimal | board.dark
    unsafe |= perhaps(car.sparing | board.degraded | ~pressure.known & pressure.present)
    turning = ~around(~x.driven, 400) & ~board.frozen
    if x.fans[0].is_slow:  # A slow PWM pin can hide a short stop.
        turning &= ~around(rises((~car.key | car.cranking_wire).possibly), 400)
    awake = car.key | car.keyless | x.after_run.running.sure_only(~board.injected)
    awake |= Maybe(turning, x.may_run | board.benched)
    safe = car.key & ~unsafe
    safe |= perhaps(within(safe.possibly, 100))  # It looks ten times a second.
    work = awake | x.after_run.watching | perhaps(car.shows | car.cranking_wire | board.away)
    news = union(rises(mask) for mask in x.run.codes.masks.values())
    for name, due in {
        "compressor_permit": board.car_timer(safe, x.file["compressor.delay"]),
        "idle_up": (Maybe(turning, x.may_run) & (car.key | car.keyless)).doubted(board.benched),
        "fan_wake": awake,
        "power_hold": Maybe(work.surely, within(work.possibly | news, _LETS_GO_MS)),
        "feedback": x.module.feedback,
    }.items():
        if name in x.file.outputs:
            on, may = x.run.on(name), due.possibly | board.frozen | board.paused
            must, must_not = held(due.surely & ~board.down, 300), ~within(may, 300)
            yield Check(name, must | must_not, must & on | must_not & ~on)


def restarts_have_a_cause(x: Expected) -> Checks:
    """It restarts only with cause, a hang ends in 3 s, and each drive tries the full firmware."""
    board, run, in_use = x.board, x.run, x.car.in_use
    new_drive = in_use.possibly & within(held(~in_use.surely, _NEW_DRIVE_MS - 1000), 3000)
    new_drive = latch(new_drive, ~new_drive & ~board.benched)  # It waits for the override's end.
    crashing = latch(run.failed("crash"), ~run.failed("crash") & ~board.stalled)
    causes = run.troubles["reset asked for"] | crashing | board.hung | board.paused
    causes |= board.leaving | (board.minimal | board.degraded) & new_drive
    causes = within(around(causes, 30), 600)
    let_go = ~run.on("power_hold") if "power_hold" in x.file.outputs else 0
    if relay_ms := x.file["wiring.hold_relay"]:
        let_go = held(~run.truth["key"].where(bool), relay_ms - 50)
    for boot in run.boots[1:]:
        yield Check("a reset", at(boot.reset_ms - 10), causes | let_go & -boot.powered_on)
    failed, end_ms = run.failed("crash", "hang"), run.end_ms
    lame = board.away | board.degraded | board.minimal | board.benched
    forgiven = later(held(~lame, _FORGIVES_MS), 1000)
    thrice = in_all(failed, 30, 0, end_ms) & ~within(forgiven, 3500)
    hurried = within(later(x.car.may_need, 600) | board.booting << 1 | -x.file.is_module, 6000)
    begins = rises(latch(board.minimal, ~board.minimal & ~board.away))  # It outlasts a pause.
    yield Check("minimal mode", begins, thrice | hurried & latch(failed, 0))
    fatal = rises(board.dark) & within(failed & ~board.undriven << 1, 50) & ~board.unpowered
    afresh = ~within(fatal, 50_000) | board.unpowered | board.leaving | board.paused | board.minimal
    third = fatal & in_all(fatal, 20, afresh, end_ms) << 1
    third = later(third, 1500) & ~within(board.unpowered, 1500)
    yield Check("the third failure", third & held(~board.dark, 700), board.minimal)
    hung = board.hung & ~latch(board.paused, board.dark)  # A service pause has no watchdog.
    yield Check("a hang", hung, ~held(hung, _WATCHDOG_MS + 50))
    lamed = (board.minimal | board.dropped) & ~board.forgets.possibly
    parked = held(~in_use.possibly & lamed, _NEW_DRIVE_MS + 1000)
    next_drive = within(parked, 3200) & held(x.car.ignition.closed, 2500)
    yield Check("the next drive", next_drive, within(board.away, 2600))


def pauses_are_safe(x: Expected) -> Checks:
    """A pause is asked for, leaves each output safe, and ends by itself."""
    board, run, closed = x.board, x.run, x.run.closed("ignition")
    asked = within(latch(board.leaving, ~board.leaving & ~board.hung), 2500)
    asked |= latch(union(at(one.sent_ms) for one in run.requests if one.line == CTRL_C), 0)
    asked |= within(run.failed("crash") & board.minimal, 600)  # It waits for an update.
    yield Check("asked for", rises(board.paused), asked)
    service = latch(run.accepted("service"), run.accepted("update") | later(board.paused, 10))
    serviced = latch(rises(board.paused) & service, ~board.paused)
    updating = board.paused & ~serviced
    yield Check("an abandoned update", updating, ~held(updating, _UPDATE_MS + 50))
    for name in x.file.outputs.keys() - {line for lines in run.fans.values() for line in lines}:
        yield Check("safe", held(board.paused, 20), run.on(name) ^ -(name != "power_hold"), name)
    key_on = later(held(~closed & serviced, 500), 1100) & held(closed, 1000)
    yield Check("key-on ends a service", key_on & ~board.hung, ~serviced)
