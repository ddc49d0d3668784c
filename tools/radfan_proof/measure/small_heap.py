"""Runs the firmware, with its console in use, in a heap that has only so much free."""

import gc
import io
import json
import os
import sys

from . import machine, measurements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_gc: "Any" = gc
_COMMANDS = b"hello\rstatus\rsource\rfaults\rhistory\rrecorded r0 0\rtiming\r"
_PASSES = 4000  # The recorder saves several times, and the fault memory is written.
_FIRST_COMMAND_PASS = 500  # By then, the heap has been in use.


class _Terminal:
    """It stands for stdin, stdout and `select`, and counts the replies without keeping them."""

    POLLIN, POLLOUT = 1, 4

    def __init__(self) -> None:
        self.buffer = self
        self.typed = io.BytesIO(_COMMANDS)
        self.typed.seek(len(_COMMANDS))
        self.readinto = self.typed.readinto
        self.lines = self.refusals = 0
        self._last = ord("\n")

    def poll(self) -> "_Poll":
        return _Poll(self)

    def write(self, byte: bytearray) -> None:
        self.refusals += self._last == ord("\n") and byte[0] != ord("o")
        self.lines += byte[0] == ord("\n")
        self._last = byte[0]


class _Poll:
    def __init__(self, terminal: _Terminal) -> None:
        self._terminal = terminal

    def register(self, stream: object, events: int) -> None:
        self._writes = events == _Terminal.POLLOUT

    def ipoll(self, timeout_ms: int) -> tuple[int, ...]:
        return (1,) if self._writes or self._terminal.typed.tell() < len(_COMMANDS) else ()


def _works(script: measurements.Script, terminal: _Terminal) -> bool:
    boot: Any = __import__("radfan.boot", None, None, ["step"])
    asked, each_time = 0, _COMMANDS.count(b"\r")
    boot.step()
    scheduler = boot.controller.scheduler
    for done in range(_PASSES):
        scheduler.run_pass()
        scheduler.run_chores()
        script.advance()
        if done >= _FIRST_COMMAND_PASS and terminal.lines == asked:
            terminal.typed.seek(0)
            asked += each_time
    __import__("radfan.pause")  # An update must still be able to begin.
    whole = boot.controller.mode == "normal" and not boot.controller.health.errors
    recorded = not script.spec["records"] or "r0" in os.listdir("radfan_drives")
    return whole and recorded and terminal.lines >= 2 * each_time and not terminal.refusals


def run(path: str, free_kb: int) -> None:
    script, terminal = measurements.Script(path), _Terminal()
    measurements.install(script)
    modules: Any = sys.modules
    modules["select"] = modules["sys"].stdin = modules["sys"].stdout = terminal
    _gc.collect()
    taken = bytearray(_gc.mem_free() - 1024 * free_kb)
    try:
        works = _works(script, terminal)
    except (MemoryError, OSError, machine.Restarted):
        works = False
    del taken
    print(json.dumps({"works": works}))
