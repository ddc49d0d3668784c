"""A Web Serial port as a stream. Python waits for it through JavaScript promise integration."""

from pyodide.ffi import run_sync, to_js

from radfan_page.outside import Outside


class Port:
    """The constructor closes the last one, and raises OSError if the board is not there."""

    def __init__(self, outside: Outside) -> None:
        self._outside = outside
        self._number: int = run_sync(outside.openPort())
        self._unread = b""
        if not self._number:
            raise OSError("there is no port")

    def read(self, size: int, /) -> bytes:
        if not self._unread:
            arrived = run_sync(self._outside.readPort(self._number))
            if arrived is None:
                raise OSError("the port has gone")
            self._unread = arrived.to_bytes()
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def write(self, data: bytes, /) -> None:
        if not self._outside.writePort(self._number, to_js(data)):
            raise OSError("the port has gone")
