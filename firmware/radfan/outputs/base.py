"""What every output offers."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.hal.pins import OutputPin


class Output:
    """A driver for one fan or signal. The constructor leaves its pins in the off state."""

    # True part-way to a level. Control then runs in every pass, and flash writes wait.
    busy = False
    takes_duty = False
    on = False  # Its pins are running the fan, or giving the signal.
    relays: "tuple[OutputPin, ...]" = ()

    def drive(self, level: int, elapsed_ms: int) -> None:
        """Move towards the level. Going down waits for nothing but the chip."""
        raise NotImplementedError

    def release(self) -> None:
        """Go to the safe state now, even if `drive` was interrupted half-way.

        It is called whenever control is given up. The safe state is off unless a driver says so.
        """
        raise NotImplementedError

    def hold_duty(self, duty_permille: int | None) -> None:
        """For the bench: put this duty on the wire of a fan that is off, or with None end that."""

    def hold_frequency(self, frequency_hz: int | None) -> None:
        """Likewise."""
