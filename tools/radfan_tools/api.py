"""What radfan offers to programs: text in, typed data out. docs/api.md has examples.

Nothing here opens a file of the user's, prints, or starts a thread. Whatever the user can put
right raises `UserError`, whose message says what to change.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from radfan_tools.config.boards import board_names, find_board, is_board_name, parse_board
from radfan_tools.config.differences import Difference
from radfan_tools.config.differences import differences as _differences
from radfan_tools.config.document import Document
from radfan_tools.config.explain import explain
from radfan_tools.config.load import DEFAULT_BOARD, check_document
from radfan_tools.config.pack import board_content
from radfan_tools.config.reference import Setting, all_settings
from radfan_tools.config.template import render_template
from radfan_tools.diagram.sheet import PinUse, Wiring, wiring_of
from radfan_tools.errors import UserError, suggest
from radfan_tools.logs.read import read_drive
from radfan_tools.presets import all_presets, find_preset
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.fault_memory import FaultMemory, StoredFault, read_fault_memory
from radfan_tools.protocol.status import Status
from radfan_tools.protocol.stream import Disconnected, NoBoard, Stream
from radfan_tools.report.figure import figure
from radfan_tools.report.page import render_page
from radfan_tools.report.record import RunRecord
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.source import Source
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.units import System, shown_in
from radfan_tools.sim.jobs import Job, replay_job, scenario_job
from radfan_tools.sim.scenario import Scenario, check_scenario, load_scenario, shipped_scenarios
from radfan_tools.sim.trace import Row

__all__ = [
    "Board", "Cancelled", "Catalogue", "Check", "Difference", "FaultMemory", "NoBoard", "PinUse",
    "Problem", "Run", "Setting", "Source", "Status", "StoredFault", "Stream", "UserError", "Wiring",
    "build", "catalogue", "chart", "check", "compare", "differences", "edit", "firmware", "init",
    "replay", "report", "settings", "simulate", "wiring",
]  # fmt: skip

Config = str | Source  # A file's text; or that, with the text of the board file that it names.
Progress = Callable[[float], object]  # Told how far a call has got, from 0 to 1.
_NAME = "configuration"


class Cancelled(Exception):  # noqa: N818
    """Raise it from a `progress` function. The call stops, and it comes out of that call."""


@dataclass(frozen=True)
class Catalogue:
    """Each maps a name to its title."""

    presets: dict[str, str]
    boards: dict[str, str]
    sensors: dict[str, str]
    fan_profiles: dict[str, str]
    scenarios: dict[str, str]


@dataclass(frozen=True)
class Check:
    problems: list[Problem]  # One with no key is about the file as a whole.
    explanation: dict[str, list[str]]  # Sentences under headings. Empty unless it is valid.

    @property
    def valid(self) -> bool:
        return all(problem.warning for problem in self.problems)


@dataclass(frozen=True)
class Run:
    timeline: list[str]  # When each fan changed, and why.
    figures: dict[str, str]  # The summary, in words.
    peaks: dict[str, float]  # By trace column, in its unit.
    running_s: dict[str, float]  # By fan.
    starts: dict[str, int]
    notes: list[str]  # Which column was taken for what, what was assumed, and any warnings.
    _job: Job = field(repr=False)
    _record: RunRecord = field(repr=False)


def _ignore(share: float) -> None:
    pass


def _system(units: str) -> System:
    if units.lower() not in tuple(System):
        raise UserError(f'There are no units "{units}". {suggest(units.lower(), System)}')
    return System(units.lower())


def _text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"this takes a file's text, not {type(text).__name__}")
    return text.removeprefix("\ufeff")


def _source(config: Config) -> Source:
    text, board_text = config if isinstance(config, Source) else Source(config)
    return Source(_text(text), board_text and _text(board_text))


def _written(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{key} = {_written(item)}" for key, item in value.items() if item is not None)
        return "{" + ", ".join(pairs) + "}"
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def _load(config: Config, changes: Mapping[str, object], units: str | None) -> AnyInstallation:
    text, board_text = _source(config)
    assignments = [f"{key}={_written(value)}" for key, value in changes.items()]
    system = _system(units) if units else None
    return check_document(
        Document(text, _NAME, "as changed"), assignments, None, board_text, system
    )


@contextmanager
def _loaded(config: Config, units: str | None) -> Iterator[AnyInstallation]:
    installation = _load(config, {}, units)
    with shown_in(installation.units):
        yield installation


def catalogue(units: str = "metric") -> Catalogue:
    with shown_in(_system(units)):
        return Catalogue(
            {name: preset.title for name, preset in all_presets().items()},
            {name: find_board(name).title for name in board_names()},
            {name: sensor.title for name, sensor in THERMISTORS.items()},
            {name: profile.title for name, profile in FAN_PROFILES.items()},
            {name: _scenario(name, None)[0].title for name in shipped_scenarios()},
        )


def settings(preset: str, units: str = "metric") -> list[Setting]:
    """Every key that this preset's file can have."""
    with shown_in(_system(units)):
        return all_settings(find_preset(preset))


