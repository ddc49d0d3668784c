"""The five-relay circuit's rules, stated apart from the firmware and judged from pins alone."""

from collections.abc import Sequence

ALLOWED = {(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1)}  # low, mid, high
DEAD_MS = 250
TRANSIT_MS = 1500


def five_relay_breach(
    pin_log: Sequence[tuple[int, Sequence[int]]], end_ms: int, transit_ms: int = TRANSIT_MS
) -> str | None:
    """`pin_log` holds the time and the outputs after every pin write."""
    was: Sequence[int] = (0, 0, 0)
    since_ms = 0
    low_opened_ms = mid_opened_ms = -DEAD_MS
    for time_ms, outputs in [*pin_log, (end_ms, pin_log[-1][1])]:
        now = tuple(outputs[:3])
        if was == (1, 1, 0) and time_ms - since_ms > transit_ms:
            return f"low and mid held for {time_ms - since_ms} ms at {time_ms} ms"
        if now == was:
            continue
        low_opened_ms = time_ms if was[0] > now[0] else low_opened_ms
        mid_opened_ms = time_ms if was[1] > now[1] else mid_opened_ms
        if now not in ALLOWED:
            return f"pattern {now} at {time_ms} ms"
        if now[1] > was[1] and (now != (0, 1, 0) or time_ms - low_opened_ms < DEAD_MS):
            return f"mid closed too soon at {time_ms} ms"
        if now == (1, 0, 0) and time_ms - mid_opened_ms < DEAD_MS:
            return f"low closed too soon at {time_ms} ms"
        was, since_ms = now, time_ms
    return None
