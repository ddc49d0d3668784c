"""A board's files, while its firmware is stopped."""

import base64
import hashlib
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol

from radfan_tools.errors import UserError
from radfan_tools.protocol.console import Console, NotRunning
from radfan_tools.protocol.raw_repl import Blank, BoardError, RawRepl
from radfan_tools.protocol.stream import Disconnected
from radfan_tools.words import Message, Remedy

# A heap that has been in use may have no hole for a whole file.
_CHUNK_BYTES, _READ_BYTES = 4096, 1024
_WINDOW_BITS = 12
RESTART = "import machine, time; time.sleep_ms(50); machine.reset()"

# Every call feeds the watchdog. If the laptop goes away, the board restarts and controls again.
_HELPERS = """
import binascii, hashlib, io, machine, os, sys
def feed():
    machine.WDT(timeout=8000).feed()
def begin(path):
    global draft
    draft = open(path, 'wb')
def put(data):
    import deflate
    draft.write(deflate.DeflateIO(io.BytesIO(binascii.a2b_base64(data))).read(4096))
def pieces(path):
    try:
        file = open(path, 'rb')
    except OSError:
        return
    with file:
        while piece := file.read(1024):
            yield piece
def get(path, start):
    try:
        with open(path, 'rb') as file:
            file.seek(start)
            return file.read(1024)
    except OSError as error:
        if error.errno != 2:
            raise
def digest(path):
    state = hashlib.sha256()
    for piece in pieces(path):
        state.update(piece)
    return state.digest()
def copy(old, new):
    with open(new, 'wb') as file:
        for piece in pieces(old):
            feed()
            file.write(piece)
def make(path):
    try:
        os.stat(path)
    except OSError:
        os.mkdir(path)
def wipe(path):
    feed()
    try:
        mode = os.stat(path)[0]
    except OSError:
        return
    if mode & 0x4000:
        for name in os.listdir(path):
            wipe(path + '/' + name)
        os.rmdir(path)
    else:
        os.remove(path)
feed()
"""


class FlashFull(UserError):  # noqa: N818
    def __init__(self) -> None:
        words = (
            "The board's flash is full, so it keeps what it had. Remove files of your own with "
            "Thonny or mpremote, and try again. {}"
        )
        super().__init__(Message(words, Remedy.PAUSE))


@dataclass(frozen=True)
class Identity:
    chip: str
    version: tuple[int, ...]
    wireless: bool = False  # A Pico W or Pico 2 W, whose MicroPython is another build.
    virtual: bool = False
    pico_image: bool = False  # Its MicroPython is for one of Raspberry Pi's own boards.


class Evaluator(Protocol):
    def eval(self, expression: str) -> Any:
        """Raises BoardError or Disconnected."""


class BoardFiles:
    """From `paused`. Each method raises UserError if the board or the stream fails."""

    def __init__(self, transport: Evaluator) -> None:
        self._transport = transport

    def _call(self, *expressions: str) -> Any:
        """The last one's value."""
        try:
            return self._transport.eval(f"(feed(), {', '.join(expressions)})[-1]")
        except BoardError as error:
            if "ENOSPC" in error.cause or error.cause.endswith(" 28"):
                raise FlashFull from None
            raise

    def identity(self) -> Identity:
        platform, machine, version = self._call(
            "(sys.platform, sys.implementation._machine, tuple(sys.implementation.version)[:3])"
        )
        # It ends with the chip's name: "Raspberry Pi Pico with RP2040".
        name = machine.split()[-1].lower().removesuffix("-riscv").replace("-", "")
        chip = name if " with " in machine else platform
        virtual, pico = (machine.startswith(start) for start in ("Virtual", "Raspberry Pi Pico"))
        return Identity(chip, version, " W " in machine, virtual, pico)

    def read(self, path: str) -> bytes | None:
        """None if there is no such file."""
        content = b""
        while (piece := self._call(f"get({path!r}, {len(content)})")) is not None:
            content += bytes(piece)
            if len(piece) < _READ_BYTES:
                return content
        return None

    def is_empty(self, path: str) -> bool:
        """Or missing."""
        return not self._call(f"bool(get({path!r}, 0))")

    def holds(self, path: str, content: bytes, *first: str) -> bool:
        return bool(self._call(*first, f"digest({path!r})") == hashlib.sha256(content).digest())

    def write(
        self, path: str, content: bytes, progress: Callable[[int], object] = lambda done: None
    ) -> None:
        """Straight to its name, and then checked. `progress` is told the bytes so far."""
        # The fans wait for every exchange, so opening and checking go with a piece of the file.
        steps = [f"begin({path!r})"]
        for start in range(0, len(content), _CHUNK_BYTES):
            if start:
                self._call(*steps)
                steps = []
            progress(start)
            packed = zlib.compress(content[start : start + _CHUNK_BYTES], 9, _WINDOW_BITS)
            steps.append(f"put({base64.b64encode(packed)!r})")
        if not self.holds(path, content, *steps, "draft.close()"):
            raise UserError(f"{path} was damaged on its way to the board. Try another USB cable.")

    def copy(self, old: str, new: str, content: bytes) -> bool:
        """Copy a file that is already on the board, if it has this content. True if it did."""
        return self.holds(old, content) and self.holds(new, content, f"copy({old!r}, {new!r})")

    def rename(self, old: str, new: str) -> None:
        self._call(f"os.rename({old!r}, {new!r})")

    def make_folder(self, path: str) -> None:
        self._call(f"make({path!r})")

    def wipe(self, path: str) -> None:
        self._call(f"wipe({path!r})")


@contextmanager
def paused(console: Console) -> Iterator[BoardFiles]:
    """Stops whatever is running, and restarts the board afterwards, whatever happens."""
    if running := console.answers():
        with suppress(NotRunning):
            console.ask("update begin")
            # Its outputs are off, and the REPL is listening, once it has said this.
            console.link.read_until(b"restart it.", 3)
    console.hello = {}
    try:
        repl = RawRepl(console.link)
    except Blank:
        if running:
            raise Disconnected from None
        raise
    try:
        try:
            repl.exec(_HELPERS)
        except BoardError:
            raise UserError("This is not a Pico or an ESP32 board. radfan needs one.") from None
        yield BoardFiles(repl)
    finally:
        with suppress(UserError):
            repl.start(RESTART)
