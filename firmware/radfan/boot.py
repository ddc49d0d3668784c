"""From `main.py` to the running loop, and what happens when that loop ends."""

from micropython import const

from radfan.hal import chip
from radfan.runtime.health import Health

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.outputs.base import Output
    from radfan.runtime.control import Control

# Whatever is in control, for whatever reports on it.
controller: "Control | None" = None


def run() -> None:
    """However control ends, every output is left in its safe state."""
    global controller
    health = Health()
    outputs: list[Output] = []
    try:
        from radfan.runtime.assembly import build

        controller = build(health, outputs)
        if controller:
            controller.run_forever()
    except KeyboardInterrupt:
        _release(outputs)
        print("radfan has stopped. The watchdog will restart it.")
    except Exception:
        health.note_failure()
        try:
            _release(outputs)  # An ESP32 can keep its pins through a reset.
        finally:
            chip.restart()


def _release(outputs: "list[Output]") -> None:
    for output in reversed(outputs):
        output.release()
