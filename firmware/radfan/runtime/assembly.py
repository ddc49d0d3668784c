"""Chooses what is to be in control, and builds the full firmware from its configuration."""

import gc

from radfan.core.readings import Readings  # First, so that the configuration's names are interned.
from radfan.hal import chip
from radfan.hal.clock import Clock
from radfan.parts import part
from radfan.runtime.control import Control
from radfan.runtime.health import Health
from radfan.storage.config import Config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.outputs.base import Output


def build(health: Health, outputs: "list[Output]") -> Control | None:
    """None is a service pause. Each output joins `outputs` as it is built, in case this fails."""
    if health.service or health.was_paused:
        from radfan.runtime import pause

        if health.service:
            pause.begin_service(health.memory)
            return None
        pause.end_service()
    feed = chip.start_watchdog(chip.WATCHDOG_MS).feed
    config = Config()
    settings = config.take_settings()
    health.faults.add("P0601").active = config.damaged
    if settings is None or health.needs_minimal_mode:
        if config.on_trial:
            health.forgive()  # The slot that takes over has done nothing wrong.
            chip.restart()
        from radfan.runtime.minimal import MinimalMode

        return MinimalMode(config, settings, health, outputs, feed)
    if not config.on_trial:
        health.note_starting()

    gc.collect()  # Left until the heap is full, a collection leaves only small holes.

    # Outputs come first, so that they are off before the rest even loads.
    by_name = {}
    for name, spec in settings["outputs"]:
        by_name[name] = part(spec)(spec)
        outputs.append(by_name[name])

    clock = Clock()  # The rest takes most of a second, which resumed timers must count.
    feed()
    from radfan.runtime.controller import Controller

    controller = Controller(config, settings, health, Readings(), by_name, feed, clock)
    feed()
    settings.clear()  # Its tables take more room than the recorder does.
    gc.collect()
    return controller
