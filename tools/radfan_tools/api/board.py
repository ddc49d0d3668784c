"""A real board, over any byte stream."""

from collections.abc import Callable, Mapping

from radfan_tools.api.common import Config, Progress, ignore, load_changed, loaded
from radfan_tools.api.files import firmware
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.fault_memory import FaultMemory, read_fault_memory
from radfan_tools.protocol.status import Status
from radfan_tools.protocol.stream import Disconnected, Stream
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import shown_in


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
        progress: Progress = ignore,
    ) -> list[str]:
        """Returns once the board controls with it, with any warnings.

        The fans are off meanwhile. If it fails or is cancelled, the old firmware runs again.
        """
        self._session = None
        with loaded(config, None) as installation:
            files = compiled or firmware()
            kept_as = self._connection.flash(
                installation, files, replace_main, lambda done, total: progress(done / total)
            )
            kept = [f"Your own main.py is now {kept_as} on the board."] * bool(kept_as)
            return [*installation.warnings, *kept, *self._connection.confirm(installation)]

    def update(
        self, compiled: Mapping[str, bytes] | None = None, *, progress: Progress = ignore
    ) -> list[str]:
        """As `install`, with the file that is on the board."""
        return self.install(self.configuration(), compiled, progress=progress)

    def change(self, changes: Mapping[str, object]) -> list[str]:
        """Edit the board's own file, as `edit` does, and restart it. Returns any warnings."""
        changed = load_changed(self.configuration(), changes, None)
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
