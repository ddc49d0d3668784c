"""What every output offers."""


class Output:
    """It is off once built."""

    # True part-way to a level. Control then runs in every pass, and flash writes wait.
    busy = False

    def drive(self, level: int, elapsed_ms: int) -> None:
        """Move towards the level. Going down is never delayed."""
        raise NotImplementedError

    def release(self) -> None:
        """Turn off now, even if `drive` was interrupted half-way."""
        raise NotImplementedError
