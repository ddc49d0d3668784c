"""The unchanged firmware on fake pins, wired to the model."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from radfan_tools.config.pack import config_files
from radfan_tools.fake.tracer import Tracer
from radfan_tools.logs.drive import Stimulus
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.sim.car.vehicle import Vehicle
from radfan_tools.sim.electrics import car_spec, stimulus
from radfan_tools.sim.on_cpython import SourceFirmware
from radfan_tools.sim.scenario import Scenario
from radfan_tools.sim.trace import Row

_STEP_MS = 250


def _agenda(scenario: Scenario) -> Iterator[Stimulus]:
    steps: Iterator[Any] = (
        happening
        for time_ms, step in scenario.steps()
        for happening in [(time_ms, "obey", step), (time_ms, step.event)]
        if happening[1]
    )
    ticks = ((time_ms, "tick") for time_ms in range(0, scenario.duration, _STEP_MS))
    yield from heapq.merge(steps, ticks, key=lambda happening: happening[0])
    yield (scenario.duration, "end")


class ClosedLoop(Tracer):
    def __init__(
        self, installation: AnyInstallation, scenario: Scenario, emit: Callable[[Row], None]
    ) -> None:
        self._installation = installation
        self._vehicle = Vehicle(installation, scenario)
        self._wires: dict[str, Value] = {}
        self._emit_row = emit
        firmware = SourceFirmware(config_files(installation), has_console=False)
        super().__init__(car_spec(installation), firmware, _agenda(scenario), self._take)
        self._vehicle.set_outputs(self.outputs)
        self._update_wires()

    def apply(self, happening: Sequence[Any]) -> None:
        if happening[0] not in ("tick", "obey"):
            super().apply(happening)
            return
        self._vehicle.advance(self.chip.now_us // 1000)
        if happening[0] == "obey":
            self._vehicle.obey(happening[1])
            if self.supply:
                super().apply(("key", self._vehicle.key_on))
        self._vehicle.react(self.powered)
        self._update_wires()

    def _update_wires(self) -> None:
        wires = self._vehicle.wires()
        for name, value in wires.items():
            if value != self._wires.get(name):
                super().apply(stimulus(self._installation, name, value))
        self._wires = wires

    def on_outputs_changed(self) -> None:
        self._vehicle.advance(self.chip.now_us // 1000)
        self._vehicle.set_outputs(self.outputs)
        super().on_outputs_changed()

    def _take(self, recorded: list[Any]) -> None:
        self._vehicle.advance(recorded[0])
        self._emit_row(Row._make([*recorded, self._vehicle.columns()]))


def simulate(
    installation: AnyInstallation, scenario: Scenario, emit: Callable[[Row], None]
) -> None:
    ClosedLoop(installation, scenario, emit).play()
