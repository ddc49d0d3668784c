"""What any car can add to its preset. Each is off until its input or output is wired."""

from collections.abc import Iterator

from radfan.core import reasons
from radfan_tools.presets.base import spare_output
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.extra_inputs import RoadSpeed
from radfan_tools.schema.settings import (
    Problem,
)
from radfan_tools.schema.units import show_pressure, show_road_speed, show_temperature, show_time
from radfan_tools.schema.wires import Spec

INPUTS = ("oil_c", "speed_kmh", "fans_on", "ac_trinary", "bonnet_open")
OUTPUTS = (
    spare_output("idle_up", "Asks the engine for a faster idle", follows="idle_up"),
    spare_output("compressor_permit", "Lets the A/C compressor run"),
)
# What each table of settings is for.
TABLES = {"oil": "oil_c", "road_speed": "speed_kmh", "compressor": "compressor_permit"}
_HEAT_SWITCHES = {"coolant_switch": reasons.COOLANT_SWITCH, "ac_trinary": reasons.AC_PRESSURE}


def demands(installation: AnyInstallation) -> Iterator[Spec]:
    settings, inputs = installation.settings, installation.inputs
    if "oil_c" in inputs:
        band = [settings.oil.on_above, settings.oil.off_below]
        yield {"type": "strategies.extras.oil:Oil", "oil_dc": [band]}
    if "ac_trinary" in inputs:
        yield {"type": "strategies.extras.switch:Trinary"}
    if "fans_on" in inputs:
        yield {"type": "strategies.extras.switch:Dashboard"}
    for name, reason in _HEAT_SWITCHES.items():
        if name in installation.can_inputs:
            yield {"type": "strategies.extras.switch:LostSwitch", "reading": name, "reason": reason}


def ram_air(installation: AnyInstallation) -> Spec | None:
    if "speed_kmh" not in installation.inputs:
        return None
    road: RoadSpeed = installation.settings.road_speed
    return {
        "speed_kmh": [[road.cut_above // 10, -(-road.return_below // 10)]],
        "coolant_dc": [[road.hot_above, road.hot_ends_below]],
    }


def jobs(installation: AnyInstallation) -> Iterator[Spec]:
    settings = installation.settings
    if "compressor_permit" in installation.outputs:
        yield settings.compressor.spec() | {
            "type": "features.compressor:CompressorPermit",
            "output": "compressor_permit",
            "delay_ms": settings.compressor.delay,
        }


def problems(installation: AnyInstallation) -> Iterator[Problem]:
    settings, inputs = installation.settings, installation.inputs
    if "speed_kmh" in inputs and settings.road_speed.hot_above >= settings.overheat.starts_at:
        message = "the engine overheats before this. Keep it below overheat.starts_at."
        yield Problem("road_speed.hot_above", message)
    if "compressor_permit" in installation.outputs and "ac_pressure_kpa" not in inputs:
        message = "with no pressure sensor this cannot guard the compressor. Keep its switch."
        yield Problem("outputs.compressor_permit", message, warning=True)
    if "bonnet_open" in inputs and "ignition" not in inputs:
        yield Problem(
            "inputs.bonnet_open", "this acts only with the key off. Wire inputs.ignition."
        )


def describe(installation: AnyInstallation) -> Iterator[str]:
    settings, inputs, outputs = installation.settings, installation.inputs, installation.outputs
    if "oil_c" in inputs:
        yield (
            f"Full speed when the oil is above {show_temperature(settings.oil.on_above)}, until it "
            f"is below {show_temperature(settings.oil.off_below)}, or if its sensor fails."
        )
    for name, switch in (("fans_on", "dashboard switch"), ("ac_trinary", "trinary's fan contact")):
        if name in inputs:
            yield f"Full speed while ignition and the {switch} are on."
    if "speed_kmh" in inputs:
        road = settings.road_speed
        yield (
            f"Off above {show_road_speed(road.cut_above)}, until below "
            f"{show_road_speed(road.return_below)}; but not with coolant above "
            f"{show_temperature(road.hot_above)}, a high A/C pressure or any fault."
        )
    if "bonnet_open" in inputs:
        yield "With the key off, never while the bonnet is open."
    if "idle_up" in outputs:
        yield f"idle_up is on from {show_time(settings.idle_up.lead)} before a fan, until it stops."
    if "compressor_permit" in outputs:
        window = settings.compressor
        yield (
            f"The compressor is permitted from {show_pressure(window.cut_below)} to "
            f"{show_pressure(window.cut_above)}, but not in an overheat or with a failed sensor."
        )
