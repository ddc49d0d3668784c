"""Turns an installation into the integers and tables that the board reads."""

import json
import zlib

from radfan.storage import record
from radfan_tools.config import can_bus
from radfan_tools.config.recorder_spec import recorder_spec
from radfan_tools.config.sensor_specs import converter_spec, floor_dc, sensor_specs
from radfan_tools.presets import demands, extras
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.judge import judge_spec
from radfan_tools.presets.vehicle_settings import VehicleSettings
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.outputs import OUTPUTS
from radfan_tools.schema.wires import Spec, SwitchInput

_IN_MINIMAL_MODE = (
    *("ignition", "cranking", "engine_running", "battery_v"),
    *("logic_temp_c", "power_temp_c"),
)
_IN_A_PAUSE = ("ignition", "coolant_c")
_OWNERS = 1023  # What the board's backup memory has room for.


def compile_config(installation: AnyInstallation) -> Spec:
    installation.require_runnable()
    preset = installation.preset
    fans = [demands.with_demands(fan, installation) for fan in preset.fans(installation)]
    outputs = [[fan["name"], fan.pop("output")] for fan in fans]
    followers = list(extras.parts(installation, "power_hold"))
    for slot in preset.outputs:
        if not slot.fan and slot.name in installation.outputs:
            safe_on = slot.name in OUTPUTS and OUTPUTS[slot.name].safe_on
            outputs.append([slot.name, installation.output_spec(slot.name) | {"safe_on": safe_on}])
            if slot.follows:
                followers.append(_follower(slot.name, slot.follows))
    supervisor = preset.supervisor(installation) | {"judge": judge_spec(installation.settings)}
    owner = _owner(preset.name, supervisor)
    for key, part in (("after_run", "after_run:AfterRun"), ("ram_air", "ram_air:RamAir")):
        if supervisor.get(key):
            supervisor[key] |= {"type": f"supervisor.{part}"}
    if supervisor.get("after_run"):
        supervisor["after_run"]["fuel_floor_dc"] = floor_dc(installation, "fuel_c")
    full = {
        "layout": record.CONFIG_LAYOUT,
        "preset": preset.name,
        "owner": owner,
        "readings": [SIGNALS[name].reading for name in installation.inputs],
        "failed": [],
        "watched": _on_pins(installation, _IN_A_PAUSE),
        "switches": [
            installation.switch_spec(name)
            for name, wire in installation.inputs.items()
            if isinstance(wire, SwitchInput)
        ],
        "can": _bus(installation),
        "ads1115": converter_spec(installation),
        "sensors": sensor_specs(installation),
        "outputs": outputs,
        "fans": fans,
        "supervisor": supervisor,
        "followers": followers,
        "probe": preset.probe(installation),
        "jobs": [*preset.jobs(installation), *extras.parts(installation, "warning_lamp")],
        "recorder": recorder_spec(installation, fans, supervisor["judge"]["flat_mv"]),
    }
    return full | {"minimal": _minimal(installation, full)}


def _minimal(installation: AnyInstallation, full: Spec) -> Spec:
    """What minimal mode has in place of the full configuration's own."""
    minimal: Spec = {
        "readings": _on_pins(installation, _IN_MINIMAL_MODE),
        "can": None,
        "probe": None,
        "jobs": [],
        "recorder": None,
    }
    if "warning_lamp" in installation.outputs:
        minimal["followers"] = [*full["followers"], _follower("warning_lamp", "in_use")]
    if not isinstance(installation.settings, VehicleSettings):
        unread = installation.can_inputs.keys() & {"logic_temp_c", "power_temp_c"}
        return minimal | {"failed": [SIGNALS[n].reading for n in ("command_pct", *sorted(unread))]}
    return minimal | {
        "failed": [SIGNALS["coolant_c"].reading],
        "fans": [fan | {"strategy": _idle(fan), "ac": None, "extras": []} for fan in full["fans"]],
        "supervisor": full["supervisor"] | dict.fromkeys(("after_run", "ram_air", "wading")),
    }


def _idle(fan: Spec) -> Spec:
    """It asks for nothing, but keeps what the fan's circuit needs."""
    kept = {key: fan["strategy"].get(key, False) for key in ("full_level", "needs_engine")}
    return kept | {"type": "strategies.idle:Idle"}


def _on_pins(installation: AnyInstallation, names: tuple[str, ...]) -> list[str]:
    return [SIGNALS[name].reading for name in names if name in installation.wired_inputs]


def _follower(output: str, flag: str) -> Spec:
    return {"type": "features.follower:Follower", "output": output, "flag": flag}


def _bus(installation: AnyInstallation) -> Spec | None:
    if not (bus := can_bus.spec(installation)):
        return None
    return bus | {"reads": {one["reading"]: one.get("if_lost") for one in bus["signals"]}}


def _owner(preset_name: str, supervisor: Spec) -> int:
    """A remembered timer is taken up only by a configuration whose rules for it are the same."""
    return zlib.crc32(json.dumps([preset_name, supervisor.get("after_run")]).encode()) % _OWNERS + 1
