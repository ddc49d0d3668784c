"""Timers as plain integers, advanced by elapsed time. They stop short of overflow."""

NOT_HELD = -1
FOREVER_MS = 500_000_000
MOST_UNCOOLED_MS = 5000  # The guard then starts the fans.


def held(held_ms: int, condition: bool, elapsed_ms: int) -> int:
    """How long a condition has been true, from the call that first saw it; else NOT_HELD."""
    if not condition:
        return NOT_HELD
    if held_ms == NOT_HELD:
        return 0
    return held_ms + elapsed_ms if held_ms < FOREVER_MS else held_ms
