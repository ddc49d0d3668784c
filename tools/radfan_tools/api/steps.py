"""A test on a board, a step at a time. It never waits or asks by itself."""

from typing import Generic

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.commissioning import STOPPED_TITLE, overall_verdict, render_report
from radfan_tools.protocol.script import SKIPPED, Event, ResultT, Script, Step
from radfan_tools.schema.units import shown_in


class Steps(Generic[ResultT]):
    def __init__(self, script: Script[ResultT | None], installation: AnyInstallation) -> None:
        self._script, self._installation = script, installation
        self._steps: list[Step] = []
        self._result: ResultT | None = None
        self._finished = False

    def next(self, answer: str | None = None) -> Event | None:
        """Give the answer to a Prompt, and let a Wait's seconds pass. None is the end."""
        try:
            with shown_in(self._installation.units):
                event = self._script.send(answer)
        except StopIteration as end:
            self._result, self._finished = self._result or end.value, True
            return None
        if isinstance(event, Step):
            self._steps.append(event)
        return event


class Test(Steps[ResultT]):
    @property
    def result(self) -> ResultT | None:
        """None until it has run to its end."""
        return self._result


class GuidedTest(Steps[None]):
    def result(self) -> tuple[str, list[Step]]:
        """PASS, FAIL or INCOMPLETE, and the steps so far."""
        steps = self._steps if self._finished else [*self._steps, Step(STOPPED_TITLE, SKIPPED)]
        return overall_verdict(steps), list(steps)

    def report(self, date: str) -> str:
        return render_report(self._installation, self.result()[1], date)
