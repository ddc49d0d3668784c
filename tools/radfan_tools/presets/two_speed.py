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
    Dropper,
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


class WindingTiming(Timing):
    dead_time: int = setting(
        "250 ms", "The gap between one winding and the other", time_between("100 ms", "2 s")
    )


class Settings(TwoStageSettings):
    coolant: TwoStageCoolant = section()
    timing: WindingTiming = section()


class TwoSpeed(Aftermarket, StagedPreset[Settings]):
    name = "two-speed"
    title = "One two-speed motor, whose windings are never on together"
    found_by = ((OWN_FANS, PLAIN_FANS, "One fan, with a low-speed wire and a high-speed wire"),)
    settings = Settings
    outputs = (
        OutputSlot("low", "The low relay's coil", fan="fan"),
        OutputSlot("high", "The high relay's coil", fan="fan"),
        *SPARE_OUTPUTS,
    )
    patterns = ((0, 0), (1, 0), (0, 1))
    speed_names = {(0, 0): "off", (1, 0): "low", (0, 1): "high"}
    # The changeover keeps them apart even if a contact welds, or the backup switch closes.
    circuit = (
        Branch(BATTERY, (), "high relay, 30"),
        Branch(
            "high relay, 30", (Contact("high", "high", True), Contact("low", "low")), "low wire"
        ),
        Branch("low wire", (Dropper("inside the motor", is_a_part=False),), "high wire"),
        Branch("high relay, 30", (Contact("high", "high"),), "high wire"),
        Branch("high wire", (Motor("fan"),), GROUND),
    )

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        settings = installation.settings
        # The five-relay sequencer's first two stages break before they make, as these must.
        output = {
            "type": "outputs.five_relay:FiveRelay",
            "dead_ms": settings.timing.dead_time,
            "step_ms": 0,
            "low": installation.output_spec("low"),
            "mid": installation.output_spec("high"),
            "high": None,
        }
        return [fan_spec("fan", self.strategy(settings), output, self.after_run_level(settings))]


PRESET = TwoSpeed()
