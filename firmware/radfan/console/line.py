"""Bytes to lines and replies to bytes, a bounded few in each gap between passes."""

from micropython import const, kbd_intr

from radfan.core.job import Job
from radfan.hal import serial_in
from radfan.hal.clock import Clock
from radfan.hal.serial import Serial
from radfan.parts import part

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

    from radfan.console.commands import Commands
    from radfan.runtime.controller import Controller

_BYTES_IN = const(24)
_BYTES_OUT = const(40)
_LONGEST_LINE = const(100)
_GIVE_UP_MS = const(2000)  # On a reply that the host is not taking.
_MUTE_UNTIL_QUIET_MS = const(10_000)
_CTRL_C = const(3)


class LineConsole(Job):
    """Each call does one thing: send, or prepare the next piece of a reply, or listen."""

    has_constant_chores = True

    def __init__(self, spec: dict, controller: "Controller") -> None:
        self._controller = controller
        self._gaps_to_load = 3  # The one that built this, one for the switches to settle, its own.
        self._serial = Serial()
        self._clock = Clock()
        self._line = bytearray(_LONGEST_LINE)
        self._length = 0
        self._reply: Iterator[str] | None = None
        self._piece = b""
        self._sent = self._stuck_ms = self._mute_ms = 0

    def drop(self) -> None:
        kbd_intr(_CTRL_C)  # That is then the way in, to repair it.

    def chore(self, may_write: bool) -> None:
        elapsed_ms = self._clock.lap_ms()
        if self._gaps_to_load:
            self._load(may_write)
            return
        self._commands.tick(elapsed_ms)
        if self._sent < len(self._piece):
            if may_write or not self._serial.may_stall:
                self._send(elapsed_ms)
        elif self._reply:
            # Some commands write to flash or leave the loop, so none runs in a relay sequence.
            if may_write or self._commands.only_reading:
                self._prepare(self._reply)
        else:
            self._listen(elapsed_ms)

    def _load(self, may_write: bool) -> None:
        """In a gap of its own. Loaded all at once, the console would hold a Pico up for 0.1 s."""
        self._gaps_to_load -= may_write
        if not self._gaps_to_load:
            self._commands: Commands = part({"type": "console.commands:Commands"})(self._controller)

    def _send(self, elapsed_ms: int) -> None:
        start = self._sent
        end = len(self._piece) if self._mute_ms else min(start + _BYTES_OUT, len(self._piece))
        while self._sent < end and not self._mute_ms:
            if not self._serial.write(self._piece[self._sent]):
                break
            self._sent += 1
        self._stuck_ms = self._stuck_ms + elapsed_ms if self._sent == start else 0
        if self._serial.stalled:
            self._serial.stalled = False
            self._mute_ms = _MUTE_UNTIL_QUIET_MS
        if self._mute_ms or self._stuck_ms >= _GIVE_UP_MS:
            self._piece = b""
            self._reply = None
            self._stuck_ms = 0

    def _prepare(self, reply: "Iterator[str]") -> None:
        self._sent = 0
        try:
            self._piece = next(reply).encode()
        except StopIteration:
            self._piece = b""
            self._reply = None
        except Exception as error:
            # No command is worth a restart.
            self._piece = f"\r\nerror internal: {type(error).__name__}\r\n".encode()
            self._reply = None

    def _listen(self, elapsed_ms: int) -> None:
        if self._mute_ms:
            quiet = not serial_in.waiting()
            self._mute_ms = max(self._mute_ms - elapsed_ms, 0) if quiet else _MUTE_UNTIL_QUIET_MS
        for _ in range(_BYTES_IN):
            if not serial_in.waiting():
                return
            byte = self._serial.read()
            length = self._length
            if byte == _CTRL_C:
                self._length = 0
                self._reply = self._commands.interrupt()
                return  # What follows it is meant for the REPL.
            if byte == 10 or byte == 13:
                self._length = 0
                if length:
                    line = bytes(self._line[:length]).decode() if length <= _LONGEST_LINE else None
                    self._reply = self._commands.answer(line)
                    return
            elif byte == 8 or byte == 127:
                self._length = length - 1 if 0 < length <= _LONGEST_LINE else length
            elif length < _LONGEST_LINE:
                self._line[length] = byte if 32 <= byte < 127 else 63
                self._length = length + 1
            else:
                self._length = _LONGEST_LINE + 1
