"""A timer that goes on at the REPL. Its callback is scheduled, not run in the interrupt."""

import sys

from machine import Timer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def start_ticker(period_ms: int, callback: "Callable[[Timer], None]") -> Timer:
    """It stops at a soft reset, and on an RP2040 once nothing refers to it."""
    timer = Timer(-1 if sys.platform == "rp2" else 0)
    timer.init(period=period_ms, mode=Timer.PERIODIC, callback=callback)
    return timer
