"""The USB console, as `sys.stdin`, `sys.stdout` and `select`, with the ways in which it blocks."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .chip import Chip

_RECEIVE_BYTES = {"rp2": 512, "esp32": 260}
_TRANSMIT_BYTES = 256
_WRITE_TIMEOUT_US = 500_000


class Usb:
    def __init__(self, chip: "Chip") -> None:
        self._chip = chip
        self.buffer = self
        self.host_reads = True
        self.received_by_host = bytearray()
        self.reset()

    def reset(self) -> None:
        self.incoming = b""
        self.unread_bytes = 0
        self.interrupt_char = 3

    def send(self, data: bytes) -> None:
        """From the host. What does not fit is lost."""
        self.incoming = (self.incoming + data)[: _RECEIVE_BYTES[self._chip.port]]

    def readinto(self, buffer: bytearray) -> int:
        while len(self.incoming) < len(buffer):
            self._chip.run_for(1000)
        buffer[:] = self.incoming[: len(buffer)]
        self.incoming = self.incoming[len(buffer) :]
        return len(buffer)

    def has_room(self) -> bool:
        return self.host_reads or self.unread_bytes < _TRANSMIT_BYTES

    def has_space(self) -> bool:
        return len(self.incoming) < _RECEIVE_BYTES[self._chip.port]

    def say(self, text: str) -> None:
        self.write(text.replace("\n", "\r\n").encode())

    def write(self, data: bytes | str) -> None:
        if isinstance(data, str):
            self.say(data)
        elif not self.has_room():
            self._chip.run_for(_WRITE_TIMEOUT_US)
        elif self.host_reads:
            self.received_by_host.extend(data)
        else:
            self.unread_bytes += len(data)

    def ready(self, events: int) -> bool:
        if events == Select.POLLIN:
            return bool(self.incoming)
        return self.has_room() or self._chip.port == "esp32"  # Which always claims to have room.


class _Poll:
    def register(self, usb: Usb, events: int) -> None:
        self._usb, self._events = usb, events

    def ipoll(self, timeout_ms: int) -> tuple[int, ...]:
        return (self._events,) if self._usb.ready(self._events) else ()


class Select:
    POLLIN, POLLOUT = 1, 4
    poll = _Poll
