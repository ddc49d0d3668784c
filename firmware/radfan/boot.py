"""From `main.py` to the running loop, and what happens when that loop dies."""

import gc

from radfan import record
from radfan.hal import chip, flash
from radfan.health import Health
from radfan.parts import part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.controller import Controller
    from radfan.outputs.base import Output
    from radfan.scheduler import Scheduler

# The running controller, for whatever reports on it.
controller: "Controller | None" = None


def run() -> None:
    health = Health()
    outputs: list[Output] = []
    try:
        scheduler = start(health, outputs)
        gc.collect()
        scheduler.run_forever()
    except Exception:
        health.note_crash()
        # An ESP32 can keep its pins through a reset.
        for output in outputs:
            output.release()
        chip.restart()


def start(health: Health, outputs: "list[Output]") -> "Scheduler":
    """Build everything. Outputs come first, so that they are off before the rest even loads."""
    global controller
    watchdog = chip.start_watchdog()
    config = record.unpack(record.CONFIG_KIND, flash.read(record.CONFIG_FILE))
    if config is None:
        raise ValueError("the configuration is missing, damaged or of another version")
    for spec in [fan["output"] for fan in config["fans"]] + config["signals"]:
        outputs.append(part(spec)(spec))

    from radfan.controller import Controller
    from radfan.scheduler import Scheduler

    controller = Controller(config, outputs, health)
    return Scheduler(controller.control, controller.slow_jobs, controller.chores, watchdog.feed)
