"""The one board that the page is connected to, real or not."""

import io
import json
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from radfan_page.outside import Outside, plain
from radfan_page.port import Port
from radfan_page.runs import Run, run_result
from radfan_tools import api

_COMPILED = Path(__file__).parent / "compiled"


@cache
def _firmware() -> dict[str, bytes]:
    paths = sorted(_COMPILED.rglob("*.mpy"))
    return {path.relative_to(_COMPILED).as_posix(): path.read_bytes() for path in paths}


class Greeting(NamedTuple):
    running: bool
    release: list[int]  # The bytes that end every override.


class Kept(NamedTuple):
    source: api.Source
    changes: list[api.Difference]


class TestResult(NamedTuple):
    verdict: str
    steps: list[api.Step]


class FanVerdict(NamedTuple):
    headline: str
    remarks: list[str]
    headings: list[str]
    rows: list[tuple[str, ...]]
    chart: dict[str, object] | None
    text: str  # The result, as it is saved.
    log: str  # With its row.


class Drives(NamedTuple):
    trends: list[api.Trend]
    headings: Sequence[str]
    rows: list[tuple[str, ...]]
    recorded: list[int]  # The drives that are more than a summary.
    notes: list[str]
    chart: dict[str, object] | None


class Boards:
    """Calls that wait for a board must come one at a time. The demo's may come between them."""

    _board: api.Board
    _demo: api.DemoBoard
    _test: api.GuidedTest | api.FanTest[api.FanResult] | None = None
    _good: api.FanResult | None = None

    def __init__(self, outside: Outside) -> None:
        self._outside = outside

    def _greeting(self) -> Greeting:
        return Greeting(self._board.is_running(), list(api.Board.RELEASE))

    def open_port(self) -> Greeting:
        reopen = partial(Port, self._outside)
        try:
            self._board = api.Board(reopen(), reopen)
        except OSError:
            raise api.NoBoard(
                "That port will not open. Close any other program or tab that is using the board, "
                "and try again."
            ) from None
        return self._greeting()

    def open_demo(self, source: api.Source) -> Greeting:
        self._demo = api.DemoBoard(source)
        self._board = api.Board(self._demo, lambda: self._demo)
        return self._greeting()

    def dashboard(self) -> api.Dashboard:
        return self._board.dashboard()

    def configuration(self) -> api.Source:
        return self._board.configuration()

    def configure(self, source: api.Source) -> list[str]:
        return self._board.configure(source)

    def faults(self) -> api.FaultMemory:
        return self._board.faults()

    def clear_faults(self) -> None:
        self._board.clear_faults()

    def _tell(self, share: float) -> None:
        self._outside.tell("progress", str(share))

    def _progress(self, share: float) -> None:
        if self._outside.cancelled:
            raise api.Cancelled
        self._tell(share)

    def _keep(self, source: api.Source, changes: list[api.Difference]) -> None:
        self._outside.tell("kept", json.dumps(plain(Kept(source, changes))))

    def install(self, source: api.Source, replace_main: bool) -> list[str]:
        return self._board.install(
            source, _firmware(), replace_main=replace_main, progress=self._progress, keep=self._keep
        )

    def update(self) -> list[str]:
        return self._board.update(_firmware(), progress=self._progress)

    def hold(self, fan: str, speed: str) -> None:
        self._board.hold({fan: speed})

    def keep_alive(self) -> None:
        self._board.keep_alive()

    def release(self) -> None:
        self._board.release()

    def shifted(self) -> api.Source:
        """The board's file, with what the button has set."""
        source, shift = self._board.configuration(), self._board.shift()
        return source._replace(text=api.edit(source, shift.changes)) if shift else source

    def lacks_polarity(self) -> bool:
        return self._board.polarity_test() is not None

    def begin_test(self, polarity: bool) -> None:
        self._test = None  # If it cannot begin, the last one's result must not pass for its own.
        self._test = self._board.polarity_test() if polarity else self._board.guided_test()

    def next_in_test(self, answer: str | None) -> api.Prompt | api.Wait | api.Step | None:
        return self._test.next(answer) if self._test else None

    def test_result(self) -> TestResult | None:
        return TestResult(*self._test.result()) if isinstance(self._test, api.GuidedTest) else None

    def begin_fan_test(self, good: str | None, name: str) -> None:
        self._test, self._good = None, api.fan_result(good, name) if good else None
        self._test = self._board.fan_test(good=self._good)

    def fan_test_result(self, job: str, log: str, tested: str) -> FanVerdict | None:
        if not (isinstance(self._test, api.FanTest) and self._test.result):
            return None
        found = api.fan_verdict(api.with_job(self._test.result, job), self._good)
        words = found.headline, found.remarks, found.headings, found.rows
        log = api.fan_log(log, found.result, tested)
        return FanVerdict(*words, found.chart, found.result.to_json(), log)

    def history(self) -> Drives:
        found = self._board.history(self._tell)
        recorded = [drive.number for drive in found.drives if drive.recorded_s]
        words = found.trends, found.headings, found.rows
        return Drives(*words, recorded, found.notes, api.trends_chart(found))

    def drive(self, number: int) -> Run:
        trace = io.StringIO()
        return run_result(self._board.drive(number, trace=trace, progress=self._tell), trace)

    def demo_fan(self, words: str) -> None:
        self._demo.fit_fan(words)

    def demo_season(self, trouble: str) -> None:
        self._demo.drive_for_a_season(trouble)

    def demo_view(self) -> api.DemoView:
        return self._demo.view()

    def demo_key(self, position: str) -> None:
        self._demo.turn_key(position)

    def demo_set(self, name: str, value: float) -> None:
        self._demo.set(name, value)

    def demo_damage(self, name: str, how: Literal["open", "short"] | None) -> None:
        self._demo.damage(name, how)
