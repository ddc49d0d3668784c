"""What every extra does first."""

from radfan.core.faults import Faults
from radfan.core.readings import Readings
from radfan.strategies.base import Strategy


class Extra(Strategy):
    def __init__(self, spec: dict, inner: Strategy, faults: Faults) -> None:
        super().__init__({"full_level": inner.full_level})
        self._inner = inner

    def update(self, readings: Readings) -> None:
        inner = self._inner
        inner.update(readings)
        self.cooling_level = inner.cooling_level
        self.cooling_reason = inner.cooling_reason
        self.ac_level = inner.ac_level
        self.ac_reason = inner.ac_reason
        self.blocked_reason = inner.blocked_reason
        self.adjust(readings)

    def adjust(self, readings: Readings) -> None:
        raise NotImplementedError
