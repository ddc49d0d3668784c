"""From `main.py` to the running loop, and what happens when that loop dies."""

import gc

from micropython import const

from radfan.hal import chip
from radfan.health import Health
from radfan.parts import borrow, part

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from radfan.outputs.base import Output
    from radfan.scheduler import Scheduler

# Whatever is in control, for whatever reports on it.
controller: "Any" = None


def run() -> None:
    health = Health()
    outputs: dict[str, Output] = {}
    try:
        loop = start(health, outputs)
        gc.collect()
        loop.run_forever()
    except Exception:
        health.note_failure()
        try:
            # An ESP32 can keep its pins through a reset.
            for name in sorted(outputs):
                outputs[name].release()
        finally:
            chip.restart()


def start(health: Health, outputs: "dict[str, Output]") -> "Scheduler | Any":
    """Build everything. Outputs come first, so that they are off before the rest even loads."""
    global controller
    watchdog = chip.start_watchdog()
    settings, damaged = borrow("config").load()
    health.faults.add("P0601").active = damaged
    if settings is None or health.hopeless:
        if borrow("config").on_trial():
            chip.restart()
        from radfan.minimal import MinimalMode

        controller = MinimalMode(settings, health, watchdog.feed)
        return controller

    for name, spec in settings["outputs"]:
        outputs[name] = part(spec)(spec)

    from radfan.controller import Controller
    from radfan.scheduler import Scheduler

    controller = Controller(settings, outputs, health)
    return Scheduler(controller, watchdog.feed)
