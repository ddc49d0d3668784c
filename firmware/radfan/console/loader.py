"""Loads the console when its first byte arrives, so that until then it costs no memory."""

import micropython
from micropython import const

from radfan.hal.serial_in import waiting

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable


class Doorbell:
    def __init__(self, controller: object) -> None:
        self._controller = controller
        self._serve: Callable[[bool], None] | None = None

    def chore(self, may_write: bool) -> None:
        if self._serve:
            self._serve(may_write)
        elif may_write and waiting():
            self._serve = lambda may_write: None
            try:
                from radfan.console.line import LineConsole

                self._serve = LineConsole(self._controller).serve
            except Exception:
                # Control goes on without it, and Ctrl-C is then the way in to repair it.
                micropython.kbd_intr(3)
