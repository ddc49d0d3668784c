"""Chooses the configuration to run, and builds the one controller from it."""

from radfan.core import reasons
from radfan.hal import chip, tracebacks
from radfan.hal.clock import Clock
from radfan.outputs.base import Output
from radfan.parts import part
from radfan.runtime.controller import Controller
from radfan.runtime.health import Health
from radfan.storage.config import Config


def _no_settings() -> dict:
    """It drives nothing, and keeps its console."""
    nothing = ("readings", "failed", "outputs", "switches", "sensors", "fans", "followers")
    settings: dict = dict.fromkeys(nothing + ("can", "ads1115", "probe", "recorder"), ())
    settings["supervisor"] = {"type": "supervisor.base:Supervisor"}
    settings["jobs"] = [{"type": "features.blinker:Blinker"}]
    settings["owner"] = 0
    return settings


def build(health: Health, outputs: list[Output]) -> Controller | None:
    """None is a service pause. Each output joins `outputs` as it is built, in case this fails."""
    if health.service:
        from radfan.runtime.pause import begin_service

        begin_service(health.memory)
        return None
    feed = chip.start_watchdog(chip.WATCHDOG_MS).feed
    tracebacks.make_room()
    config = Config()
    health.booted_on_trial = config.on_trial
    settings, mode = config.take_settings(), reasons.NORMAL
    health.faults.add("P0601").active = config.damaged
    if settings is None:
        settings, mode = _no_settings(), reasons.NO_CONFIGURATION
    elif health.needs_minimal_mode:
        settings.update(settings["minimal"])
        mode = reasons.MINIMAL_MODE
    if config.on_trial and mode != reasons.NORMAL:
        health.forgive()  # The slot that takes over has done nothing wrong.
        chip.restart()

    # Outputs come first, so that they are off before the rest is even built.
    by_name = {}
    for name, spec in settings["outputs"]:
        by_name[name] = part(spec)(spec)
        outputs.append(by_name[name])
    if health.was_paused:
        from radfan.runtime.pause import end_service

        end_service()
        feed()
    controller = Controller(config, settings, mode, health, by_name, feed, Clock())
    feed()
    return controller
