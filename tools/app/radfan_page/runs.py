"""Simulating, comparing and replaying."""

import gc
import io
from collections.abc import Callable
from typing import Any, NamedTuple

from radfan_page.outside import Outside
from radfan_tools import api

_PROGRESS_STEP = 0.01


class Run(NamedTuple):
    figures: dict[str, str]
    timeline: list[str]
    basis: str
    notes: list[str]
    chart: dict[str, object]
    trace: str


Outcome = Run | api.Comparison


def run_result(run: api.Run, trace: io.StringIO) -> Run:
    return Run(run.figures, run.timeline, run.basis, run.notes, api.chart(run), trace.getvalue())


class Runs:
    def __init__(self, outside: Outside) -> None:
        self._outside, self._told = outside, 0.0

    def _progress(self, share: float) -> None:
        if abs(share - self._told) >= _PROGRESS_STEP:
            self._told = share
            self._outside.tell("progress", str(share))

    def _run(self, source: api.Source, other: api.Source | None, **given: Any) -> Outcome:
        gc.collect()  # The last run is full of cycles, and WebAssembly's heap never shrinks.
        if other:
            return api.comparison(source, other, progress=self._progress, **given)
        trace = io.StringIO()
        play: Callable[..., api.Run] = api.simulate
        play = api.replay if "log" in given else play
        return run_result(play(source, trace=trace, progress=self._progress, **given), trace)

    def simulate(
        self, source: api.Source, scenario: str, duration: str, other: api.Source | None = None
    ) -> Outcome:
        return self._run(source, other, scenario=scenario, duration=duration.strip() or None)

    def replay(
        self,
        source: api.Source,
        sizes: list[tuple[str, int]],
        columns: dict[str, str],
        units: dict[str, str],
        other: api.Source | None = None,
        content: bytes = b"",
    ) -> Outcome:
        """`content` is one file, or a log and a capture in either order."""
        stream = io.BytesIO(content)
        files = [(name, stream.read(size)) for name, size in sizes]
        captures = [file for file in files if len(files) > 1 and api.is_capture(file[1])]
        if len(files) != len(captures) + 1 or len(captures) > 1:
            raise api.UserError("Choose one log, or one CAN capture, or one of each.")
        name, log = next(file for file in files if file not in captures)
        given = {"name": name, "columns": columns, "column_units": units}
        return self._run(
            source, other, log=log, capture=captures[0][1] if captures else None, **given
        )
