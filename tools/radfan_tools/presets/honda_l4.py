from collections.abc import Iterator
from typing import ClassVar

from radfan_tools.config.installation import Installation
from radfan_tools.config.schema import (
    COOLANT,
    REFRIGERANT,
    Section,
    section,
    setting,
    time_between,
)
from radfan_tools.config.units import show_pressure, show_time
from radfan_tools.config.wiring import Spec
from radfan_tools.presets.base import OutputSlot, fan_spec, minimal_step
from radfan_tools.presets.circuit import switched_fan
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, VehiclePreset, describe_band
from radfan_tools.presets.vehicle_settings import Timing, VehicleSettings


class Coolant(Section):
    on_above: int = setting("95 C", "Both fans on above this", COOLANT, shown=True)
    off_below: int = setting("90 C", "Both fans off below this", COOLANT, shown=True)

    rising: ClassVar = (("off_below", "on_above"),)


class AcPressure(Section):
    cut_below: int = setting("196 kPa", "No A/C request below this", REFRIGERANT, "factory", True)
    return_above: int = setting("225 kPa", "...until above this", REFRIGERANT, "unconfirmed", True)
    cut_above: int = setting("3140 kPa", "No A/C request above this", REFRIGERANT, "factory", True)
    return_below: int = setting("2550 kPa", "...until below this", REFRIGERANT, "unconfirmed", True)

    rising: ClassVar = (("cut_below", "return_above", "return_below", "cut_above"),)


class StaggeredTiming(Timing):
    stagger: int = setting("1 s", "The fans start this far apart", time_between("0.1 s", "5 s"))


class Settings(VehicleSettings):
    coolant: Coolant = section()
    ac_pressure: AcPressure = section()
    timing: StaggeredTiming = section()


class HondaL4(VehiclePreset[Settings]):
    name = "honda-l4"
    title = "Honda L4, radiator and condenser fans"
    settings = Settings
    sensor = "honda"
    inputs = (
        "ignition",
        "cranking",
        "coolant_c",
        "battery_v",
        "ac",
        "ac_pressure_kpa",
        "engine_running",
    )
    outputs = (
        OutputSlot("radiator_relay", "The radiator fan relay's coil", fan="radiator"),
        OutputSlot(
            "condenser_relay",
            "The condenser fan relay's coil",
            fan="condenser",
            required=False,
            coil_feed="running 12 V",
        ),
        *SPARE_OUTPUTS,
    )
    circuit = (
        switched_fan("radiator", "radiator_relay", "radiator fan"),
        switched_fan("condenser", "condenser_relay", "condenser fan"),
    )
    after_run_needs = "the board and the radiator relay's coil (at the factory it is switched)"

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        coolant, pressure = installation.settings.coolant, installation.settings.ac_pressure
        strategy = {
            "type": "strategies.honda:Honda",
            "full_level": 1,
            "coolant_dc": [[coolant.on_above, coolant.off_below]],
            "low_pressure_kpa": [pressure.cut_below, pressure.return_above],
            "high_pressure_kpa": [pressure.cut_above, pressure.return_below],
        }
        return [
            fan_spec(
                name,
                strategy | {"needs_engine": name == "condenser"},
                installation.output_spec(f"{name}_relay"),
                after_run_level=1,
            )
            for name in ("radiator", "condenser")
            if f"{name}_relay" in installation.outputs
        ]

    def minimal_steps(self, installation: Installation[Settings]) -> list[Spec]:
        steps = [minimal_step(installation, "radiator_relay")]
        if "condenser_relay" in installation.outputs:
            steps.append(minimal_step(installation, "condenser_relay", "engine_running"))
        return steps

    def stagger_ms(self, settings: Settings) -> int:
        return settings.timing.stagger

    def after_run_action(self, settings: Settings) -> str:
        return "the radiator fan runs"

    def describe_demands(self, installation: Installation[Settings]) -> Iterator[str]:
        settings, inputs = installation.settings, installation.inputs
        coolant, pressure = settings.coolant, settings.ac_pressure
        if "coolant_c" in inputs:
            yield f"On when coolant is {describe_band(coolant.on_above, coolant.off_below)}."
        if "ac" in inputs:
            yield "On while the A/C is on."
        if "ac" in inputs and "ac_pressure_kpa" in inputs:
            yield (
                f"The A/C request is dropped below {show_pressure(pressure.cut_below)} and above "
                f"{show_pressure(pressure.cut_above)}. It stands if the pressure sensor fails."
            )
        if "condenser_relay" in installation.outputs:
            needs = "the engine running" if "engine_running" in inputs else "ignition on"
            yield (
                f"The condenser fan starts {show_time(settings.timing.stagger)} after the "
                f"radiator fan, and only with {needs}."
            )

    def cautions(self, installation: Installation[Settings]) -> Iterator[str]:
        if "ac" in installation.inputs:
            yield (
                "At too low or too high a pressure the factory system also stops the compressor. "
                "radfan does not: keep the pressure switch, or something else that does."
            )
        yield from super().cautions(installation)


PRESET = HondaL4()
