"""Takes a run's rows, and keeps what a person is shown of it."""

from collections.abc import Callable, Collection
from typing import TextIO

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.report.figure import COLUMNS
from radfan_tools.report.series import Series
from radfan_tools.sim.summary import Summary
from radfan_tools.sim.timeline import Timeline
from radfan_tools.sim.trace import Row, TraceWriter


class RunData:
    """Its memory does not grow with the length of the run."""

    def __init__(
        self,
        installation: AnyInstallation,
        duration_ms: int,
        unused: Collection[str],
        say: Callable[[str], None],
        trace: TextIO | None,
        estimate: Callable[[Row], Row] | None,
    ) -> None:
        """`say` gets the timeline's lines. With no `estimate`, nothing is kept for a chart."""
        self._timeline = Timeline(installation, say)
        self._writer = TraceWriter(installation, trace) if trace else None
        self._estimate = estimate
        self.summary = Summary(installation, unused)
        shown = [name for name in COLUMNS if name.removeprefix("true_") not in unused]
        self.series = Series(installation, duration_ms, shown)

    def add(self, row: Row) -> None:
        self._timeline.add(row)
        if self._writer:
            self._writer.add(row)
        if self._estimate:
            row = self._estimate(row)
            self.series.add(row)
        self.summary.add(row)

    def finish(self) -> None:
        self._timeline.finish()
