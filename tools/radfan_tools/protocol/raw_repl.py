"""Runs code on a board, through MicroPython's raw REPL and its raw-paste flow control."""

import ast
from typing import Any

from radfan_tools.errors import UserError
from radfan_tools.protocol.stream import Disconnected, Link

_BANNER = b"raw REPL; CTRL-B to exit\r\n"
_END = b"\x04"
_ANSWER_S, _RUN_S = 3, 10


class NoMicroPython(UserError):  # noqa: N818
    pass


class Blank(NoMicroPython):
    """Nothing on the port has given any sign of MicroPython or of radfan."""


class BoardError(UserError):
    """The code raised on the board. `cause` is the last line of its traceback."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The board reported {cause}. Try again.")
        self.cause = cause


class RawRepl:
    """The constructor interrupts whatever is running. Each method can raise Disconnected."""

    def __init__(self, link: Link) -> None:
        self._link = link
        link.send(b"\r\x03")
        # An interrupt drops whatever is typed before it lands.
        prompt = link.read_until(b">>> ", 0.2)
        heard, link.unread = prompt is not None, b""
        link.send(b"\r\x01")
        if link.read_until(_BANNER, _ANSWER_S) is None:
            if heard or any(sign in link.unread for sign in (b"MicroPython", b"radfan", b">>>")):
                raise Disconnected
            raise Blank("There is no MicroPython on this board.")

    def _until(self, ending: bytes, patience_s: float = _ANSWER_S) -> bytes:
        if (data := self._link.read_until(ending, patience_s)) is None:
            raise Disconnected
        return data

    def start(self, code: str) -> None:
        """Send code to be run, and do not wait for it."""
        link, data = self._link, code.encode()
        self._until(b">")
        link.send(b"\x05A\x01")
        answer = link.read(2, _ANSWER_S)
        if answer in (b"R\x00", _BANNER[:2]):
            raise NoMicroPython("The MicroPython on this board is too old.")
        if answer != b"R\x01":
            raise Disconnected
        window = int.from_bytes(link.read(2, _ANSWER_S), "little")
        for start in range(0, len(data), window):
            if start and link.read(1, _ANSWER_S) == _END:  # It has given up, and will say why.
                link.send(_END)
                return
            link.send(data[start : start + window])
        link.send(_END)
        self._until(_END)

    def exec(self, code: str) -> str:
        """What it printed. Raises BoardError."""
        self.start(code)
        printed, error = (self._until(_END, _RUN_S).decode(errors="replace") for _ in range(2))
        if error.strip():
            raise BoardError(error.strip().splitlines()[-1])
        return printed

    def eval(self, expression: str) -> Any:
        try:
            return ast.literal_eval(self.exec(f"print(repr({expression}))").strip())
        except (SyntaxError, ValueError):
            raise Disconnected from None
