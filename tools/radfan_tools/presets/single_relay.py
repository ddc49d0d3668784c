from collections.abc import Iterator
from typing import ClassVar

from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.choosing import (
    OWN_FANS,
    PLAIN_FANS,
)
from radfan_tools.presets.circuit import switched_fan
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.staged import staged_strategy
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, Aftermarket, VehiclePreset, describe_band
from radfan_tools.presets.vehicle_settings import VehicleSettings
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.settings import COOLANT, Section, section, setting
from radfan_tools.schema.wires import Spec


class Coolant(Section):
    on_above: int = setting("95 C", "The fan is on above this", COOLANT, shown=True)
    off_below: int = setting("90 C", "...until below this", COOLANT, shown=True)

    rising: ClassVar = (("off_below", "on_above"),)


class Settings(VehicleSettings):
    coolant: Coolant = section()


class SingleRelay(Aftermarket, VehiclePreset[Settings]):
    name = "single-relay"
    title = "One fan on one relay"
    found_by = ((OWN_FANS, PLAIN_FANS, "One fan, with one speed"),)
    settings = Settings
    sensor = "gm"
    inputs = ("ignition", "cranking", "coolant_c", "battery_v", "ac")
    spare_inputs = ("ac_pressure_kpa", *VehiclePreset.spare_inputs)
    outputs = (OutputSlot("fan_relay", "The fan relay's coil", fan="fan"), *SPARE_OUTPUTS)
    patterns = any_pattern(1)
    circuit = (switched_fan("fan", "fan_relay", "fan"),)

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        coolant = installation.settings.coolant
        strategy = staged_strategy([[coolant.on_above, coolant.off_below]], [])
        return [fan_spec("fan", strategy, installation.output_spec("fan_relay"), 1)]

    def describe_demands(self, installation: Installation[Settings]) -> Iterator[str]:
        coolant = installation.settings.coolant
        if "coolant_c" in installation.inputs:
            yield f"On when coolant is {describe_band(coolant.on_above, coolant.off_below)}."
        if "ac" in installation.inputs:
            yield "On while the A/C is on."


PRESET = SingleRelay()
