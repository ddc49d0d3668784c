"""The full firmware: the parts of one installation, joined in the order that data flows."""

import gc

from micropython import const

from radfan.console.loader import ConsoleLoader
from radfan.core.car_state import CarState
from radfan.core.hooks import Hooks
from radfan.core.readings import Readings
from radfan.features.history import History
from radfan.features.kit import Kit
from radfan.hal.clock import Clock
from radfan.inputs.switches import Switches
from radfan.outputs.base import Output
from radfan.parts import part
from radfan.runtime.builders import build_fan, build_sensors
from radfan.runtime.control import Control
from radfan.runtime.health import Health
from radfan.runtime.scheduler import Scheduler
from radfan.storage import backup
from radfan.storage.config import Config
from radfan.supervisor.base import Supervisor

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from radfan.console.overrides import Overrides
    from radfan.features.probe import Probe
    from radfan.features.recorder.loader import RecorderLoader
    from radfan.features.recorder.recorder import Recorder
    from radfan.inputs.can.bus import CanBus

_SETTLED_AFTER_ROUNDS = const(5)  # A median's worth of samples.
_APPROVE_AFTER_MS = const(4000)
_REST_OF_BOOT_BYTES = const(110_000)  # With less, the recorder would find only small holes.


class Controller(Control):
    def __init__(
        self,
        config: Config,
        settings: dict,
        health: Health,
        readings: Readings,
        outputs: dict[str, Output],
        feed_watchdog: "Callable[[], None]",
        clock: Clock,
    ) -> None:
        in_order = [outputs[name] for name, _ in settings["outputs"]]
        super().__init__(config, health, in_order, "normal")
        faults, memory, hooks = health.faults, health.memory, Hooks()
        power_on = memory.claim(settings["owner"])
        self.readings = readings
        self.reading_names: list[str] = settings["readings"]
        self.outputs = outputs
        car = self.car = CarState()

        switches = Switches(settings["switches"], readings)
        suspects = memory.get(backup.SENSORS)
        self.bus: CanBus | None = None
        if spec := settings["can"]:
            self.bus = part(spec)(spec, readings, car, faults, hooks)
        self.sensors = build_sensors(settings, self.bus, readings, car, faults, hooks, suspects)
        for sensor in self.sensors if health.was_paused else ():
            sensor.note_pause()
        del settings["can"], settings["sensors"]
        if gc.mem_free() < _REST_OF_BOOT_BYTES:
            gc.collect()
        fans = self.fans = [build_fan(spec, car) for spec in settings["fans"]]
        spec = settings["supervisor"]
        self.supervisor: Supervisor = part(spec)(spec, fans, readings, car, faults, memory, hooks)
        self.supervisor.recall(health.downtime_ms, power_on)

        self._fan_outputs = [(fan, outputs[fan.name]) for fan in fans]
        self.history = History(self.reading_names, readings, car, faults, self._fan_outputs, hooks)
        kit = Kit(readings, car, faults, fans, outputs, self.history, hooks)
        self.features: list[object] = [part(spec)(spec, kit) for spec in settings["jobs"]]
        self.probe: Probe | None = None
        if spec := settings["probe"]:
            self.probe = part(spec)(spec, kit, self.sensors)
        self.recorder: Recorder | None = None
        self.recorder_loader: RecorderLoader | None = None
        if recording := settings["recorder"]:
            from radfan.features.recorder import loader

            event = "power_cycle" if power_on else health.restarted_by
            self.recorder_loader = loader.RecorderLoader(
                lambda: self._start_recorder(recording, kit, event)
            )
        self._console_loader = ConsoleLoader(self)

        self.busy = False  # An output is part-way to its level.
        self._overrides: Overrides | None = None
        self._rounds = self._up_ms = 0
        self._approved = False
        self._after_decision = hooks.decisions
        hooks.samples.append(self._review)
        hooks.chores.append(self._approve)
        hooks.chores.append(self._load_the_rest)
        self.scheduler = Scheduler(self, switches.poll, hooks, feed_watchdog, clock)

    def _load_the_rest(self, may_write: bool) -> None:
        loader = self.recorder_loader
        if not loader or loader.done:
            self._console_loader.chore(may_write)
        elif may_write:
            loader.step()

    def _start_recorder(self, spec: dict, kit: Kit, event: str) -> None:
        missed_ms = self.health.downtime_ms + self._up_ms
        self.recorder = part(spec)(spec, kit, self.sensors, event, missed_ms)

    def full(self) -> "Controller":
        return self

    def run_forever(self) -> None:
        self.scheduler.run_forever()

    def is_cooling(self) -> bool:
        return any(fan.level or fan.wanted_level for fan in self.fans)

    def stop(self) -> None:
        Control.stop(self)
        self.history.save_faults()

    def decide_through(self, overrides: "Overrides | None") -> None:
        """The bench's hook: until it is given None, every decision goes through these."""
        self._overrides = overrides

    def decide(self, elapsed_ms: int, since_driven_ms: int) -> None:
        if self._overrides:
            self._overrides.decide(self.busy, elapsed_ms)
        else:
            self.supervisor.update(self.busy, elapsed_ms)
        self.drive(since_driven_ms)
        for hook in self._after_decision:
            hook(elapsed_ms)

    def drive(self, elapsed_ms: int) -> None:
        """After each decision, and in every pass while an output is part-way."""
        busy = False
        for fan, output in self._fan_outputs:
            output.drive(fan.level, elapsed_ms)
            busy = busy or output.busy
        self.busy = busy

    def remember(self) -> None:
        if not self._overrides:  # Nothing that an override causes may outlast it.
            self.supervisor.remember()

    def _review(self, elapsed_ms: int) -> None:
        if not self._overrides:
            self.health.note_running(self.car.key_on, self.car.cooling, elapsed_ms)
        if self._up_ms < _APPROVE_AFTER_MS:
            self._up_ms += elapsed_ms
        pending = False
        suspects = 0
        bit = 1
        for sensor in self.sensors:
            pending = pending or sensor.reading.pending
            if sensor.false_cold and sensor.false_cold.suspect:
                suspects |= bit
            bit <<= 1
        self.health.memory.put(backup.SENSORS, suspects & 0xFF)
        if not self.readings.settled:
            # A sensor that is failing takes longer, and only the rules that need it wait for it.
            self._rounds += 1
            self.readings.settled = self._rounds >= _SETTLED_AFTER_ROUNDS or not pending

    def _approve(self, may_write: bool) -> None:
        if may_write and not self._approved and self._up_ms >= _APPROVE_AFTER_MS:
            self._approved = True
            self.config.approve()