def init(
    preset: str, board: str = DEFAULT_BOARD, units: str = "metric", board_text: str | None = None
) -> str:
    """A new file, with its pins assigned. With `board_text`, `board` is that file's name."""
    if board_text is None and not is_board_name(board):
        raise UserError(f'There is no board "{board}". {suggest(board.lower(), board_names())}')
    if board_text is not None and is_board_name(board):
        raise UserError('Give the board file a name of its own, such as board="mine.toml".')
    own = None if board_text is None else parse_board(_text(board_text), board)
    return render_template(find_preset(preset), board, Path(), system=_system(units), board=own)


def check(config: Config, units: str | None = None) -> Check:
    """Whatever is wrong with the file is returned, not raised."""
    source, system, problems = _source(config), _system(units) if units else None, []
    try:
        document = Document(source.text, _NAME)
        problems = document.problems
        installation = check_document(document, (), None, source.board_text, system)
    except UserError as error:
        named = any(not problem.warning for problem in problems)
        return Check(problems if named else [*problems, Problem("", str(error))], {})
    with shown_in(installation.units):
        return Check(problems, explain(installation))


def edit(config: Config, changes: Mapping[str, object]) -> str:
    """The file with these values by key, and its comments kept. None removes a key.

    Raises UserError unless the result is valid.
    """
    return _load(config, changes, None).source.text


def differences(old: Config, new: Config) -> list[Difference]:
    """The settings that differ. Comments, spelling and units do not count."""
    return _differences(_load(old, {}, None), _load(new, {}, None))


def wiring(config: Config, units: str | None = None) -> Wiring:
    with _loaded(config, units) as installation:
        return wiring_of(installation)


def _run(job: Job, notes: list[str], trace: TextIO | None, progress: Progress) -> Run:
    lines: list[str] = []
    record = RunRecord(
        job.installation, job.duration_ms, job.unused, lines.append, trace, job.estimate
    )

    def take(row: Row) -> None:
        progress(row.time_ms / job.duration_ms if job.duration_ms else 1)
        record.add(row)

    job.play(take)
    record.finish()
    summary = record.summary
    return Run(
        [line.rstrip() for line in lines],
        summary.figures(),
        summary.peaks,
        {name: fan.running_ms / 1000 for name, fan in summary.fans.items()},
        {name: fan.starts for name, fan in summary.fans.items()},
        [*job.installation.warnings, *notes, *job.warnings],
        job,
        record,
    )


def replay(
    config: Config,
    log: str,
    *,
    columns: Mapping[str, str] = {},
    column_units: Mapping[str, str] = {},
    trace: TextIO | None = None,
    units: str | None = None,
    progress: Progress = _ignore,
) -> Run:
    """Play a log's text through the firmware. `columns` and `column_units` are by input."""
    named, in_units = ([f"{k}={v}" for k, v in given.items()] for given in (columns, column_units))
    with _loaded(config, units) as installation:
        path = Path("the log")
        drive = read_drive(path, installation, named, in_units, (), _text(log), lambda: progress(0))
        return _run(replay_job(installation, drive, path.name), drive.taken, trace, progress)


def _scenario(scenario: str, duration: str | None) -> tuple[Scenario, list[str]]:
    if "=" in scenario:
        return check_scenario(Document(_text(scenario), "scenario"), duration)
    if not (path := shipped_scenarios().get(scenario.lower())):
        remedy = suggest(scenario.lower(), shipped_scenarios())
        raise UserError(f'There is no scenario "{scenario}". {remedy}')
    return load_scenario(str(path), duration)


def simulate(
    config: Config,
    scenario: str,
    *,
    duration: str | None = None,
    trace: TextIO | None = None,
    units: str | None = None,
    progress: Progress = _ignore,
) -> Run:
    """Run the firmware against a model car. `scenario` is a name, or a scenario file's text."""
    with _loaded(config, units) as installation:
        plan, warnings = _scenario(scenario, duration)
        return _run(scenario_job(installation, plan), warnings, trace, progress)


