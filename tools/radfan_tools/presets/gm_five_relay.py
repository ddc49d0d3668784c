from typing import ClassVar, Literal

from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.choosing import (
    FACTORY,
)
from radfan_tools.presets.circuit import BATTERY, GROUND, Branch, Contact, Dropper, Motor
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.staged import StagedPreset, rising_stages
from radfan_tools.presets.vehicle import SPARE_OUTPUTS
from radfan_tools.presets.vehicle_settings import AfterRun, Timing, VehicleSettings
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.settings import (
    COOLANT,
    REFRIGERANT,
    Section,
    section,
    setting,
    time_between,
)
from radfan_tools.schema.wires import Spec

_SPEEDS = ("low", "medium", "high")


class Coolant(Section):
    low_on_above: int = setting("96 C", "Low speed: fans in series", COOLANT, shown=True)
    low_off_below: int = setting("92 C", "...until below this", COOLANT, shown=True)
    medium_on_above: int = setting("102 C", "Medium: through resistors", COOLANT, shown=True)
    medium_off_below: int = setting("98 C", "...until below this", COOLANT, shown=True)
    high_on_above: int = setting("108 C", "High: full voltage", COOLANT, shown=True)
    high_off_below: int = setting("104 C", "...until below this", COOLANT, shown=True)

    rising: ClassVar = rising_stages(*_SPEEDS)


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


class GmFiveRelay(StagedPreset[Settings]):
    name = "gm-five-relay"
    title = "GM two fans, five relays, three speeds"
    found_by = ((FACTORY, "A GM car or truck with two fans and five relays"),)
    settings = Settings
    stages = _SPEEDS
    inputs = ("ignition", "cranking", "coolant_c", "battery_v", "ac", "ac_pressure_kpa")
    outputs = (
        OutputSlot("low", "The low relay's coil", fan="fans"),
        OutputSlot("mid", "The coils of the two mid relays and the control relay", fan="fans"),
        OutputSlot("high", "The high relay's coil", fan="fans"),
        *SPARE_OUTPUTS,
    )
    # low + mid is no speed. It is passed through on the way into and out of high.
    patterns = ((0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1))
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

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        settings = installation.settings
        output = {
            "type": "outputs.five_relay:FiveRelay",
            "dead_ms": settings.timing.dead_time,
            "step_ms": settings.timing.step,
        } | {line: installation.output_spec(line) for line in ("low", "mid", "high")}
        return [fan_spec("fans", self.strategy(settings), output, self.after_run_level(settings))]


PRESET = GmFiveRelay()
