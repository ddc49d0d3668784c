"""Loads the recorder between the first passes, while the sensors are still being sampled."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_MODULES = (
    "storage.summary",
    "storage.drive_files",
    "features.recorder.channels",
    "features.recorder.saver",
    "features.recorder.tally",
    "features.recorder.tape",
    "features.recorder.recorder",
)
_CONSOLE_BYTES = const(16_000)  # In one piece. The rest of it fits the heap's small holes.


class RecorderLoader:
    """A board with no room for the recorder does without it, and keeps its console."""

    def __init__(self, start: "Callable[[], None]") -> None:
        self._start = start
        self._loaded = 0
        self._held_back = bytearray()
        self.done = False

    def step(self) -> None:
        try:
            self._held_back = self._held_back or bytearray(_CONSOLE_BYTES)
            if self._loaded < len(_MODULES):
                __import__("radfan." + _MODULES[self._loaded])
                self._loaded += 1
                return
            self._start()
        except Exception:  # A recording is not worth a restart.
            pass
        self._held_back = bytearray()
        self.done = True
