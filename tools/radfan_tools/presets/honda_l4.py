from collections.abc import Iterator
from typing import ClassVar, Literal

from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.choosing import (
    FACTORY,
)
from radfan_tools.presets.circuit import switched_fan
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, VehiclePreset, describe_band
from radfan_tools.presets.vehicle_settings import StaggeredTiming, VehicleSettings
from radfan_tools.schema.extra_inputs import Oil
from radfan_tools.schema.outputs import OutputSlot, PressureWindow
from radfan_tools.schema.settings import COOLANT, REFRIGERANT, Section, section, setting
from radfan_tools.schema.units import show_pressure, show_time
from radfan_tools.schema.wires import Spec

_NEVER_KPA = 32767


class Coolant(Section):
    on_above: int = setting("95 C", "Both fans on above this", COOLANT, shown=True)
    off_below: int = setting("90 C", "Both fans off below this", COOLANT, shown=True)

    rising: ClassVar = (("off_below", "on_above"),)


class AcPressure(PressureWindow):
    cut_below: int = setting("196 kPa", "No A/C request below this", REFRIGERANT, "factory", True)
    return_above: int = setting("225 kPa", "...until above this", REFRIGERANT, "unconfirmed", True)
    cut_above: int = setting("3140 kPa", "No A/C request above this", REFRIGERANT, "factory", True)
    return_below: int = setting("2550 kPa", "...until below this", REFRIGERANT, "unconfirmed", True)
    keep_fans_on: bool = setting(False, "Keep the fans on at over-pressure, to cool it down")


class HondaOil(Oil):
    fan: Literal["radiator", "condenser", "both"] = setting("both", "The fan that hot oil runs")


class Settings(VehicleSettings):
    coolant: Coolant = section()
    ac_pressure: AcPressure = section()
    timing: StaggeredTiming = section()
    oil: HondaOil = section()


class HondaL4(VehiclePreset[Settings]):
    name = "honda-l4"
    title = "Honda L4, radiator and condenser fans"
    found_by = ((FACTORY, "A four-cylinder Honda, with a radiator fan and a condenser fan"),)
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
            coil_feed="live with the engine running (Honda: under-hood fuse 21)",
        ),
        *SPARE_OUTPUTS,
    )
    patterns = any_pattern(2)  # The condenser fan runs alone while a jammed radiator fan rests.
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
        } | pressure.spec()
        if pressure.keep_fans_on:
            strategy["high_pressure_kpa"] = [_NEVER_KPA, _NEVER_KPA]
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
            above = (
                "" if pressure.keep_fans_on else f" and above {show_pressure(pressure.cut_above)}"
            )
            yield (
                f"The A/C request is dropped below {show_pressure(pressure.cut_below)}{above}. "
                "It stands if the pressure sensor fails."
            )
        if "condenser_relay" in installation.outputs:
            needs = "the engine running" if "engine_running" in inputs else "ignition on"
            yield (
                f"The condenser fan starts {show_time(settings.timing.stagger)} after the "
                f"radiator fan, and only with {needs}."
            )

    def cautions(self, installation: Installation[Settings]) -> Iterator[str]:
        if "ac" in installation.inputs and "compressor_permit" not in installation.outputs:
            yield (
                "At too low or too high a pressure the factory system also stops the compressor. "
                "Something still must: keep the pressure switch, or wire outputs.compressor_permit."
            )
        yield from super().cautions(installation)


PRESET = HondaL4()
