"""Joins inputs, supervisor and outputs into one installation."""

from radfan import backup
from radfan.health import Health
from radfan.inputs.readings import Readings
from radfan.inputs.switches import Switches
from radfan.outputs.base import Output
from radfan.parts import part
from radfan.supervisor.fan import Fan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.inputs.analogue import AnalogueSensor
    from radfan.scheduler import Job

# Sensors are sampled this often, so deciding more often would decide the same.
_DECIDE_EVERY_MS = 100


class Controller:
    def __init__(self, config: dict, outputs: list[Output], health: Health) -> None:
        """`outputs` are those of `config["fans"]`, then those of `config["signals"]`."""
        self._health = health
        self.faults = faults = health.faults
        self.readings = readings = Readings()
        self.fans = [Fan(spec, part(spec["strategy"])(spec["strategy"])) for spec in config["fans"]]
        if len(self.fans) == 2:
            self.fans[0].other, self.fans[1].other = self.fans[1], self.fans[0]
        spec = config["supervisor"]
        self.supervisor = part(spec)(
            spec, self.fans, readings, faults, health.memory, health.downtime_ms
        )
        self._fan_outputs = list(zip(self.fans, outputs))
        self._signals = [
            (spec["follows"], output)
            for spec, output in zip(config["signals"], outputs[len(self.fans) :])
        ]
        self._switches = Switches(config["switches"], readings)
        self.sensors: list[AnalogueSensor] = [
            part(spec)(spec, readings, faults) for spec in config["sensors"]
        ]
        not_cold_bits = health.memory.get(backup.SENSORS) or 0
        for i, sensor in enumerate(self.sensors):
            sensor.not_cold = bool(not_cold_bits >> i & 1)
        self.slow_jobs: list[Job] = [sensor.sample for sensor in self.sensors]
        self.slow_jobs.append(self._review)
        for fan, fan_spec in zip(self.fans, config["fans"]):
            for spec in fan_spec["monitors"]:
                self.slow_jobs.append(part(spec)(spec, readings, faults, fan).sample)
        spec = config["command"]
        if spec:
            self.slow_jobs.append(part(spec)(spec, readings, self.supervisor).sample)
        self._waited_ms = 0
        self.busy = False

    def control(self, elapsed_ms: int) -> None:
        """Decide at once when a switch moves or an output is part-way, else every 100 ms."""
        elapsed_ms += self._waited_ms
        if not (self._switches.poll() or self.busy or elapsed_ms >= _DECIDE_EVERY_MS):
            self._waited_ms = elapsed_ms
            return
        self._waited_ms = 0
        self.supervisor.update(self.busy, elapsed_ms)
        busy = False
        for fan, output in self._fan_outputs:
            output.drive(fan.level, elapsed_ms)
            busy = busy or output.busy
        self.busy = busy
        for name, output in self._signals:
            output.drive(getattr(self.supervisor, name), elapsed_ms)

    def _review(self, elapsed_ms: int) -> None:
        readings = self.readings
        self._health.note_ignition(readings.ignition)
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
        self._health.memory.put(backup.SENSORS, not_cold_bits)

    def chores(self) -> None:
        """A flash write can stall the chip, so none starts in the middle of a relay sequence."""
        if not self.busy:
            for chore in self.supervisor.chores:
                chore()
