"""Turns an installation into the integers and tables that the board reads."""

import json
import zlib

from radfan.storage import record
from radfan_tools.config import can_bus
from radfan_tools.config.recorder_spec import recorder_spec
from radfan_tools.config.sensor_specs import converter_spec, sensor_specs
from radfan_tools.presets import demands, extras
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.judge import judge_spec
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.outputs import OUTPUTS
from radfan_tools.schema.wires import Spec, SwitchInput

_MINIMAL_MODE_SWITCHES = ("ignition", "cranking", "engine_running")
_OWNERS = 1023  # What the board's backup memory has room for.


def compile_config(installation: AnyInstallation) -> Spec:
    preset = installation.preset
    fans = [demands.with_demands(fan, installation) for fan in preset.fans(installation)]
    switches = {
        name: installation.switch_spec(name)
        for name, wire in installation.inputs.items()
        if isinstance(wire, SwitchInput)
    }
    signal_slots = [s for s in preset.outputs if not s.fan and s.name in installation.outputs]
    signals = {
        slot.name: installation.output_spec(slot.name)
        | {"safe_on": slot.name in OUTPUTS and OUTPUTS[slot.name].safe_on}
        for slot in signal_slots
    }
    jobs = preset.jobs(installation) + [
        {"type": "features.follower:Follower", "output": slot.name, "flag": slot.follows}
        for slot in signal_slots
        if slot.follows
    ]
    jobs += extras.parts(installation, "warning_lamp")
    supervisor = preset.supervisor(installation) | {"judge": judge_spec(installation.settings)}
    return {
        "layout": record.CONFIG_LAYOUT,
        "preset": preset.name,
        "owner": _owner(preset.name, supervisor),
        "readings": [SIGNALS[name].reading for name in installation.inputs],
        "switches": list(switches.values()),
        "can": can_bus.spec(installation),
        "ads1115": converter_spec(installation),
        "sensors": sensor_specs(installation),
        "outputs": [[fan["name"], fan.pop("output")] for fan in fans]
        + [*map(list, signals.items())],
        "fans": fans,
        "supervisor": supervisor,
        "jobs": jobs,
        "probe": preset.probe(installation),
        "recorder": recorder_spec(installation, fans, supervisor["judge"]["key"]["dip_below_mv"]),
        "minimal": {
            "steps": preset.minimal_steps(installation),
            "guards": preset.minimal_guards(installation),
            "stop_bits": sum(supervisor.get("stop_bits", ())),
            "switches": {n: switches[n] for n in _MINIMAL_MODE_SWITCHES if n in switches},
            "battery": _minimal_battery(installation),
            "coolant": _overheat_watch(installation, supervisor["judge"]["overheat_dc"][0]),
            "ignition_on_can": "ignition" in installation.can_inputs,
            # Minimal mode would power a tester's fan, as it does a car's.
            "others": signals if preset.in_a_car else {f"idle {n}": s for n, s in signals.items()},
        },
    }


def _owner(preset_name: str, supervisor: Spec) -> int:
    """A remembered timer is taken up only by a configuration whose rules for it are the same."""
    return zlib.crc32(json.dumps([preset_name, supervisor.get("after_run")]).encode()) % _OWNERS + 1


def _overheat_watch(installation: AnyInstallation, overheat_dc: int) -> Spec | None:
    """For a service pause."""
    if not (channel := installation.channels.get("coolant_c")):
        return None
    overheat_raw = channel.raw(channel.pin_mv(overheat_dc))
    return installation.adc_limits("coolant_c") | {"overheat_raw": overheat_raw}


def _minimal_battery(installation: AnyInstallation) -> Spec | None:
    if not (channel := installation.channels.get("battery_v")):
        return None
    full_scale_mv = round(channel.value(channel.mv(1 << 16)))
    return installation.adc_limits("battery_v") | {"full_scale_mv": full_scale_mv}
