"""MicroPython's two REPLs, on the fake's console. The unix port's own would leave the fake."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .usb import Usb

_CTRL_A, _CTRL_B, _CTRL_C, _CTRL_D, _CTRL_E = 1, 2, 3, 4, 5
_RAW_BANNER = "raw REPL; CTRL-B to exit\n"
_PASTE_WINDOW = 256


class Repl:
    def __init__(self, usb: "Usb", banner: str, set_running: "Callable[[bool], None]") -> None:
        self._usb = usb
        self._banner = banner
        self._set_running = set_running
        self._byte = bytearray(1)
        self._line = b""
        self._pasted: bytearray | None = None
        self.raw = False
        self.names: dict[str, Any] = {}

    def _read(self) -> int:
        self._usb.readinto(self._byte)
        return self._byte[0]

    def execute(self, source: str, end: str = "") -> None:
        """`end` goes after the output, and again after any error."""
        failure = None
        try:
            self._set_running(True)
            exec(compile(source, "<stdin>", "exec"), self.names)
        except SystemExit:
            pass
        except (Exception, KeyboardInterrupt) as error:
            failure = error
        self._set_running(False)
        self._usb.say(end)
        if failure:
            self._usb.say(
                f"Traceback (most recent call last):\n{type(failure).__name__}: {failure}\n"
            )
        self._usb.say(end)

    def prompt(self) -> None:
        self._usb.say(_RAW_BANNER + ">" if self.raw else self._banner + ">>> ")
        self._line, self._pasted = b"", None

    def run(self) -> None:
        """Until Ctrl-D asks for a soft reset."""
        self.prompt()
        while self.take(self._read()):
            pass

    def take(self, byte: int) -> bool:
        """False if this byte asks for a soft reset."""
        line, self._line = self._line, b""
        if self._pasted is not None:
            self._paste(self._pasted, byte)
        elif byte == _CTRL_A and line == b"\x05A" and self.raw:
            self._usb.write(b"R\x01" + _PASTE_WINDOW.to_bytes(2, "little"))
            self._pasted = bytearray()
        elif byte in (_CTRL_A, _CTRL_B):
            self.raw = byte == _CTRL_A
            self._usb.say("\n")
            self.prompt()
        elif byte == _CTRL_D and not line:
            self._usb.say("OK\nMPY: soft reboot\n" if self.raw else "\nMPY: soft reboot\n")
            return False
        elif byte == _CTRL_D and self.raw:
            self._usb.say("OK")
            self.execute(line.decode(), end="\x04")
            self._usb.say(">")
        elif byte == _CTRL_C:
            self._usb.say("" if self.raw else "\n>>> ")
        elif byte == 13 and not self.raw:
            self._usb.say("\n")
            self._evaluate(line.decode())
            self._usb.say(">>> ")
        else:
            self._line = self._type(line, byte)
        return True

    def _type(self, line: bytes, byte: int) -> bytes:
        if self.raw:
            return line + bytes([byte])
        if byte in (8, 127) and line:
            self._usb.say("\b \b")
            return line[:-1]
        if not 32 <= byte < 127:
            return line
        self._usb.say(chr(byte))
        return line + bytes([byte])

    def _evaluate(self, line: str) -> None:
        try:
            compile(line, "<stdin>", "eval")
        except SyntaxError:
            self.execute(line)
        else:
            self.execute(f"_ = ({line}\n)\nif _ is not None: print(repr(_))")

    def _paste(self, source: bytearray, byte: int) -> None:
        if byte != _CTRL_D:
            source.append(byte)
            if len(source) % _PASTE_WINDOW == 0:
                self._usb.write(b"\x01")
            return
        self._pasted = None
        self._usb.write(b"\x04")
        self.execute(source.decode(), end="\x04")
        self._usb.say(">")


def forget_modules(keep: "set[str]") -> None:
    for name in list(sys.modules):
        if name not in keep:
            del sys.modules[name]
