"""What the presets with stages of speed share: settings named by stage, and their wording."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from radfan_tools.presets.installation import Installation
from radfan_tools.presets.vehicle import VehiclePreset, VehicleT, describe_band
from radfan_tools.presets.vehicle_settings import AfterRun, VehicleSettings
from radfan_tools.schema.settings import COOLANT, REFRIGERANT, Section, section, setting
from radfan_tools.schema.units import show_pressure
from radfan_tools.schema.wires import Spec


def bands(table: Section, stages: tuple[str, ...]) -> list[list[int]]:
    return [[getattr(table, f"{s}_on_above"), getattr(table, f"{s}_off_below")] for s in stages]


def rising_stages(*stages: str) -> tuple[tuple[str, ...], ...]:
    return (
        *((f"{stage}_off_below", f"{stage}_on_above") for stage in stages),
        tuple(f"{stage}_on_above" for stage in stages),
        tuple(f"{stage}_off_below" for stage in stages),
    )


def staged_strategy(coolant: list[list[int]], pressure: list[list[int]]) -> Spec:
    """The A/C alone asks for every stage that pressure does not."""
    return {
        "type": "strategies.staged:Staged",
        "full_level": len(coolant),
        "coolant_dc": coolant,
        "pressure_kpa": pressure,
        "ac_base_level": len(coolant) - len(pressure),
    }


class StagedPreset(VehiclePreset[VehicleT]):
    """Its settings have `coolant`, `ac_pressure` and `after_run.speed`, by these stages."""

    stages: tuple[str, ...] = ("low", "high")
    sensor = "gm"
    inputs: tuple[str, ...] = ("ignition", "cranking", "coolant_c", "battery_v", "ac")
    spare_inputs = ("ac_pressure_kpa", *VehiclePreset.spare_inputs)

    def coolant_bands(self, settings: VehicleT) -> list[list[int]]:
        return bands(dict(settings)["coolant"], self.stages)

    def pressure_bands(self, settings: VehicleT) -> list[list[int]]:
        return bands(dict(settings)["ac_pressure"], self.stages[1:])

    def strategy(self, settings: VehicleT) -> Spec:
        return staged_strategy(self.coolant_bands(settings), self.pressure_bands(settings))

    def after_run_level(self, settings: VehicleT) -> int:
        return self.stages.index(dict(settings.after_run)["speed"]) + 1

    def after_run_action(self, settings: VehicleT) -> str:
        return f"the fans run at {self.stages[self.after_run_level(settings) - 1]} speed"

    def describe_demands(self, installation: Installation[VehicleT]) -> Iterator[str]:
        settings, inputs = installation.settings, installation.inputs
        if "coolant_c" in inputs:
            for stage, band in zip(self.stages, self.coolant_bands(settings), strict=True):
                yield f"{stage.capitalize()} speed when coolant is {describe_band(*band)}."
        if "ac" in inputs:
            yield "At least low speed while the A/C is on."
        if "ac" in inputs and "ac_pressure_kpa" in inputs:
            for stage, band in zip(self.stages[1:], self.pressure_bands(settings), strict=True):
                yield (
                    f"With A/C on, {stage} speed above {show_pressure(band[0])}, "
                    f"until below {show_pressure(band[1])}."
                )
            yield "With A/C on, high speed if the pressure sensor fails."


class TwoStageCoolant(Section):
    low_on_above: int = setting("95 C", "Low above this", COOLANT, shown=True)
    low_off_below: int = setting("90 C", "...until below this", COOLANT, shown=True)
    high_on_above: int = setting("102 C", "High above this", COOLANT, shown=True)
    high_off_below: int = setting("97 C", "...until below this", COOLANT, shown=True)

    rising: ClassVar = rising_stages("low", "high")


class TwoStagePressure(Section):
    high_on_above: int = setting("1700 kPa", "With A/C on and a transducer: high", REFRIGERANT)
    high_off_below: int = setting("1400 kPa", "...until below this", REFRIGERANT)

    rising: ClassVar = rising_stages("high")


class TwoStageAfterRun(AfterRun):
    speed: Literal["low", "high"] = setting("low", "low or high", shown=True)


class TwoStageSettings(VehicleSettings):
    coolant: TwoStageCoolant = section()
    ac_pressure: TwoStagePressure = section()
    after_run: TwoStageAfterRun = section()
