from typing import Literal

from radfan_tools.config.installation import Installation
from radfan_tools.config.schema import section, setting
from radfan_tools.config.wiring import Spec
from radfan_tools.presets.base import OutputSlot, fan_spec
from radfan_tools.presets.circuit import (
    switched_fan,
)
from radfan_tools.presets.staged import (
    StagedPreset,
    TwoStageCoolant,
    TwoStageSettings,
    staged_strategy,
)
from radfan_tools.presets.vehicle import SPARE_OUTPUTS
from radfan_tools.presets.vehicle_settings import Ac, StaggeredTiming


class TwoFanAc(Ac):
    fan: Literal["first", "second"] = setting("first", "The fan that the A/C runs: first or second")


class Settings(TwoStageSettings):
    ac: TwoFanAc = section()
    coolant: TwoStageCoolant = section()
    timing: StaggeredTiming = section()


class TwoFans(StagedPreset[Settings]):
    name = "two-fans"
    title = "Two staged fans: one for low, both for high"
    settings = Settings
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
        return [
            fan_spec(
                "first", staged_strategy([low], []), installation.output_spec("first_relay"), 1
            ),
            fan_spec(
                "second",
                staged_strategy([high], self.pressure_bands(settings)),
                installation.output_spec("second_relay"),
                self.after_run_level(settings) - 1,
            ),
        ]


PRESET = TwoFans()
