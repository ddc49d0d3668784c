"""For a fan that only the bench runs."""

from radfan.core.readings import Readings
from radfan.strategies.base import Strategy


class Idle(Strategy):
    def update(self, readings: Readings) -> None:
        pass
