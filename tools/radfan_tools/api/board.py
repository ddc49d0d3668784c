"""A real board, over any byte stream."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from radfan_tools.api.building import firmware
from radfan_tools.api.common import Config, Progress, ignore, load_changed, loaded, system_named
from radfan_tools.api.runs import Run, Tell, file_of, run_of
from radfan_tools.api.steps import GuidedTest, Test
from radfan_tools.config.differences import Difference
from radfan_tools.config.keeping import worth_keeping
from radfan_tools.errors import UserError
from radfan_tools.fan_test.procedure import Procedure
from radfan_tools.fan_test.result import FanResult, Kind
from radfan_tools.history.overview import History, history_of
from radfan_tools.logs.read import read_drive
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.shift import Shift, shift_of
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.commissioning import Guide
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.console import Refused
from radfan_tools.protocol.dashboard import Dashboard, dashboard_of
from radfan_tools.protocol.fault_memory import FaultMemory, read_fault_memory
from radfan_tools.protocol.history import open_archive
from radfan_tools.protocol.polarity import polarity_warnings
from radfan_tools.protocol.status import Status, measure_ohms
from radfan_tools.protocol.stream import Clock, Stream
from radfan_tools.protocol.sweep import Window, sweep
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import System
from radfan_tools.sim.recorded import recorded_job
from radfan_tools.words import Message, Remedy


class Board:
    """A board on any byte stream. Each method raises NoBoard if it does not answer.

    If the stream does not outlast a restart, give `reopen`. It is called until it gives a new
    one, and may raise OSError meanwhile. `close` is called as soon as the old one is of no use.
    `units` outranks the choice in the board's file.
    """

    # Sent down the stream, this ends every override. It is for a program that is being closed.
    RELEASE = b"\rrelease\r"

    def __init__(
        self,
        stream: Stream,
        reopen: Callable[[], Stream] | None = None,
        *,
        close: Callable[[], object] = ignore,
        units: str | None = None,
        clock: Clock = time,
    ) -> None:
        unused = [stream]
        self._connection = Connection(
            lambda: unused.pop() if unused else reopen() if reopen else stream, close, clock
        )
        self._units = system_named(units) if units else None
        self._session: BenchSession | None = None
        self.clock = clock

    def is_running(self) -> bool:
        """Does radfan answer? A board that has none takes 4 s to tell."""
        return self._connection.answers()

    def configuration(self) -> Source:
        return self._connection.console.source()

    def installation(self) -> AnyInstallation:
        """The board's file, checked."""
        return load_changed(self._connection.installation, {}, self._units)

    def units(self) -> System:
        """This works even if the board has no valid file."""
        return self._units or self._connection.units()

    @contextmanager
    def _shown(self) -> Iterator[AnyInstallation]:
        with loaded(self._connection.installation, self._units) as installation:
            yield installation

    def runs(self, config: Config) -> bool:
        """Are the board's settings these? Comments and units do not count."""
        return self._connection.runs(load_changed(config, {}, None))

    def status(self) -> Status:
        return self._connection.status()

    def dashboard(self) -> Dashboard:
        """The status as gauges and words."""
        with self._shown() as installation:
            return dashboard_of(self.status(), installation)

    def shift(self) -> Shift | None:
        """What the button has done to the file's settings, if anything."""
        if not (shift_dc := self._connection.console.ask("status").get("shift_dc")):
            return None
        with self._shown() as installation:
            return shift_of(installation, shift_dc)

    def ohms(self, sensor: str) -> float | None:
        """A temperature sensor's resistance now. None if that is out of range."""
        return measure_ohms(self._connection.console, self._connection.installation, sensor)

    def faults(self) -> FaultMemory:
        return read_fault_memory(self._connection.console)

    def clear_faults(self) -> None:
        self._connection.console.ask("clear")

    def traceback(self) -> str:
        """Of the firmware's last error, as the board has it."""
        try:
            return str(self._connection.console.ask("traceback")["text"])
        except Refused:
            words = "This board's firmware keeps none. {}"
            raise UserError(Message(words, Remedy.UPDATE)) from None

    def history(self, progress: Progress = ignore) -> History:
        """The recorded drives, and their trends. Control goes on meanwhile."""
        with self._shown() as installation:
            archive = open_archive(self._connection.console)
            drives = archive.drives(progress)
            found = history_of(drives, installation, archive.is_recording, archive.short_of_room)
            found.notes[:0] = self._shift_notes()
            return found

    def _shift_notes(self) -> list[str]:
        return [shift.words] if (shift := self.shift()) else []

    def drive(
        self,
        number: int | None = None,
        *,
        trace: TextIO | None = None,
        progress: Progress = ignore,
        tell: Tell = ignore,
    ) -> Run:
        """The last drive, or that one. `trace` gets a file that `replay` takes."""
        with self._shown() as installation:
            recording = open_archive(self._connection.console).recording(number, progress)
            if trace:
                recording.write_csv(trace)
            job = recorded_job(installation, recording)
            job.warnings.extend(self._shift_notes())
            return run_of(job, f"Drive {recording.number}", [], None, ignore, tell)

    def install(
        self,
        config: Config,
        compiled: Mapping[str, bytes] | None = None,
        *,
        replace_main: bool = False,
        progress: Progress = ignore,
        keep: Callable[[Source, list[Difference]], object] = ignore,
        written: Callable[[], object] = ignore,
    ) -> list[str]:
        """Returns once the board controls with it, with any warnings.

        If the board has other settings, `keep` gets its file first, and what will change.
        The fans are off meanwhile. If it fails or is cancelled before `written` is called, the
        old firmware runs again.
        """
        self._session = None
        with loaded(config, None) as installation:
            files = compiled or firmware()

            def offer(source: Source) -> None:
                if (changes := worth_keeping(source, installation)) is not None:
                    keep(source, changes)

            kept_as = self._connection.flash(
                installation, files, replace_main, lambda done, total: progress(done / total), offer
            )
            written()
            kept = [f"Your own main.py is now {kept_as} on the board."] if kept_as else []
            return [*installation.warnings, *kept, *self._connection.confirm(installation)]

    def to_update(self) -> AnyInstallation:
        """The file that `update` installs. Unlike `installation`, it needs no running radfan."""
        return self._connection.own_installation()

    def update(
        self, compiled: Mapping[str, bytes] | None = None, *, progress: Progress = ignore
    ) -> list[str]:
        """As `install`, with the file that is on the board."""
        return self.install(self.to_update(), compiled, progress=progress)

    def change(self, changes: Mapping[str, object]) -> list[str]:
        """Edit the board's own file, as `edit` does, and restart it. Returns any warnings."""
        return self.configure(load_changed(self.configuration(), changes, None))

    def configure(self, config: Config, *, written: Callable[[], object] = ignore) -> list[str]:
        """Give the board this file, keep its firmware, and restart it. Returns any warnings."""
        changed = load_changed(config, {}, None)
        self._session = None
        self._connection.replace_config(changed)
        written()
        return [*changed.warnings, *self._connection.confirm(changed)]

    def pause(self) -> bool:
        """Give up control until `resume`. True if the next key-on will end the pause too."""
        return self._connection.pause()

    def resume(self) -> None:
        self._connection.resume()

    def _bench(self) -> BenchSession:
        connection = self._connection
        connection.require_control()
        self._session = self._session or BenchSession(connection.console, connection.installation)
        return self._session

    def hold(self, speeds: Mapping[str, str] = {}, readings: Mapping[str, object] = {}) -> None:
        """Force fans to speeds, and inputs to readings, for 8 s. `keep_alive` renews that."""
        with self._shown():
            self._bench().hold(speeds, {name: str(value) for name, value in readings.items()})

    def play(
        self, log: str | bytes | Path, tell: Tell = ignore, tick: Callable[[], object] = ignore
    ) -> None:
        """A log's readings, in real time, to real fans. `tick` is called often, and may raise."""
        session, file = self._bench(), file_of(log, "the log")
        with self._shown() as installation:
            drive = read_drive(file.path, installation, given=file.content)
        for line in drive.taken:
            tell("column", line)
        for note in drive.notes:
            tell("warning", note)
        if any(moment.event for moment in drive.moments):
            tell("warning", "Events are not played on a real board.")
        session.play(drive, tick)

    def guided_test(self) -> GuidedTest:
        """While it runs, call `keep_alive` often. To stop it, call `release`."""
        installation = self.installation()
        guide = Guide(self._connection.console, installation, self._bench())
        return GuidedTest(guide.whole(), installation)

    def polarity_test(self) -> GuidedTest | None:
        """The fans' part of the guided test, if a PWM fan's signal is not yet confirmed."""
        installation, console = self.installation(), self._connection.console
        if not any(polarity_warnings(installation, console.hello)):
            return None
        return GuidedTest(Guide(console, installation, self._bench()).outputs(), installation)

    def fan_test(self, kind: Kind | None = None, good: FanResult | None = None) -> Test[FanResult]:
        """For a fan tester. It is run as the guided test is."""
        session, installation = self._bench(), self.installation()
        procedure = Procedure(self._connection.console, installation, session, good)
        return Test(procedure.run(kind), installation)

    def sweep(self, fan: str) -> Test[Window]:
        """Finds a PWM fan's duties from the user's answers. It is run as the guided test is."""
        installation = self.installation()
        return Test(sweep(installation, self._bench(), fan.lower()), installation)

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
