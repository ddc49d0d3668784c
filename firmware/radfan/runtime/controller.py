"""The parts of one installation, and the jobs that join them."""

from micropython import const

from radfan.storage import backup

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from radfan.core.faults import Faults
    from radfan.core.readings import Readings
    from radfan.features.history import History
    from radfan.hal.clock import Clock
    from radfan.inputs.sensor import AnalogueSensor
    from radfan.outputs.base import Output
    from radfan.runtime.health import Health
    from radfan.runtime.scheduler import Job, Scheduler
    from radfan.supervisor.fan import Fan


class Controller:
    """`assembly` fills it in. A constructor's code would stay in memory for good."""

    health: "Health"
    faults: "Faults"
    readings: "Readings"
    poll: "Callable[[], bool]"  # It starts every pass. True if a switch has moved.
    finish_lap: "Callable[[Clock, int], None]"
    sensors: "list[AnalogueSensor]"
    fans: "list[Fan]"
    supervisor: "Any"
    outputs: "dict[str, Output]"
    fan_outputs: "list[tuple[Fan, Output, Callable[[int, int], None]]]"
    signals: "list[tuple[str, Output]]"
    history: "History"
    slow_jobs: "list[Job]"
    quick_jobs: "list[Job]"  # They join every share of the slow ones.
    chore_list: "list[Callable[[bool], None]]"
    scheduler: "Scheduler"
    busy: bool

    def drive(self, elapsed_ms: int) -> None:
        """After each decision, and in every pass while an output is part-way."""
        busy = False
        for fan, output, drive in self.fan_outputs:
            drive(fan.level, elapsed_ms)
            busy = busy or output.busy
        self.busy = busy
        for flag, output in self.signals:
            output.drive(getattr(self.supervisor, flag), elapsed_ms)

    def review(self, elapsed_ms: int) -> None:
        readings = self.readings
        self.health.note_running(readings.ignition, elapsed_ms)
        settled = True
        not_cold_bits = 0
        bit = 1
        for sensor in self.sensors:
            if sensor.reading.value is None and not (sensor.reading.failed or sensor.asleep):
                settled = False
            if sensor.not_cold:
                not_cold_bits |= bit
            bit <<= 1
        readings.settled = settled
        self.health.memory.put(backup.SENSORS, not_cold_bits)

    def chores(self) -> None:
        # A flash write can stall the chip, so none may start in the middle of a relay sequence.
        may_write = not self.busy
        for chore in self.chore_list:
            chore(may_write)
