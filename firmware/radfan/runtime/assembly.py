"""Builds the running firmware from its configuration. It is freed once that is done."""

from radfan.hal import chip
from radfan.hal.clock import Clock
from radfan.parts import attribute, borrow, part
from radfan.runtime.health import Health
from radfan.storage import backup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from radfan.outputs.base import Output
    from radfan.runtime.controller import Controller


def build(health: Health, outputs: "dict[str, Output]") -> "Any":
    """Whatever is to be in control, with a `scheduler` to run; or None for a service pause."""
    if health.service:
        borrow("runtime.pause").pause(borrow("storage.config").load()[0])
        return None
    feed = chip.start_watchdog(chip.WATCHDOG_MS).feed
    config = borrow("storage.config")
    settings, damaged = config.load()
    health.faults.add("P0601").active = damaged
    if settings is None or health.hopeless:
        if config.on_trial():
            health.forgive()  # The slot that takes over has done nothing wrong.
            chip.restart()
        from radfan.runtime.minimal import MinimalMode

        return MinimalMode(settings, health, feed)

    # Outputs come first, so that they are off before the rest even loads.
    for name, spec in settings["outputs"]:
        outputs[name] = part(spec)(spec)

    clock = Clock()  # The rest takes most of a second, which resumed timers must count.
    feed()
    controller = _controller(settings, outputs, health)
    feed()
    from radfan.runtime.scheduler import Scheduler

    controller.scheduler = Scheduler(controller, feed, clock)
    return controller


def _controller(settings: dict, outputs: "dict[str, Output]", health: Health) -> "Controller":
    from radfan.console.loader import Doorbell
    from radfan.core.readings import Reading, Readings
    from radfan.features.history import History
    from radfan.inputs.switches import Switches
    from radfan.runtime.controller import Controller
    from radfan.supervisor.fan import Fan

    controller = Controller()
    controller.health = health
    controller.outputs = outputs
    controller.busy = False
    faults = controller.faults = health.faults
    readings = controller.readings = Readings()
    for name in settings["readings"]:
        if not hasattr(readings, name):
            setattr(readings, name, Reading() if name in settings["measured"] else False)
    fans = controller.fans = []
    for spec in settings["fans"]:
        strategy = part(spec["strategy"])(spec["strategy"])
        for extra in spec["extras"]:
            strategy = part(extra)(extra, strategy, faults)
        fans.append(Fan(spec, strategy))
    fans[0].other, fans[-1].other = fans[-1], fans[0]
    spec = settings["supervisor"]
    supervisor = part(spec)(spec, fans, readings, faults, health.memory, health.downtime_ms)
    controller.supervisor = supervisor
    # Methods are bound ahead where a pass calls them: finding one by name is slow.
    controller.fan_outputs = [(fan, outputs[fan.name], outputs[fan.name].drive) for fan in fans]
    controller.signals = [
        (attribute(supervisor, flag), outputs[name]) for name, flag in settings["signals"].items()
    ]
    controller.poll = Switches(settings["switches"], readings).poll
    controller.finish_lap = Clock.finish_lap
    controller.sensors = [part(spec)(spec, controller) for spec in settings["sensors"]]
    for i, sensor in enumerate(controller.sensors):
        sensor.not_cold = bool(health.memory.get(backup.SENSORS) >> i & 1)
    # A fault that has come through a requested reset is no new occurrence.
    health.fault.counted = health.fault.active and not health.just_failed
    history = controller.history = History(settings, controller)
    controller.slow_jobs = [sensor.sample for sensor in controller.sensors]
    controller.slow_jobs += [history.sample, controller.review]
    controller.quick_jobs = []
    jobs = [part(spec)(spec, controller) for spec in settings["jobs"]]
    controller.slow_jobs += [job.sample for job in jobs if hasattr(job, "sample")]
    controller.chore_list = supervisor.chores + [history.chore, Doorbell(controller).chore]
    return controller
