"""Microchip's MCP2515, for receiving only. The host works out its bit timing and filters."""

from micropython import const

from radfan.hal.spi import spi_device

_CONFIGURATION_MODE = const(0x80)
_CLOCK_BITS = const(3)  # They are set in CANCTRL, so a chip that is not there cannot match.
_BUFFER_0 = const(1)  # These three are in CANINTF.
_BUFFER_1 = const(2)
_BAD_FRAME = const(0x80)
_OVERFLOWED = const(0xC0)  # In EFLG.
_EXTENDED = const(8)

_RESET = b"\xc0"
_READ_MODE = b"\x03\x0e\0\0"  # CANSTAT, CANCTRL
_READ_FLAGS = b"\x03\x2c\0\0"  # CANINTF, EFLG
_CLEAR_FLAGS = b"\x02\x2c\0\0"
_CLEAR_OVERFLOW = b"\x05\x2d\xc0\0"
_READ_BUFFER_0 = b"\x90" + bytes(13)  # Reading a buffer frees it.
_READ_BUFFER_1 = b"\x94" + bytes(13)

FRAME_BYTES = 14  # One that means nothing, four of identifier, the length, and eight of data.
DATA_AT = 6


class Message:
    def __init__(self) -> None:
        self.frame = bytearray(FRAME_BYTES)
        self.fresh = False


class Mcp2515:
    def __init__(self, spec: dict, messages: "dict[int, Message]") -> None:
        """A message's key is its identifier, with bit 29 set if that has 29 bits."""
        self._transfer = spi_device(spec)
        self._messages = messages
        self._first_bytes = {key >> 21 & 255 if key >> 29 else key >> 3 for key in messages}
        self._mode: int = spec["mode"]
        self._setup = [(bytes(write), bytearray(len(write))) for write in spec["setup"]]
        self._frame = bytearray(FRAME_BYTES)
        self._reply, self._one_byte = bytearray(4), bytearray(1)
        self.alive = self.overflowed = self._unanswered = False
        self._transfer(_RESET, self._one_byte)

    def check(self) -> None:
        """Sets it up, in two calls, whenever it is not as it should be. Nothing waits for it."""
        reply = self._reply
        self._transfer(_READ_MODE, reply)
        mode = reply[2] & 0xE0
        self.alive = mode == self._mode and reply[3] == mode | _CLOCK_BITS
        if self.alive:
            if self._unanswered:  # It missed the reset, so its buffers hold frames of any age.
                self._transfer(_CLEAR_FLAGS, reply)
            self._transfer(_READ_FLAGS, reply)
            self.overflowed = reply[3] & _OVERFLOWED != 0
            if self.overflowed:
                self._transfer(_CLEAR_OVERFLOW, reply)
        elif mode == _CONFIGURATION_MODE:
            for write, unused in self._setup:
                self._transfer(write, unused)
        else:
            self._transfer(_RESET, self._one_byte)
        self._unanswered = not self.alive and mode != _CONFIGURATION_MODE

    def receive(self) -> None:
        """Empties both buffers."""
        reply = self._reply
        self._transfer(_READ_FLAGS, reply)
        flags = reply[2]
        if flags & _BAD_FRAME:
            # A chip that only listens is handed damaged frames too.
            self._transfer(_CLEAR_FLAGS, reply)
            return
        if flags & _BUFFER_0:
            self._transfer(_READ_BUFFER_0, self._frame)
            if self._frame[1] in self._first_bytes:
                self._deliver()
        if flags & _BUFFER_1:
            self._transfer(_READ_BUFFER_1, self._frame)
            if self._frame[1] in self._first_bytes:
                self._deliver()

    def _deliver(self) -> None:
        frame = self._frame
        low = frame[2]
        key = frame[1] << 3 | low >> 5
        if low & _EXTENDED:
            key = 1 << 29 | key << 18 | (low & 3) << 16 | frame[3] << 8 | frame[4]
            remote = frame[5] & 0x40
        else:
            remote = low & 0x10
        message = self._messages.get(key)
        if message and not remote:
            self._frame, message.frame = message.frame, frame
            message.fresh = True
