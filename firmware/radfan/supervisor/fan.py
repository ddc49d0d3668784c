"""One separately commanded fan, or a group that is commanded as one."""

from radfan.core import reasons
from radfan.strategies.base import Strategy


class Fan:
    def __init__(self, spec: dict, strategy: Strategy) -> None:
        self.name: str = spec["name"]
        self.strategy = strategy
        self.after_run_level: int = spec["after_run_level"]
        self.other = self  # The fan that covers for this one.
        # From its monitors.
        self.reports_fault = False
        self.stalled = False
        self.paused = False
        # What the priority order asks for, and whether that is too urgent to be paced.
        self.wanted_level = 0
        self.urgent = False
        self.rest_left_ms = 0
        # The decision.
        self.level = 0
        self.reason = reasons.STARTING
        self.unsaved_ms = 0  # Running time that is not yet in the history's totals.
