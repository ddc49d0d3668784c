"""Loads the console when its first byte arrives, so that until then it costs no memory."""

import micropython

from radfan.hal import serial_in


class Doorbell:
    def __init__(self, controller: object) -> None:
        self._controller = controller
        self._serve = self._wait

    def _wait(self, may_write: bool) -> None:
        if may_write and serial_in.waiting():
            self._serve = lambda may_write: None
            try:
                from radfan.console.line import LineConsole

                self._serve = LineConsole(self._controller).serve
            except Exception:
                # Control goes on without it, and Ctrl-C is then the way in to repair it.
                micropython.kbd_intr(3)

    def chore(self, may_write: bool) -> None:
        self._serve(may_write)
