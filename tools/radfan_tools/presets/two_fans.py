from collections.abc import Iterator
from typing import Literal

from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.choosing import (
    OWN_FANS,
    PLAIN_FANS,
)
from radfan_tools.presets.circuit import (
    switched_fan,
)
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.staged import (
    StagedPreset,
    TwoStageCoolant,
    TwoStageSettings,
    staged_strategy,
)
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, Aftermarket
from radfan_tools.presets.vehicle_settings import Ac, StaggeredTiming
from radfan_tools.schema.extra_inputs import Oil
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.settings import section, setting
from radfan_tools.schema.wires import Spec

Fan = Literal["first", "second", "both"]


class TwoFanAc(Ac):
    fan: Fan = setting("first", "The fan that the A/C runs: first, second or both")


class TwoFanOil(Oil):
    fan: Fan = setting("both", "The fan that hot oil runs: first, second or both")


class Settings(TwoStageSettings):
    ac: TwoFanAc = section()
    coolant: TwoStageCoolant = section()
    timing: StaggeredTiming = section()
    oil: TwoFanOil = section()


class TwoFans(Aftermarket, StagedPreset[Settings]):
    name = "two-fans"
    title = "Two staged fans: one for low, both for high"
    found_by = ((OWN_FANS, PLAIN_FANS, "Two fans: one starts first, and the other joins it"),)
    settings = Settings
    patterns = any_pattern(2)
    outputs = (
        OutputSlot("first_relay", "The first fan relay's coil", fan="first"),
        OutputSlot("second_relay", "The second fan relay's coil", fan="second"),
        *SPARE_OUTPUTS,
    )
    circuit = (
        switched_fan("first", "first_relay", "first fan"),
        switched_fan("second", "second_relay", "second fan"),
    )

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        settings = installation.settings
        low, high = self.coolant_bands(settings)
        pressure = self.pressure_bands(settings)
        return [
            fan_spec(
                name,
                staged_strategy([band], pressure) | {"ac_base_level": 1},
                installation.output_spec(f"{name}_relay"),
                after_run_level,
            )
            for name, band, after_run_level in (
                ("first", low, 1),
                ("second", high, self.after_run_level(settings) - 1),
            )
        ]

    def describe_demands(self, installation: Installation[Settings]) -> Iterator[str]:
        yield from super().describe_demands(installation)
        ac_fan = installation.settings.ac.fan
        if "ac" in installation.inputs and ac_fan != "first":
            yield f"The A/C runs {'both fans' if ac_fan == 'both' else 'the second fan alone'}."


PRESET = TwoFans()
