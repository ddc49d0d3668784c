"""What the worker's JavaScript offers to Python: see src/engine/worker.ts."""

import dataclasses
from typing import Any, Protocol

from radfan_tools import api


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


def plain(value: Any) -> Any:
    """As JSON can carry it."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return api.worded(value, api.Reader.APP) if isinstance(value, api.Message) else value
