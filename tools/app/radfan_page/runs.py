"""Simulating, comparing and replaying."""

import gc
import io
from typing import NamedTuple

from radfan_page.outside import Outside
from radfan_tools import api

_PROGRESS_STEP = 0.01


class Run(NamedTuple):
    figures: dict[str, str]
    timeline: list[str]
    notes: list[str]
    chart: dict[str, object]
    trace: str


def run_result(run: api.Run, trace: io.StringIO) -> Run:
    return Run(run.figures, run.timeline, run.notes, api.chart(run), trace.getvalue())


class Runs:
    def __init__(self, outside: Outside) -> None:
        self._outside, self._told = outside, 0.0

    def _progress(self, share: float) -> None:
        if abs(share - self._told) >= _PROGRESS_STEP:
            self._told = share
            self._outside.tell("progress", str(share))

    def simulate(self, source: api.Source, scenario: str, duration: str) -> Run:
        gc.collect()  # The last run is full of cycles, and WebAssembly's heap never shrinks.
        trace, lasting = io.StringIO(), duration.strip() or None
        run = api.simulate(source, scenario, duration=lasting, trace=trace, progress=self._progress)
        return run_result(run, trace)

    def compare(
        self, source: api.Source, other: api.Source, scenario: str, duration: str
    ) -> dict[str, tuple[str, str]]:
        gc.collect()
        lasting = duration.strip() or None
        return api.compare(source, other, scenario, duration=lasting, progress=self._progress)

    def replay(
        self,
        source: api.Source,
        name: str,
        columns: dict[str, str],
        units: dict[str, str],
        log_bytes: int,
        content: bytes = b"",
    ) -> Run:
        """`content` is the log, and then any capture of the bus."""
        gc.collect()
        trace = io.StringIO()
        run = api.replay(
            source,
            content[:log_bytes],
            name=name,
            capture=content[log_bytes:] or None,
            columns=columns,
            column_units=units,
            trace=trace,
            progress=self._progress,
        )
        return run_result(run, trace)
