"""Loads the console when its first byte arrives, so that until then it costs no time at boot."""

import micropython
from micropython import const

from radfan.hal.serial_in import waiting

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.console.line import LineConsole
    from radfan.runtime.control import Control


class ConsoleLoader:
    def __init__(self, control: "Control") -> None:
        self._control = control
        self._console: LineConsole | None = None
        self._tried = False

    def chore(self, may_write: bool) -> None:
        if self._console:
            self._console.serve(may_write)
        elif may_write and waiting() and not self._tried:
            self._tried = True
            try:
                from radfan.console import line

                self._console = line.LineConsole(self._control)
            except Exception:
                # Control goes on without it, and Ctrl-C is then the way in to repair it.
                micropython.kbd_intr(3)
