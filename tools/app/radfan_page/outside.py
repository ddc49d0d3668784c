"""What the worker's JavaScript offers to Python: see src/engine/worker.ts."""

from typing import Any, Protocol


class Outside(Protocol):
    cancelled: bool  # The user has asked to stop what is running.

    def tell(self, event: str, details: str) -> None:
        """`details` is JSON."""

    def openPort(self) -> Any:  # noqa: N802
        """A promise of the port's number, or of 0 if it is not there."""

    def readPort(self, number: int) -> Any:  # noqa: N802
        """A promise of what has come, within a few ms, or of nothing if the port has gone."""

    def writePort(self, number: int, data: Any) -> bool:  # noqa: N802
        """False if the port has gone."""
