"""Joins inputs, supervisor and outputs into one installation."""

from micropython import const

from radfan import backup
from radfan.health import Health
from radfan.history import History
from radfan.inputs.readings import Readings
from radfan.inputs.switches import Switches
from radfan.outputs.base import Output
from radfan.parts import attribute, part
from radfan.supervisor.fan import Fan

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.inputs.analogue import AnalogueSensor
    from radfan.scheduler import Job


class Controller:
    def __init__(self, config: dict, outputs: dict[str, Output], health: Health) -> None:
        self.health = health
        self.outputs = outputs
        self.faults = faults = health.faults
        self.readings = readings = Readings()
        self.fans = [Fan(spec, part(spec["strategy"])(spec["strategy"])) for spec in config["fans"]]
        if len(self.fans) == 2:
            self.fans[0].other, self.fans[1].other = self.fans[1], self.fans[0]
        spec = config["supervisor"]
        self.supervisor = part(spec)(
            spec, self.fans, readings, faults, health.memory, health.downtime_ms
        )
        # Methods are bound ahead where a pass calls them: finding one by name is slow.
        self._fan_outputs = [(f, outputs[f.name], outputs[f.name].drive) for f in self.fans]
        self._signals = [
            (attribute(self.supervisor, flag), outputs[name])
            for name, flag in config["signals"].items()
        ]
        self.switches = Switches(config["switches"], readings)
        self.sensors: list[AnalogueSensor] = [
            part(spec)(spec, readings, faults) for spec in config["sensors"]
        ]
        not_cold_bits = health.memory.get(backup.SENSORS)
        for i, sensor in enumerate(self.sensors):
            sensor.not_cold = bool(not_cold_bits >> i & 1)
        # A fault that has come through a requested reset is no new occurrence.
        if not health.just_failed:
            health.fault.counted = health.fault.active
        self.history = History(config, self)
        self.slow_jobs: list[Job] = [sensor.sample for sensor in self.sensors]
        self.slow_jobs += [self.history.sample, self._review]
        self.slow_jobs += [part(spec)(spec, self).sample for spec in config["jobs"]]
        self._chores = self.supervisor.chores + [self.history.chore]
        self.busy = False

    def drive(self, elapsed_ms: int) -> None:
        """After each decision, and in every pass while an output is part-way."""
        busy = False
        for fan, output, drive in self._fan_outputs:
            drive(fan.level, elapsed_ms)
            busy = busy or output.busy
        self.busy = busy
        for flag, output in self._signals:
            output.drive(getattr(self.supervisor, flag), elapsed_ms)

    def _review(self, elapsed_ms: int) -> None:
        readings = self.readings
        self.health.note_running(readings.ignition, elapsed_ms)
        settled = True
        not_cold_bits = 0
        bit = 1
        for sensor in self.sensors:
            if sensor.reading.value is None and not sensor.reading.failed:
                settled = False
            if sensor.not_cold:
                not_cold_bits |= bit
            bit <<= 1
        readings.settled = settled
        self.health.memory.put(backup.SENSORS, not_cold_bits)

    def chores(self) -> None:
        # A flash write can stall the chip, so none may start in the middle of a relay sequence.
        may_write = not self.busy
        for chore in self._chores:
            chore(may_write)
