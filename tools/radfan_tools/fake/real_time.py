"""One boot of the virtual board, in real time. A reset ends the process; the host starts anew.

The console is on stdin and stdout. Two more pipes carry JSON lines: stimuli in, reports out.
"""

import builtins
import json
import select
import sys
import time

from .chip import Chip, Reset
from .repl import Repl, forget_modules
from .rig import Firmware, Rig

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_time: "Any" = time
_vfs: "Any" = __import__("vfs")
_SECTOR_BYTES = 4096
_ERASED = b"\xff" * _SECTOR_BYTES  # A file that was left open is closed with the heap locked.


class _FlashFile:
    """A block device for littlefs. Killing the process is a real power cut to it."""

    def __init__(self, path: str) -> None:
        self._file = open(path, "r+b")  # noqa: SIM115
        self._sectors = self._file.seek(0, 2) // _SECTOR_BYTES

    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        self._file.seek(block * _SECTOR_BYTES + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block: int, buffer: bytes, offset: int = 0) -> None:
        self._file.seek(block * _SECTOR_BYTES + offset)
        self._file.write(buffer)

    def ioctl(self, operation: int, argument: int) -> int:
        if operation == 6:
            self.writeblocks(argument, _ERASED)
        return self._sectors if operation == 4 else _SECTOR_BYTES if operation == 5 else 0


def _poll_for(stream: "Any", events: int) -> "Any":
    poll = select.poll()
    poll.register(stream, events)
    return poll


class VirtualBoard(Rig):
    def __init__(self, stimuli_fd: int, reports_fd: int) -> None:
        self._stimuli = open(stimuli_fd, "rb")  # noqa: SIM115
        self._reports = open(reports_fd, "wb")  # noqa: SIM115
        self._setup = json.loads(self._stimuli.readline())
        self._stimulus_waiting = _poll_for(self._stimuli, select.POLLIN)
        self._byte_waiting = _poll_for(sys.stdin, select.POLLIN)
        self._room_to_write = _poll_for(sys.stdout, select.POLLOUT)
        self._running = False
        self._reported: Any = None
        super().__init__(self._setup["rig"], Firmware())
        chip: Any = self.chip
        chip.reset_cause = self._setup["cause"]
        chip.scratch, chip.rtc_memory = self._setup["scratch"], bytes(self._setup["rtc_memory"])
        chip.feed_watchdog = self._feed
        self._simulate, chip.run_for = chip.run_for, self._pass_time
        self._last_us = _time.ticks_us()
        for stimulus in self._setup["stimuli"]:
            self.apply(stimulus)

    def _report(self, **report: object) -> None:
        self._reports.write(json.dumps(report).encode() + b"\n")

    def _feed(self) -> None:
        # The host keeps the watchdog, so that it also bites a loop that never yields.
        self._report_state()
        self._report(watchdog_us=self.chip.watchdog_us)

    def _report_state(self) -> None:
        chip = self.chip
        interruptible = self._running and chip.usb.interrupt_char == 3
        state = [list(chip.scratch), list(chip.rtc_memory), self.outputs, interruptible]
        if state != self._reported:
            self._reported = state
            self._report(state=state)

    def on_outputs_changed(self) -> None:
        self._report_state()

    def _set_running(self, running: bool) -> None:
        self._running = running
        self.chip.usb.interrupt_char = 3
        self._report_state()

    def _pass_time(self, duration_us: int) -> None:
        """A board that is hurried counts only what it was asked to, however busy the host is."""
        usb, speed = self.chip.usb, self._setup["speed"]
        end_us = _time.ticks_us() + duration_us // speed
        while True:
            self._report_state()
            usb.host_reads = bool(self._room_to_write.poll(0))
            if usb.received_by_host and usb.host_reads:
                sys.stdout.buffer.write(usb.received_by_host[:2048])
                usb.received_by_host = usb.received_by_host[2048:]
            while usb.has_space() and self._byte_waiting.poll(0):
                usb.send(sys.stdin.buffer.read(1) or sys.exit())
            while self._stimulus_waiting.poll(0):
                self.apply(json.loads(self._stimuli.readline() or sys.exit()))
            now_us = _time.ticks_us()
            self._simulate(
                now_us - self._last_us if speed == 1 else duration_us * (now_us >= end_us)
            )
            self._last_us = now_us
            if now_us >= end_us:
                return
            _time.sleep_us(min(end_us - now_us, 5000))

    def _print(self, *words: object, sep: str = " ", end: str = "\n") -> None:
        self.chip.usb.say(sep.join(str(word) for word in words) + end)

    def run(self) -> None:
        flash = _FlashFile(self._setup["flash"])
        _vfs.umount("/")
        _vfs.mount(_vfs.VfsLfs2(flash, progsize=256), "/")
        sys.modules.update(self.modules)
        setattr(builtins, "print", self._print)  # noqa: B010
        keep = set(sys.modules)
        repl = Repl(self.chip.usb, f"MicroPython; {self.chip.spec['machine']}\n", self._set_running)
        try:
            while True:
                _soft_reset(self.chip, repl, keep)
                try:
                    repl.run()
                except KeyboardInterrupt:  # It came just too late for the code that it was for.
                    repl.run()
        except Reset as reset:
            self._pass_time(0)
            self._report(reset=reset.cause)


def _soft_reset(chip: Chip, repl: Repl, keep: "set[str]") -> None:
    forget_modules(keep)
    sys.path[:] = ["", "/lib"]
    repl.names = {"__name__": "__main__"}
    chip.stop_timer()
    for pad in chip.pads.values():
        pad.drop_interrupt()
    for name in ("boot.py",) if repl.raw else ("boot.py", "main.py"):
        try:
            with open(name) as file:
                source = file.read()
        except OSError:
            continue
        repl.execute(source)
