from collections.abc import Iterator
from typing import ClassVar, Literal

from radfan_tools.config.installation import Installation
from radfan_tools.config.schema import (
    COOLANT,
    REFRIGERANT,
    Section,
    section,
    setting,
    time_between,
)
from radfan_tools.config.units import show_pressure
from radfan_tools.config.wiring import Spec
from radfan_tools.presets.base import OutputSlot, fan_spec, minimal_step
from radfan_tools.presets.circuit import BATTERY, GROUND, Branch, Contact, Dropper, Motor
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, VehiclePreset, describe_band
from radfan_tools.presets.vehicle_settings import AfterRun, Timing, VehicleSettings

_SPEEDS = ("low", "medium", "high")


def _bands(table: Section, speeds: tuple[str, ...]) -> list[list[int]]:
    return [[getattr(table, f"{s}_on_above"), getattr(table, f"{s}_off_below")] for s in speeds]


class Coolant(Section):
    low_on_above: int = setting("96 C", "Low speed: fans in series", COOLANT, shown=True)
    low_off_below: int = setting("92 C", "...until below this", COOLANT, shown=True)
    medium_on_above: int = setting("102 C", "Medium: through resistors", COOLANT, shown=True)
    medium_off_below: int = setting("98 C", "...until below this", COOLANT, shown=True)
    high_on_above: int = setting("108 C", "High: full voltage", COOLANT, shown=True)
    high_off_below: int = setting("104 C", "...until below this", COOLANT, shown=True)

    rising: ClassVar = (
        *((f"{speed}_off_below", f"{speed}_on_above") for speed in _SPEEDS),
        tuple(f"{speed}_on_above" for speed in _SPEEDS),
        tuple(f"{speed}_off_below" for speed in _SPEEDS),
    )


class AcPressure(Section):
    medium_on_above: int = setting("1700 kPa", "With A/C on: medium", REFRIGERANT, shown=True)
    medium_off_below: int = setting("1400 kPa", "...until below this", REFRIGERANT, shown=True)
    high_on_above: int = setting("2400 kPa", "With A/C on: high", REFRIGERANT, shown=True)
    high_off_below: int = setting("2200 kPa", "...until below this", REFRIGERANT, shown=True)

    rising: ClassVar = (
        ("medium_off_below", "medium_on_above", "high_on_above"),
        ("medium_off_below", "high_off_below", "high_on_above"),
    )


class RelayTiming(Timing):
    dead_time: int = setting(
        "250 ms", "The gap between series and parallel", time_between("100 ms", "2 s")
    )
    step: int = setting(
        "1 s", "The gap between relays on the way to high", time_between("0.2 s", "1.2 s")
    )


class StagedAfterRun(AfterRun):
    speed: Literal["low", "medium", "high"] = setting("low", "low, medium or high", shown=True)


class Settings(VehicleSettings):
    coolant: Coolant = section()
    ac_pressure: AcPressure = section()
    timing: RelayTiming = section()
    after_run: StagedAfterRun = section()


class GmFiveRelay(VehiclePreset[Settings]):
    name = "gm-five-relay"
    title = "GM two fans, five relays, three speeds"
    settings = Settings
    sensor = "gm"
    inputs = ("ignition", "cranking", "coolant_c", "battery_v", "ac", "ac_pressure_kpa")
    outputs = (
        OutputSlot("low", "The low relay's coil", fan="fans"),
        OutputSlot("mid", "The coils of the two mid relays and the control relay", fan="fans"),
        OutputSlot("high", "The high relay's coil", fan="fans"),
        *SPARE_OUTPUTS,
    )
    speed_names = {(0, 0, 0): "off", (1, 0, 0): "low", (0, 1, 0): "medium", (1, 1, 1): "high"}
    circuit = (
        Branch(BATTERY, (Contact("low", "low"),), "left +"),
        Branch(BATTERY, (Contact("mid 1", "mid"), Dropper()), "left +"),
        Branch("left +", (Motor("left fan"),), "left -"),
        Branch("left -", (Contact("control", "mid"),), GROUND),
        Branch("left -", (Contact("control", "mid", normally_closed=True),), "series"),
        Branch(BATTERY, (Contact("mid 2", "mid"),), "series"),
        Branch("series", (Dropper(),), "right +"),
        Branch(BATTERY, (Contact("high", "high"),), "right +"),
        Branch("right +", (Motor("right fan"),), GROUND),
    )
    backup_output = "mid"

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        settings = installation.settings
        strategy = {
            "type": "strategies.gm:Gm",
            "full_level": len(_SPEEDS),
            "coolant_dc": _bands(settings.coolant, _SPEEDS),
            "pressure_kpa": _bands(settings.ac_pressure, _SPEEDS[1:]),
        }
        output = {
            "type": "outputs.five_relay:FiveRelay",
            "dead_ms": settings.timing.dead_time,
            "step_ms": settings.timing.step,
        } | {line: installation.output_spec(line) for line in ("low", "mid", "high")}
        return [fan_spec("fans", strategy, output, _SPEEDS.index(settings.after_run.speed) + 1)]

    def minimal_steps(self, installation: Installation[Settings]) -> list[Spec]:
        return [minimal_step(installation, line) for line in ("mid", "low", "high")]

    def after_run_action(self, settings: Settings) -> str:
        return f"the fans run at {settings.after_run.speed} speed"

    def describe_demands(self, installation: Installation[Settings]) -> Iterator[str]:
        settings, inputs = installation.settings, installation.inputs
        if "coolant_c" in inputs:
            for speed, band in zip(_SPEEDS, _bands(settings.coolant, _SPEEDS), strict=True):
                yield f"{speed.capitalize()} speed when coolant is {describe_band(*band)}."
        if "ac" in inputs:
            yield "At least low speed while the A/C is on."
        if "ac" in inputs and "ac_pressure_kpa" in inputs:
            bands = _bands(settings.ac_pressure, _SPEEDS[1:])
            for speed, (on_kpa, off_kpa) in zip(_SPEEDS[1:], bands, strict=True):
                yield (
                    f"With A/C on, {speed} speed above {show_pressure(on_kpa)}, "
                    f"until below {show_pressure(off_kpa)}."
                )
            yield "With A/C on, high speed if the pressure sensor fails."


PRESET = GmFiveRelay()
