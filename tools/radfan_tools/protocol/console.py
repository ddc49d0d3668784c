"""The host's side of the board's line protocol."""

import json
import random
import time
from typing import Any

from radfan_tools.config.load import BOARDS_FILE, load_source
from radfan_tools.errors import UserError
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.stream import Clock, Disconnected, Link, NoBoard, Stream
from radfan_tools.schema.source import Source
from radfan_tools.words import Message, Remedy

PROTOCOL = 1
ANSWER_S = 4  # Longer than a relay sequence, which some commands wait for.

Reply = dict[str, Any]


class Refused(UserError):  # noqa: N818
    pass


class NotRunning(NoBoard):
    def __init__(self) -> None:
        words = (
            "The port is there, but radfan is not answering. If the board is restarting, wait "
            "10 s. {}"
        )
        super().__init__(Message(words, Remedy.WAKE))


class Console:
    """One request at a time. Call `greet` first."""

    def __init__(self, stream: Stream, clock: Clock = time) -> None:
        self.link, self.clock = Link(stream, clock), clock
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
        link, deadline = self.link, self.clock.monotonic() + patience_s
        while self.clock.monotonic() < deadline:
            had = len(link.unread)
            if (line := link.read_until(b"\n", 0.1)) is not None:
                reply = line.partition(tag)[2].decode(errors="replace").strip()
                if reply.startswith(("ok ", "error ")):
                    return reply
            elif tag in link.unread and len(link.unread) > had:  # A long reply is on its way.
                deadline = max(deadline, self.clock.monotonic() + 1)
        raise NotRunning

    def greet(self, patience_s: float = ANSWER_S) -> None:
        """It asks more than once, since opening the port resets some boards."""
        deadline = self.clock.monotonic() + patience_s
        while not self.hello:
            try:
                self.hello = self.ask("hello", 1)
            except NotRunning:
                if self.clock.monotonic() > deadline:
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
            raise UserError(Message("The board has no valid configuration. {}", Remedy.INSTALL))
        return Source.unpack(packed)

    def installation(self) -> AnyInstallation:
        return load_source(self.source(), BOARDS_FILE)
