"""Whole jobs on one board, which is followed through its restarts."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress

from radfan_tools.config.load import BOARDS_FILE, load_source, units_of
from radfan_tools.config.pack import identity, slot_content
from radfan_tools.errors import UserError
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol import install
from radfan_tools.protocol.board_files import RESTART, BoardFiles, paused
from radfan_tools.protocol.console import ANSWER_S, Console, NotRunning, Refused
from radfan_tools.protocol.raw_repl import RawRepl
from radfan_tools.protocol.status import Status, read_status
from radfan_tools.protocol.stream import Clock, Disconnected, NoBoard, Stream
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import System
from radfan_tools.words import Message, Remedy

_RESTART_S = 20
_STOPS_S = 0.3  # Until it has restarted, the REPL has the port.
_TRIAL_ENDS_S = 6


def _require_updatable(on_board: AnyInstallation) -> None:
    if on_board.refusal:
        words = (
            "{}\nNothing was changed, and the board keeps the firmware that it has. {}, and change "
            "that. {}"
        )
        raise UserError(Message(words, on_board.refusal, Remedy.PULL, Remedy.INSTALL))


class Connection:
    """Nothing is sent until it is needed. Every method raises UserError if the board fails."""

    def __init__(
        self, reopen: Callable[[], Stream], close: Callable[[], object], clock: Clock
    ) -> None:
        """`reopen` gives a stream, now and after each restart. `close` lets go of the last one."""
        self._open, self._close, self._clock = reopen, close, clock
        self._console = self._reopen()
        self._installation: AnyInstallation | None = None
        self._restarted = False
        self._warnings: list[str] = []

    def _reopen(self) -> Console:
        try:
            return Console(self._open(), self._clock)
        except OSError:
            raise Disconnected from None

    @property
    def console(self) -> Console:
        """Greeted. After this has restarted the board, it waits for the board to be back."""
        if self._restarted:
            self._follow_restart()
        self._console.greet()
        return self._console

    @property
    def installation(self) -> AnyInstallation:
        """What the board is running."""
        self._installation = self._installation or self.console.installation()
        return self._installation

    def answers(self) -> bool:
        """Is radfan running on it?"""
        if self._restarted:
            with suppress(NotRunning):
                self._follow_restart()
        return self._console.answers()

    def units(self) -> System:
        """The choice in the board's file. This works even if the board has no valid one."""
        packed = self.console.ask("source")["source"]
        return units_of(Source.unpack(packed)) if packed else System.METRIC

    def _follow_restart(self) -> None:
        """Opening the port restarts some boards, which would roll back a firmware on trial.

        So a port that has outlived the restart is kept. One that has not is left until then.
        """
        settled_at = self._clock.monotonic() + _TRIAL_ENDS_S
        try:
            self._clock.sleep(_STOPS_S)
            self._console.greet(_TRIAL_ENDS_S)
            self._restarted = False
        except NoBoard:
            self._close()  # While it is open, the port would come back under another name.
            self._clock.sleep(max(settled_at - self._clock.monotonic(), 0))
            self.reconnect()

    def reconnect(self, patience_s: float = _RESTART_S) -> None:
        """Wait until a board that is restarting answers."""
        self._installation, deadline = None, self._clock.monotonic() + patience_s
        while True:
            self._close()
            late = self._clock.monotonic() > deadline
            # A USB port goes away and comes back, at first perhaps with no permissions.
            with suppress(*(() if late else (UserError,))):
                self._console = self._reopen()
                # Opening the port restarts some boards, so each try must outlast a boot.
                self._console.greet(0 if late else ANSWER_S)
                self._restarted = False
                return
            self._clock.sleep(0.1)

    def _reopen_when_back(self) -> Console:
        self._close()
        deadline = self._clock.monotonic() + _RESTART_S
        while self._clock.monotonic() < deadline:
            self._clock.sleep(0.3)  # At first the old port is still there.
            with suppress(UserError):
                return self._reopen()
        return self._reopen()

    def _paused(self) -> AbstractContextManager[BoardFiles]:
        if self._restarted:  # It may have no firmware yet, so no greeting is waited for.
            self._console = self._reopen_when_back()
        self._installation, self._restarted = None, True
        return paused(self._console)

    def status(self) -> Status:
        return read_status(self.console, self.installation)

    def runs(self, installation: AnyInstallation) -> bool:
        """Are the board's settings these? Comments and units do not count."""
        _require_updatable(self.installation)
        return identity(installation) == identity(self.installation)

    def require_control(self) -> None:
        if (mode := self.console.hello["mode"]) != "normal":
            raise UserError(f"The board is not controlling: {mode}.")

    def pause(self) -> bool:
        """Give up control until a reset. True if the next key-on will end the pause too."""
        sees_key = bool(self.console.hello.get("pause_ends_with_key"))
        self.console.ask("service begin")
        return sees_key

    def resume(self) -> None:
        """End a service pause, if there is one, and wait until radfan answers."""
        try:
            self._console.greet(0)
        except NotRunning:
            RawRepl(self._console.link).start(RESTART)
        self.reconnect()

    def flash(
        self,
        installation: AnyInstallation,
        firmware: Mapping[str, bytes],
        replace_main: bool,
        progress: Callable[[int, int], object],
        keep: Callable[[Source], object] = lambda source: None,
    ) -> str | None:
        """Install, and restart. Returns where the user's own main.py was kept, if there was one.

        However it ends, the board runs the old firmware or the new. Follow it with `confirm`.
        `keep` is handed the board's own file, if it has one, before anything is changed.
        """
        # Whatever cannot be built fails now, before the board is stopped.
        installation.require_installable()
        files = slot_content(installation, firmware)
        if source := self._running_source():
            keep(source)
        with self._paused() as board:
            self._warnings = install.check_board(board, installation)
            if not source and (source := install.stored_source(board)):
                keep(source)
            kept_as = install.install_slot(board, files, replace_main, progress)
            install.drop_unused_shift(board, installation)
            return kept_as

    def _running_source(self) -> Source | None:
        """Asking the firmware costs the fans no time, as reading its files would."""
        if self._restarted or not self._console.answers():
            return None
        try:
            packed = self._console.ask("source")["source"]
        except (NotRunning, Refused):  # Release 0.1 can run out of memory for it.
            return None
        return Source.unpack(packed) if packed else None

    def own_installation(self) -> AnyInstallation:
        """The board's file, to update it with.

        If radfan is paused or cannot send it, it is read from the flash, and the board restarts.
        """
        if not (source := self._running_source()):
            with self._paused() as board:
                source = install.stored_source(board)
        if not source:
            raise UserError(Message("The board has no settings to keep. {}", Remedy.INSTALL))
        installation = load_source(source, BOARDS_FILE)
        _require_updatable(installation)
        return installation

    def replace_config(self, installation: AnyInstallation) -> None:
        """Keep the firmware, and restart. Follow it with `confirm`."""
        _require_updatable(self.installation)
        # A configuration suits only the firmware of the release that compiled it.
        if self.console.hello["identity"] != identity(self.installation):
            words = "The board has another version of the firmware. {}"
            raise UserError(Message(words, Remedy.UPDATE))
        installation.require_installable()
        slot = self.console.hello["radfan"]["slot"]
        with self._paused() as board:
            install.check_board(board, installation)
            install.replace_config(board, slot, installation)
            install.drop_unused_shift(board, installation)

    def confirm(self, installation: AnyInstallation) -> list[str]:
        """Wait until the restarted board controls with this, for good. Returns any warnings."""
        install.confirm_control(self.console, installation)
        return [*self._warnings, *read_status(self.console, installation)["warnings"]]
