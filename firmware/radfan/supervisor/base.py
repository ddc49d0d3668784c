"""What a car's supervisor and a fan module's have in common."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.supervisor.after_run import AfterRun


class Supervisor:
    """Each is built from its spec, the fans, readings, car state, faults, memory and hooks."""

    after_run: "AfterRun | None" = None

    def recall(self, downtime_ms: int, power_on: bool) -> None:
        """Take up the state in backup memory, which is this old. It comes before any `update`."""
        raise NotImplementedError

    def update(self, outputs_busy: bool, elapsed_ms: int) -> None:
        """Judge the car, then set each fan's level and reason."""
        raise NotImplementedError

    def remember(self) -> None:
        """Put what must outlast a reset into backup memory."""
        raise NotImplementedError
