"""What the car is doing, as one table with one timer."""

from micropython import const

from radfan.core.demand import AC, COOLANT, EVERY_KIND, GUESS, OIL

OFF = 0
ON = 1
SPARING = 2  # The key is on, and the battery is flat.
DOUBT = 3  # The key is off, and yet the engine may be running.
KEYLESS = 4  # It is taken to be: the ignition wire may have broken.

# The signs. While the battery's first reading is awaited, there may be none about the engine.
KEY = 1
NO_KEY = 2
SHOWS = 4  # `engine_running` is on, or the battery is charging.
QUIET = 8  # Neither.
STOPPED = 16  # Quiet, at a voltage too low for fans to have pulled it there, and in no overheat.
FLAT = 32  # Quiet, with a flat battery.
RECOVERS = 64  # A start, or a battery that is no longer resting.
URGENT = 128  # The guard can wait no longer.

_AT_ONCE = const(0)

# By state: the kinds of demand that it would cool for.
COOLS = (0, EVERY_KIND, EVERY_KIND & ~(GUESS | AC), COOLANT | OIL, COOLANT | OIL)


class Table:
    def __init__(self, spec: dict) -> None:
        # By state: the signs that must all be there, for how long, and where they lead.
        # fmt: off
        self._exits = (
            # OFF
            ((KEY,            _AT_ONCE,           ON),
             (SHOWS,          _AT_ONCE,           DOUBT)),
            # ON
            ((NO_KEY,         _AT_ONCE,           DOUBT),
             (FLAT,           spec["flat_ms"],    SPARING)),
            # SPARING
            ((NO_KEY,         _AT_ONCE,           DOUBT),
             (RECOVERS,       _AT_ONCE,           ON)),
            # DOUBT
            ((KEY,            _AT_ONCE,           ON),
             (QUIET,          _AT_ONCE,           OFF),
             (SHOWS | URGENT, _AT_ONCE,           KEYLESS),
             (SHOWS,          spec["doubt_ms"],   KEYLESS)),
            # KEYLESS
            ((KEY,            _AT_ONCE,           ON),
             (STOPPED,        _AT_ONCE,           OFF),
             (QUIET,          spec["keyless_ms"], OFF)),
        )
        # fmt: on

    def recall(self, state: int, lasted_ms: int) -> None:
        """It comes before any `update`."""
        self.state = state
        # How long the signs of this state's last exit, the only timed one, have been there.
        self.lasted_ms = min(lasted_ms, self._exits[state][-1][1])

    def update(self, signs: int, elapsed_ms: int) -> int:
        """Returns the state, after as many exits as the signs lead through."""
        for needed, for_ms, after in self._exits[self.state]:
            if signs & needed == needed:
                if for_ms and self.lasted_ms + elapsed_ms < for_ms:
                    self.lasted_ms += elapsed_ms
                    return self.state
                self.state, self.lasted_ms = after, 0
                return self.update(signs, 0)
        if signs & (SHOWS | QUIET):  # Otherwise it has just booted, and its timer stands.
            self.lasted_ms = 0
        return self.state
