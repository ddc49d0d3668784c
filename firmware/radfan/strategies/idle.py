"""It asks for nothing: for a fan tester, and for minimal mode."""

from radfan.core.readings import Readings
from radfan.strategies.base import Strategy


class Idle(Strategy):
    def update(self, readings: Readings) -> None:
        pass
