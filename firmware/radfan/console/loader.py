"""Loads the console when its first byte arrives, so that until then it costs no time at boot."""

import micropython
from micropython import const

from radfan.hal.serial_in import waiting

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.console.line import LineConsole
    from radfan.runtime.control import Control

# One is loaded in each gap between passes, so that no gap is long.
_MODULES = (
    "radfan.hal.serial",
    "radfan.console.overrides",
    "radfan.runtime.pause",
    "radfan.console.commands",
    "radfan.console.line",
)


class ConsoleLoader:
    def __init__(self, control: "Control") -> None:
        self._control = control
        self._console: LineConsole | None = None
        self._loaded = 0
        self._failed = False

    def chore(self, may_write: bool) -> None:
        if self._console:
            self._console.serve(may_write)
        elif may_write and waiting() and not self._failed:
            try:
                self._load_more()
            except Exception:
                # Control goes on without it, and Ctrl-C is then the way in to repair it.
                self._failed = True
                micropython.kbd_intr(3)

    def _load_more(self) -> None:
        if self._loaded < len(_MODULES):
            __import__(_MODULES[self._loaded])
            self._loaded += 1
        else:
            from radfan.console.line import LineConsole

            self._console = LineConsole(self._control)
