from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.choosing import (
    OWN_FANS,
    PLAIN_FANS,
)
from radfan_tools.presets.circuit import (
    BATTERY,
    GROUND,
    Branch,
    Contact,
    Motor,
)
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.staged import (
    StagedPreset,
    TwoStageCoolant,
    TwoStageSettings,
)
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, Aftermarket
from radfan_tools.presets.vehicle_settings import Timing
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.settings import section, setting, time_between
from radfan_tools.schema.wires import Spec


class StepTiming(Timing):
    step: int = setting("1 s", "High follows low by this", time_between("0.2 s", "3 s"))


class Settings(TwoStageSettings):
    coolant: TwoStageCoolant = section()
    timing: StepTiming = section()


class SeriesParallel(Aftermarket, StagedPreset[Settings]):
    name = "series-parallel"
    title = "Two fans and three relays: in series for low, in parallel for high"
    found_by = ((OWN_FANS, PLAIN_FANS, "Two fans: both run slowly, and then both at full speed"),)
    settings = Settings
    outputs = (
        OutputSlot("low", "The low relay's coil", fan="fans"),
        OutputSlot("high", "The coils of the high relay and the control relay", fan="fans"),
        *SPARE_OUTPUTS,
    )
    patterns = ((0, 0), (1, 0), (1, 1))
    speed_names = {(0, 0): "off", (1, 0): "low", (1, 1): "high"}
    circuit = (
        Branch(BATTERY, (Contact("low", "low"), Motor("left fan")), "left -"),
        Branch("left -", (Contact("control", "high"),), GROUND),
        Branch("left -", (Contact("control", "high", normally_closed=True),), "right +"),
        Branch(BATTERY, (Contact("high", "high"),), "right +"),
        Branch("right +", (Motor("right fan"),), GROUND),
    )

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        settings = installation.settings
        output = {"type": "outputs.series_parallel:SeriesParallel", "step_ms": settings.timing.step}
        output |= {line: installation.output_spec(line) for line in self.stages}
        return [fan_spec("fans", self.strategy(settings), output, self.after_run_level(settings))]


PRESET = SeriesParallel()
