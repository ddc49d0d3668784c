"""The byte stream to a board."""

from typing import Protocol

from radfan_tools.errors import UserError

# A transfer waits for the board every 128 bytes, so the first looks come quickly.
_SHORTEST_POLL_S, _LONGEST_POLL_S = 0.0002, 0.005


class NoBoard(UserError):  # noqa: N818
    """There is nothing on the port now. After a reset, there may be in a moment."""


class Disconnected(NoBoard):
    def __init__(self) -> None:
        super().__init__("The board stopped answering. Check the USB cable, then try again.")


class Stream(Protocol):
    """Such as `serial.Serial(port, 115200, timeout=0)`. Both raise OSError once it has gone."""

    def read(self, size: int, /) -> bytes | None:
        """Up to `size` bytes that have arrived, or nothing. It must not wait long for them."""

    def write(self, data: bytes, /) -> object:
        """Send all of it, now."""


class Clock(Protocol):
    """Such as the `time` module."""

    def monotonic(self) -> float: ...

    def sleep(self, duration_s: float, /) -> object: ...


class Link:
    """Waits for what a stream brings. Every method raises Disconnected if the stream has gone."""

    def __init__(self, stream: Stream, clock: Clock) -> None:
        self._stream, self._clock = stream, clock
        self.unread = b""
        self._poll_s = _SHORTEST_POLL_S

    def send(self, data: bytes) -> None:
        try:
            self._stream.write(data)
        except (OSError, ValueError):  # A file that is closed raises the second.
            raise Disconnected from None

    def _receive(self) -> None:
        try:
            data = self._stream.read(4096)
        except (BlockingIOError, TimeoutError):
            data = None
        except (OSError, ValueError):
            raise Disconnected from None
        if data:
            self.unread += data
            self._poll_s = _SHORTEST_POLL_S
        else:
            self._clock.sleep(self._poll_s)
            self._poll_s = min(1.2 * self._poll_s, _LONGEST_POLL_S)

    def read_until(self, ending: bytes, patience_s: float) -> bytes | None:
        """What comes before `ending`, which is dropped. None, with nothing taken, if it is late."""
        deadline = self._clock.monotonic() + patience_s
        while ending not in self.unread:
            if self._clock.monotonic() > deadline:
                return None
            self._receive()
        before, _, self.unread = self.unread.partition(ending)
        return before

    def read(self, size: int, patience_s: float) -> bytes:
        deadline = self._clock.monotonic() + patience_s
        while len(self.unread) < size:
            if self._clock.monotonic() > deadline:
                raise Disconnected
            self._receive()
        data, self.unread = self.unread[:size], self.unread[size:]
        return data
