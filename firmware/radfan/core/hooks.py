"""Where a part can join the loop."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from radfan.hal.clock import Clock


class Hooks:
    """A part appends its own methods while it is built. They are called in that order.

    All but the chores run inside a pass, so they must neither block nor allocate. Those that
    take a number are handed the milliseconds since their last call.
    """

    def __init__(self) -> None:
        # Ten times a second.
        self.samples: list[Callable[[int], None]] = []
        # In every pass that does not decide. True asks for a decision: a switch has moved.
        self.polls: list[Callable[[], bool]] = []
        # After every decision, once the fans have been driven.
        self.decisions: list[Callable[[int], None]] = []
        # Between passes. The argument is False in a relay sequence, when nothing may stall.
        self.chores: list[Callable[[bool], None]] = []
        # Offered the rest of a lap of this many milliseconds. True if it has used it up.
        self.spare_time: list[Callable[[Clock, int], bool]] = []
