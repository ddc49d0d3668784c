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
# Held back meanwhile, so that the console still fits afterwards. It takes about 22 KB.
_PIECES = const(14)
_PIECE_BYTES = const(2000)


class RecorderLoader:
    """A board with no room for the recorder does without it, and keeps its console."""

    def __init__(self, start: "Callable[[], None]") -> None:
        self._start = start
        self._loaded = 0
        self._held_back: list[bytearray] = []
        self.done = False

    def step(self) -> None:
        try:
            while len(self._held_back) < _PIECES:
                self._held_back.append(bytearray(_PIECE_BYTES))
            if self._loaded < len(_MODULES):
                __import__("radfan." + _MODULES[self._loaded])
                self._loaded += 1
                return
            self._start()
        except (OSError, MemoryError):  # Anything else is a bug, which must roll an update back.
            pass
        self._held_back.clear()
        self.done = True
