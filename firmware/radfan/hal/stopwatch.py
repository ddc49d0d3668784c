"""Times a function, in microseconds."""

from time import ticks_diff, ticks_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Stopwatch:
    def __init__(self, function: "Callable[[], None]") -> None:
        self._function = function
        self.mean_us = self.worst_us = 0

    def run(self) -> None:
        started = ticks_us()
        self._function()
        took_us = ticks_diff(ticks_us(), started)
        self.mean_us += (took_us - self.mean_us) // 32 if self.mean_us else took_us
        if took_us > self.worst_us:
            self.worst_us = took_us
