"""Limits after-runs that follow a power-on: a fan that browns the board out must not loop."""

from micropython import const

from radfan.hal import flash
from radfan.storage import record

_FILE = const("radfan.runs")
_KIND = const("radfan-runs 1")


class PowerOnRuns:
    """`take` and `refill` are for a pass; `chore` does their writing between passes."""

    def __init__(self, allowed_runs: int) -> None:
        self._allowed_runs = allowed_runs
        stored = record.unpack(_KIND, flash.read(_FILE))
        self._stored_runs: int = stored["runs"] if stored else 0
        self._wanted_runs = self._stored_runs
        self._answer: bool | None = None

    def take(self) -> bool | None:
        """May a run start? None until it has been counted in flash; keep asking."""
        answer = self._answer
        self._answer = None
        if answer is None:
            if self._stored_runs >= self._allowed_runs:
                return False
            self._wanted_runs = self._stored_runs + 1
        return answer

    def refill(self) -> None:
        self._wanted_runs = 0

    def chore(self, may_write: bool) -> None:
        if self._wanted_runs != self._stored_runs and may_write:
            self._store(self._wanted_runs)

    def _store(self, runs: int) -> None:
        # A run that cannot be counted is refused: nothing else would end the loop.
        self._answer = flash.write(_FILE, record.pack(_KIND, {"runs": runs}))
        self._stored_runs = runs
