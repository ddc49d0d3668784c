"""The invariants for the drive recorder."""

from radfan_proof.faults.oracle.expected import Check, Checks, Expected
from radfan_proof.faults.spans import at, held, latch, later, length_ms, rises, span, union, within

_MINUTE_MS, _KEY_OFF_MS = 60_000, 5000


def drives_are_saved(x: Expected) -> Checks:
    """It saves each minute and at key-off, but never in cranking or a relay sequence."""
    board, car, writes = x.board, x.car, union(map(at, x.run.drive_writes_ms))
    yield Check("cranking", held(car.cranking.surely & ~board.frozen, 100), ~writes)
    passing = x.fans[0].patterns.equals((1, 1, 0))
    yield Check("a relay sequence", held(passing, 50) & later(passing, -50), ~writes)
    unable = board.forgets | board.minimal | board.degraded | x.run.troubles["flash"]
    able = ~(unable | car.cranking | car.flat & car.key).possibly
    due = later(held(car.key.surely & able, 3000), _KEY_OFF_MS) & held(able, _KEY_OFF_MS)
    due &= ~union(within(fan.starts, fan.climb_ms(fan.full) + 500) for fan in x.fans)
    yield Check("key-off", due & held(~car.key.possibly, 4800), within(writes, _KEY_OFF_MS + 2500))
    yield Check("each minute", held(car.key.surely & able, _MINUTE_MS), within(writes, _MINUTE_MS))


def _seconds(least: int, most: int) -> tuple[float, float]:
    """A summary looks once a second."""
    least_s, most_s = length_ms(least) / 1000 - 2, length_ms(most) / 1000 + 2
    return least_s - rises(least).bit_count(), most_s + rises(most).bit_count()


def history_tells_the_truth(x: Expected) -> Checks:
    """The drives' summaries and recordings show what the key, the fans and the coolant did."""
    run, board, coolant, drives = x.run, x.board, x.car.coolant, x.run.drives
    if run.troubles["flash"] | board.degraded | board.paused | board.benched or run.boots[1:]:
        return
    whole, end = span(0, run.end_ms), at(run.end_ms - 10)
    busy = within((x.car.key | x.car.cranking_wire | x.running).possibly, 1000)
    unsaved = latch(busy, union(map(at, run.drive_writes_ms)) & ~busy) & end
    saved = span(0, run.end_ms - (_MINUTE_MS + 30_000 if unsaved else 0))
    key, may_key, ran = x.car.key.surely & saved, x.car.key.possibly & whole, x.running & whole
    starts = (rises(held(ran, 1500)) & later(held(~ran, 1500), 1510) & key).bit_count()
    driven = x.driven & whole
    # A start that the starter calls off in a dead time, or in a PWM period, reaches no pin.
    is_slow = x.file["timing.dead_time"] or x.fans[0].is_slow
    unseen = 1 + (rises(x.car.cranking_wire.possibly & whole).bit_count() if is_slow else 0)
    read_c = [c for c, m in coolant.values.items() if held(m & coolant.known.surely & key, 3500)]
    peak_c = max((d.peak_coolant_c for d in drives if d.peak_coolant_c is not None), default=-99)
    shown = {code for codes in run.codes.masks for code in codes}
    listed = {code for drive in drives for code in drive.faults}
    missing = {code for code in shown - listed if held(run.shows(code) & key, 1000)}
    figures = {
        "key on": (sum(d.key_on_s for d in drives), *_seconds(key, may_key)),
        "fans on": (sum(d.fans_on_s for d in drives), *_seconds(key & driven, may_key & ran)),
        "starts": (sum(d.fan_starts for d in drives), starts, rises(driven).bit_count() + unseen),
        "peak": (peak_c, max([-97, *read_c]) - 2, max([40, *coolant.values]) + 2),
        "faults": (len(missing), 0, 0 if len(shown) < 4 else len(shown)),
    }
    if run.recorded_fan_ms is not None and not unsaved:
        first = x.fans[0].running & whole
        slack_ms = (600 + x.fans[0].lag_ms) * (unseen + rises(first).bit_count())
        figures["the recording"] = run.recorded_fan_ms - length_ms(first), -slack_ms, slack_ms
    for case, (said, least, most) in figures.items():
        yield Check(case, end, -(least <= said <= most), f"{said}, not {least:g} to {most:g}")
