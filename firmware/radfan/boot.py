"""From `main.py` to the running loop, and what happens when that loop dies."""

import gc

from micropython import const

from radfan.hal import chip
from radfan.parts import borrow
from radfan.runtime.health import Health

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from radfan.outputs.base import Output

# Whatever is in control, for whatever reports on it.
controller: "Any" = None


def run() -> None:
    global controller
    health = Health()
    outputs: dict[str, Output] = {}
    try:
        controller = borrow("runtime.assembly").build(health, outputs)
        if controller:
            gc.collect()
            controller.scheduler.run_forever()
    except KeyboardInterrupt:
        print("radfan has stopped. The watchdog will restart it.")
    except Exception:
        health.note_failure()
        try:
            # An ESP32 can keep its pins through a reset.
            for name in sorted(outputs):
                outputs[name].release()
        finally:
            chip.restart()
