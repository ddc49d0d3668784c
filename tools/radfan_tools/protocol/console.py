"""The host's side of the board's line protocol."""

import json
import random
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any, TypeVar

from radfan_tools.config.load import load_source
from radfan_tools.errors import UserError
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.stream import Disconnected, Link, NoBoard, Stream
from radfan_tools.schema.source import Source

PROTOCOL = 1
ANSWER_S = 4  # Longer than a relay sequence, which some commands wait for.

Reply = dict[str, Any]
ConsoleT = TypeVar("ConsoleT", bound="Console")


class Refused(UserError):  # noqa: N818
    pass


class NotRunning(NoBoard):
    def __init__(self) -> None:
        super().__init__(
            "The port is there, but radfan is not answering. If the board is restarting, wait "
            "10 s. If it is paused, run `radfan service --resume`. If it is new, run "
            "`radfan flash`."
        )


class Console:
    """One request at a time. Call `greet` first."""

    def __init__(self, stream: Stream) -> None:
        self.link = Link(stream)
        self._number = random.randrange(1000)  # So that a reply left by an earlier run is not ours.
        self.hello: Reply = {}
        self._silent = False

    def ask(self, command: str, patience_s: float = ANSWER_S) -> Reply:
        """Raises Refused, NotRunning or Disconnected."""
        self._number += 1
        tag = f"@{self._number} ".encode()
        # The first line end clears whatever was half typed.
        self.link.send(b"\r" + tag + command.encode() + b"\r")
        verdict, _, body = self._read_reply(tag, patience_s).partition(" ")
        if verdict == "error":
            raise Refused(f"The board refused: {body}.")
        try:
            reply: Reply = json.loads(body)
        except ValueError:
            raise Disconnected from None
        return reply

    def _read_reply(self, tag: bytes, patience_s: float) -> str:
        link, deadline = self.link, time.monotonic() + patience_s
        while time.monotonic() < deadline:
            had = len(link.unread)
            if (line := link.read_until(b"\n", 0.1)) is not None:
                reply = line.partition(tag)[2].decode(errors="replace").strip()
                if reply.startswith(("ok ", "error ")):
                    return reply
            elif tag in link.unread and len(link.unread) > had:  # A long reply is on its way.
                deadline = max(deadline, time.monotonic() + 1)
        raise NotRunning

    def greet(self, patience_s: float = ANSWER_S) -> None:
        """It asks more than once, since opening the port resets some boards."""
        deadline = time.monotonic() + patience_s
        while not self.hello:
            try:
                self.hello = self.ask("hello", 1)
            except NotRunning:
                if time.monotonic() > deadline:
                    raise
        if self.hello["protocol"] > PROTOCOL:
            raise UserError("The board has a newer radfan than this one. Upgrade this one.")

    def answers(self) -> bool:
        """Is radfan running? The wait for a board that has none is served only once."""
        if not self._silent:
            try:
                self.greet()
            except NotRunning:
                self._silent = True
        return bool(self.hello)

    def source(self) -> Source:
        packed = self.ask("source")["source"]
        if not packed:
            raise UserError("The board has no valid configuration. Run `radfan flash` again.")
        return Source.unpack(packed)

    def installation(self) -> AnyInstallation:
        return load_source(self.source(), "the board's configuration")

    def close(self) -> None:
        """The stream is its owner's to close, so this does nothing."""


def wait_for_board(reopen: Callable[[], ConsoleT], patience_s: float) -> ConsoleT:
    """A greeted console on a board that is restarting. `reopen` raises until its port is back."""
    deadline = time.monotonic() + patience_s
    while True:
        late = time.monotonic() > deadline
        # A USB port goes away and comes back, at first perhaps with no permissions.
        with suppress(*(() if late else (UserError,))), ExitStack() as stack:
            console = stack.enter_context(closing(reopen()))
            # Opening the port restarts some boards, so each try must outlast a boot.
            console.greet(0 if late else ANSWER_S)
            stack.pop_all()
            return console
        time.sleep(0.1)


def reopen_when_back(reopen: Callable[[], ConsoleT], patience_s: float) -> ConsoleT:
    """The same, with no greeting."""
    deadline = time.monotonic() + patience_s
    while time.monotonic() < deadline:
        time.sleep(0.3)  # At first the old port is still there.
        with suppress(UserError):
            return reopen()
    return reopen()
