from collections.abc import Iterator
from typing import ClassVar

from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.choosing import (
    FACTORY,
    LAND_ROVER,
    Way,
)
from radfan_tools.presets.circuit import Branch, switched_fan
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, VehiclePreset, describe_band
from radfan_tools.presets.vehicle_settings import AFTER_RUN_TIME, FUEL, AfterRun, VehicleSettings
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.settings import COOLANT, Section, section, setting
from radfan_tools.schema.wires import Spec


class Coolant(Section):
    on_above: int = setting("100 C", "Fans on above this", COOLANT, "factory", True)
    off_below: int = setting("95 C", "Fans off below this", COOLANT, shown=True)

    rising: ClassVar = (("off_below", "on_above"),)


class FactoryAfterRun(AfterRun):
    enabled: bool = setting(True, "Run on after key-off if the engine is hot", origin="factory")
    coolant_above: int = setting(
        "110 C", "After key-off, starts if coolant is above this", COOLANT, "factory", True
    )
    fuel_above: int = setting("70 C", "...and fuel is above this", FUEL, "factory", True)
    duration: int = setting("10 min", "Runs this long", AFTER_RUN_TIME, "factory", True)


class Settings(VehicleSettings):
    coolant: Coolant = section()
    after_run: FactoryAfterRun = section()


class LandRoverV8(VehiclePreset[Settings]):
    name = "landrover-v8"
    title = "Land Rover V8, two fans together, with after-run"
    found_by: tuple[Way, ...] = (
        (FACTORY, LAND_ROVER, "More than the timer: radfan is to run the fans by itself"),
    )
    settings = Settings
    sensor = "landrover"
    inputs: tuple[str, ...] = (
        "ignition",
        "cranking",
        "coolant_c",
        "fuel_c",
        "battery_v",
        "ac",
        "blower",
        "after_run_trigger",
    )
    spare_inputs = ("coolant_switch", "ac_pressure_kpa", *VehiclePreset.spare_inputs)
    outputs = (OutputSlot("fan_relay", "The fan relays' coils", fan="fans"), *SPARE_OUTPUTS)
    patterns = any_pattern(1)
    # A relay for each: together the fans start on about 150 A, and one relay closes on 120.
    circuit: tuple[Branch, ...] = (
        switched_fan("left", "fan_relay", "left fan"),
        switched_fan("right", "fan_relay", "right fan"),
    )
    factory_wires = {"after_run_trigger": "BG (black/green), from the ECU"}

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        coolant = installation.settings.coolant
        strategy = {
            "type": "strategies.landrover:LandRover",
            "full_level": 1,
            "coolant_dc": [[coolant.on_above, coolant.off_below]],
        }
        return [fan_spec("fans", strategy, installation.output_spec("fan_relay"), 1)]

    def describe_demands(self, installation: Installation[Settings]) -> Iterator[str]:
        coolant, inputs = installation.settings.coolant, installation.inputs
        if "coolant_c" in inputs:
            yield f"On when coolant is {describe_band(coolant.on_above, coolant.off_below)}."
        if "coolant_switch" in inputs:
            yield "On while the coolant switch is closed."
        if "ac" in inputs:
            yield f"On while the A/C {'and the blower are' if 'blower' in inputs else 'is'} on."

    def cautions(self, installation: Installation[Settings]) -> Iterator[str]:
        if not self.factory_socket:
            yield (
                "Fit a new relay for each fan, and take the factory's relay K109 out. Keep the "
                "factory's coolant, A/C and blower switches off the new coils: on a permanent "
                "feed, they would run the fans with the key out."
            )
        yield from super().cautions(installation)


PRESET = LandRoverV8()
