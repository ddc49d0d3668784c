"""A real board, over any byte stream."""

from collections.abc import Callable, Mapping
from typing import TextIO

from radfan_tools.api.common import Config, Progress, ignore, load_changed, loaded
from radfan_tools.api.fan_test import FanTest
from radfan_tools.api.files import firmware
from radfan_tools.api.runs import Run, run_of
from radfan_tools.config.differences import Difference
from radfan_tools.config.keeping import worth_keeping
from radfan_tools.fan_test.procedure import Procedure
from radfan_tools.fan_test.result import FanResult, Kind
from radfan_tools.history.overview import History, history_of
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.commissioning import STOPPED_TITLE, Guide, overall_verdict
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.dashboard import Dashboard, dashboard_of
from radfan_tools.protocol.fault_memory import FaultMemory, read_fault_memory
from radfan_tools.protocol.history import open_archive
from radfan_tools.protocol.script import SKIPPED, Prompt, Step, Wait
from radfan_tools.protocol.status import Status
from radfan_tools.protocol.stream import Disconnected, Stream
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import shown_in
from radfan_tools.sim.recorded import recorded_job


class Board:
    """A board on any byte stream. Each method raises NoBoard if it does not answer.

    If the stream does not outlast a restart, give `reopen`. It is called until it gives a new
    one, and may raise OSError meanwhile. Closing a stream is left to its owner.
    """

    # Sent down the stream, this ends every override. It is for a program that is being closed.
    RELEASE = b"\rrelease\r"

    def __init__(self, stream: Stream, reopen: Callable[[], Stream] | None = None) -> None:
        unused = [stream]

        def console() -> Console:
            try:
                return Console(unused.pop() if unused else reopen() if reopen else stream)
            except OSError:
                raise Disconnected from None

        self._connection = Connection(console)
        self._session: BenchSession | None = None

    def is_running(self) -> bool:
        """Does radfan answer? A board that has none takes 4 s to tell."""
        return self._connection.answers()

    def configuration(self) -> Source:
        return self._connection.console.source()

    def status(self) -> Status:
        return self._connection.status()

    def dashboard(self) -> Dashboard:
        """The status as gauges and words, in the units of the board's file."""
        installation = self._connection.installation
        with shown_in(installation.units):
            return dashboard_of(self.status(), installation)

    def faults(self) -> FaultMemory:
        return read_fault_memory(self._connection.console)

    def clear_faults(self) -> None:
        self._connection.console.ask("clear")

    def history(self, progress: Progress = ignore) -> History:
        """The recorded drives, and their trends. Control goes on meanwhile."""
        installation = self._connection.installation
        archive = open_archive(self._connection.console)
        drives = archive.drives(progress)
        with shown_in(installation.units):
            return history_of(drives, installation, archive.is_recording)

    def drive(
        self, number: int | None = None, *, trace: TextIO | None = None, progress: Progress = ignore
    ) -> Run:
        """The last drive, or that one. `trace` gets a file that `replay` takes."""
        installation = self._connection.installation
        recording = open_archive(self._connection.console).recording(number, progress)
        if trace:
            recording.write_csv(trace)
        with shown_in(installation.units):
            return run_of(recorded_job(installation, recording), [], None, ignore)

    def install(
        self,
        config: Config,
        compiled: Mapping[str, bytes] | None = None,
        *,
        replace_main: bool = False,
        progress: Progress = ignore,
        keep: Callable[[Source, list[Difference]], object] = lambda source, changes: None,
    ) -> list[str]:
        """Returns once the board controls with it, with any warnings.

        If the board has other settings, `keep` gets its file first, and what will change.
        The fans are off meanwhile. If it fails or is cancelled, the old firmware runs again.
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
            kept = [f"Your own main.py is now {kept_as} on the board."] * bool(kept_as)
            return [*installation.warnings, *kept, *self._connection.confirm(installation)]

    def update(
        self, compiled: Mapping[str, bytes] | None = None, *, progress: Progress = ignore
    ) -> list[str]:
        """As `install`, with the file that is on the board."""
        return self.install(self._connection.own_installation().source, compiled, progress=progress)

    def change(self, changes: Mapping[str, object]) -> list[str]:
        """Edit the board's own file, as `edit` does, and restart it. Returns any warnings."""
        return self.configure(load_changed(self.configuration(), changes, None).source)

    def configure(self, config: Config) -> list[str]:
        """Give the board this file, keep its firmware, and restart it. Returns any warnings."""
        changed = load_changed(config, {}, None)
        self._session = None
        self._connection.replace_config(changed)
        return [*changed.warnings, *self._connection.confirm(changed)]

    def hold(self, speeds: Mapping[str, str] = {}, readings: Mapping[str, object] = {}) -> None:
        """Force fans to speeds, and inputs to readings, for 8 s. `keep_alive` renews that."""
        with shown_in(self._connection.installation.units):
            self._bench().hold(speeds, {name: str(value) for name, value in readings.items()})

    def _bench(self) -> BenchSession:
        connection = self._connection
        connection.require_control()
        self._session = self._session or BenchSession(connection.console, connection.installation)
        return self._session

    def guided_test(self) -> "GuidedTest":
        """While it runs, call `keep_alive` often. To stop it, call `release`."""
        installation = self._connection.installation
        return GuidedTest(
            Guide(self._connection.console, installation, self._bench()), installation
        )

    def fan_test(self, kind: Kind | None = None, good: FanResult | None = None) -> FanTest:
        """For a fan tester. It is run as the guided test is."""
        session, connection = self._bench(), self._connection
        return FanTest(
            Procedure(connection.console, connection.installation, session, good).run(kind)
        )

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


class GuidedTest:
    def __init__(self, guide: Guide, installation: AnyInstallation) -> None:
        self._script, self._installation = guide.whole(), installation
        self._steps: list[Step] = []
        self._finished = False

    def next(self, answer: str | None = None) -> Prompt | Wait | Step | None:
        """Give the answer to a Prompt, and let a Wait's seconds pass. None is the end."""
        try:
            with shown_in(self._installation.units):
                event = self._script.send(answer)
        except StopIteration:
            self._finished = True
            return None
        if isinstance(event, Step):
            self._steps.append(event)
        return event

    def result(self) -> tuple[str, list[Step]]:
        """PASS, FAIL or INCOMPLETE, and the steps so far."""
        steps = self._steps + [Step(STOPPED_TITLE, SKIPPED)] * (not self._finished)
        return overall_verdict(steps), steps
