"""The host's side of the board's line protocol."""

import json
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mpremote.transport_serial import SerialTransport

from radfan_tools.config.load import load_source
from radfan_tools.errors import UserError
from radfan_tools.host.port import Disconnected, NoBoard, close_port, open_port, reopen_port
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.source import Source

PROTOCOL = 1
_ANSWER_S = 4  # Longer than a relay sequence, which some commands wait for.

Reply = dict[str, Any]


class Refused(UserError):  # noqa: N818
    pass


class NotRunning(NoBoard):
    def __init__(self) -> None:
        super().__init__(
            "The board is there, but radfan is not answering. If it is paused, run "
            "`radfan service --resume`. If it is new, run `radfan flash`."
        )


class Console:
    def __init__(self, transport: SerialTransport) -> None:
        self.transport = transport
        self._number = random.randrange(1000)  # So that a reply left by an earlier run is not ours.
        self._lock = threading.Lock()
        self.hello: Reply = {}

    def ask(self, command: str, patience_s: float = _ANSWER_S) -> Reply:
        with self._lock:
            self._number += 1
            tag = f"@{self._number} ".encode()
            try:
                # The first line end clears whatever was half typed.
                self.transport.serial.write(b"\r" + tag + command.encode() + b"\r")
                verdict, _, body = self._read_reply(tag, patience_s).partition(" ")
                if verdict == "error":
                    raise Refused(f"The board refused: {body}.")
                reply: Reply = json.loads(body)
            except (OSError, ValueError):
                raise Disconnected from None
            return reply

    def _read_reply(self, tag: bytes, patience_s: float) -> str:
        port, received = self.transport.serial, b""
        deadline = time.monotonic() + patience_s
        while time.monotonic() < deadline:
            if not port.in_waiting:
                time.sleep(0.005)
                continue
            received += port.read(port.in_waiting)
            *lines, received = received.split(b"\n")
            for line in lines:
                reply: str = line.partition(tag)[2].decode(errors="replace").strip()
                if reply.startswith(("ok ", "error ")):
                    return reply
            if tag in received:
                deadline = max(deadline, time.monotonic() + 1)
        raise NotRunning

    def greet(self, patience_s: float = _ANSWER_S) -> None:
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

    def source(self) -> Source:
        packed = self.ask("source")["source"]
        if not packed:
            raise UserError("The board has no valid configuration. Run `radfan flash` again.")
        return Source.unpack(packed)

    def installation(self) -> AnyInstallation:
        return load_source(self.source(), "the board's configuration")

    def close(self) -> None:
        close_port(self.transport)


@contextmanager
def connect(device: str | None) -> Iterator[Console]:
    console = Console(open_port(device))
    try:
        console.greet()
        yield console
    finally:
        console.close()


def reconnect(device: str | None, patience_s: float = 20) -> Console:
    """Wait for a board that is restarting. The caller closes the console."""
    deadline = time.monotonic() + patience_s
    while True:
        console = Console(reopen_port(device, deadline - time.monotonic()))
        with suppress(NoBoard):
            console.greet(0)
            return console
        console.close()
        if time.monotonic() > deadline:
            raise NotRunning
        time.sleep(0.1)
