"""What every output offers."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.hal.pins import OutputPin


class Output:
    """It is off once built."""

    # True part-way to a level. Control then runs in every pass, and flash writes wait.
    busy = False
    relays: "tuple[OutputPin, ...]" = ()

    def drive(self, level: int, elapsed_ms: int) -> None:
        """Move towards the level. Going down is never delayed."""
        raise NotImplementedError

    def release(self) -> None:
        """Turn off now, even if `drive` was interrupted half-way."""
        raise NotImplementedError
