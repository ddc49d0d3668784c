"""The raw-paste client, against what MicroPython's pyexec.c says in each case."""

import time

import pytest

from radfan_tools.protocol.raw_repl import BoardError, NoMicroPython, RawRepl
from radfan_tools.protocol.stream import Link

ENTERS = [(b"\r\x03", b"\r\n>>> "), (b"\r\x01", b"raw REPL; CTRL-B to exit\r\n>")]
PASTES = (b"\x05A\x01", b"R\x01\x04\x00\x01")  # A window of four bytes, and one more of them.


class Script:
    """Each write must be the next of these, and gets its answer, a byte at a time."""

    def __init__(self, *exchanges):
        self.exchanges, self._answer = [*ENTERS, *exchanges], b""

    def write(self, data):
        expected, answer = self.exchanges.pop(0)
        assert data == expected
        self._answer += answer

    def read(self, size):
        byte, self._answer = self._answer[:1], self._answer[1:]
        return byte


def test_code_goes_a_window_at_a_time():
    ends = (b"\x04", b"\x04" + b"42\r\n\x04\x04>")
    script = Script(PASTES, (b"prin", b"\x01"), (b"t(42", b"\x01"), (b")", b""), ends)
    assert (RawRepl(Link(script, time)).exec("print(42)"), script.exchanges) == ("42\r\n", [])


def test_a_board_that_gives_up_half_way_says_why():
    error = b"\x04Traceback (most recent call last):\r\nMemoryError: \r\n\x04>"
    script = Script(PASTES, (b"prin", b"\x04"), (b"t(42", b""), (b"\x04", error))
    with pytest.raises(BoardError, match="MemoryError"):
        RawRepl(Link(script, time)).exec("print(42)")


def test_a_board_with_no_raw_paste():
    with pytest.raises(NoMicroPython, match="too old"):
        RawRepl(Link(Script((PASTES[0], b"R\x00")), time)).exec("1")