def compare(
    a: Config,
    b: Config,
    scenario: str,
    *,
    duration: str | None = None,
    units: str | None = None,
    progress: Progress = _ignore,
) -> dict[str, tuple[str, str]]:
    """Figures for two files in one scenario, side by side, in the first one's units."""
    with _loaded(a, units) as first, _loaded(b, first.units) as second:
        plan, _ = _scenario(scenario, duration)
        runs = (
            _run(scenario_job(first, plan), [], None, lambda share: progress(share / 2)),
            _run(scenario_job(second, plan), [], None, lambda share: progress(0.5 + share / 2)),
        )
        left, right = (run._record.summary.for_comparison() for run in runs)
    return {name: (left[name], right[name]) for name in left}


def chart(run: Run) -> dict[str, object]:
    """The report's charts, as the data and layout that plotly.js takes."""
    with shown_in(run._job.installation.units):
        return figure(run._record.series)


def report(run: Run, title: str = "radfan") -> str:
    """One web page, which needs no network."""
    with shown_in(run._job.installation.units):
        return render_page(title, run._job.basis, run._record.summary, run._record.series)


def firmware() -> dict[str, bytes]:
    """This release's compiled modules. It alone runs another program, mpy-cross.

    Where that cannot be done, as in a browser, keep the result and pass it in as `compiled`.
    """
    from radfan_tools.host.bundle import firmware_files

    return dict(firmware_files())


def build(config: Config, compiled: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    """The files that go on a board, by their paths there."""
    with _loaded(config, None) as installation:
        return board_content(installation, compiled or firmware())


class Board:
    """A board on any byte stream. Each method raises NoBoard if it does not answer.

    If the stream does not outlast a restart, give `reopen`. It is called until it gives a new
    one, and may raise OSError meanwhile. Closing a stream is left to its owner.
    """

    def __init__(self, stream: Stream, reopen: Callable[[], Stream] | None = None) -> None:
        unused = [stream]

        def console() -> Console:
            try:
                return Console(unused.pop() if unused else reopen() if reopen else stream)
            except OSError:
                raise Disconnected from None

        self._connection = Connection(console)
        self._session: BenchSession | None = None

    def configuration(self) -> Source:
        return self._connection.console.source()

    def status(self) -> Status:
        return self._connection.status()

    def faults(self) -> FaultMemory:
        return read_fault_memory(self._connection.console)

    def clear_faults(self) -> None:
        self._connection.console.ask("clear")

    def install(
        self,
        config: Config,
        compiled: Mapping[str, bytes] | None = None,
        *,
        replace_main: bool = False,
        progress: Progress = _ignore,
    ) -> list[str]:
        """Returns once the board controls with it, with any warnings.

        The fans are off meanwhile. If it fails or is cancelled, the old firmware runs again.
        """
        self._session = None
        with _loaded(config, None) as installation:
            files = compiled or firmware()
            kept_as = self._connection.flash(
                installation, files, replace_main, lambda done, total: progress(done / total)
            )
            kept = [f"Your own main.py is now {kept_as} on the board."] * bool(kept_as)
            return [*installation.warnings, *kept, *self._connection.confirm(installation)]

    def update(
        self, compiled: Mapping[str, bytes] | None = None, *, progress: Progress = _ignore
    ) -> list[str]:
        """As `install`, with the file that is on the board."""
        return self.install(self.configuration(), compiled, progress=progress)

    def change(self, changes: Mapping[str, object]) -> list[str]:
        """Edit the board's own file, as `edit` does, and restart it. Returns any warnings."""
        changed = _load(self.configuration(), changes, None)
        self._session = None
        self._connection.replace_config(changed)
        return [*changed.warnings, *self._connection.confirm(changed)]

    def hold(self, speeds: Mapping[str, str] = {}, readings: Mapping[str, object] = {}) -> None:
        """Force fans to speeds, and inputs to readings, for 8 s. `keep_alive` renews that."""
        connection = self._connection
        connection.require_control()
        self._session = self._session or BenchSession(connection.console, connection.installation)
        with shown_in(connection.installation.units):
            self._session.hold(speeds, {name: str(value) for name, value in readings.items()})

    def keep_alive(self) -> None:
        """Call it every second or two. Raises UserError if the board has ended the override."""
        if session := self._session:
            session.keep_alive()
            if session.lost:
                self._session = None
                raise session.lost

    def release(self) -> None:
        self._session = None
        self._connection.console.ask("release")

    def reconnect(self, patience_s: float = 20) -> None:
        """Wait for a board that has stopped answering."""
        self._session = None
        self._connection.reconnect(patience_s)
