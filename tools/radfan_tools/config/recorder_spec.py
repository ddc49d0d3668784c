"""What the board's recorder takes down, and the layout by which that is read back."""

import json
import zlib

from radfan_tools.presets import fan_check
from radfan_tools.presets.fans import fan_names, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.patterns import speed_lines
from radfan_tools.schema.column_units import kind_of
from radfan_tools.schema.inputs import SENSORS, SIGNALS, is_switch
from radfan_tools.schema.wires import PwmOutput, Spec

# By the end of an input's name, in its column's unit: the step that is stored, and the least move
# that a sample takes down. A decision takes down every move.
_FINENESS = {
    "c": (0.1, 0.2),
    "v": (0.01, 0.15),
    "kpa": (1, 20),
    "pct": (0.1, 1),
    "a": (0.3, 1),
    "rpm": (50, 150),
    "kmh": (1, 3),
}
_MOST_SENSORS, _MOST_SWITCHES = 16, 20  # A bit for each must fit the board's small integers.
_FEW_SENSORS = 4
_NEVER_EXACT = (*fan_check.INPUTS, "battery_v")  # They decide nothing without a delay.
_BLINKS = "warning_lamp"


def fan_columns(installation: AnyInstallation) -> list[Spec]:
    """For each fan, how its outputs follow from its level."""
    fans: list[Spec] = []
    for fan in fan_names(installation):
        slots = [slot for slot in wired_outputs(installation) if slot.fan == fan]
        wire = installation.outputs[slots[0].name]
        fans.append({"name": fan, "columns": [slot.column for slot in slots]})
        if isinstance(wire, PwmOutput):
            fans[-1]["duties"] = [wire.spec()[f"{end}_permille"] for end in ("off", "min", "max")]
        else:
            speeds = speed_lines(installation.preset, fan)
            fans[-1]["relays"] = [[int(slot.name in on) for slot in slots] for on in speeds]
    return fans


def _sensor(name: str) -> tuple[str, int, int, int]:
    """Its reading, and its step in that unit. Then its least moves, in steps."""
    step, least = (max(round(x * SENSORS[name].per_unit), 1) for x in _FINENESS[kind_of(name)])
    least = max(least // step, 1)
    return SENSORS[name].reading, step, least, least if name in _NEVER_EXACT else 1


def records(installation: AnyInstallation) -> bool:
    recorder = installation.settings.recorder
    return installation.preset.in_a_car and recorder.enabled


def recorder_spec(installation: AnyInstallation, fans: list[Spec], dip_mv: int) -> Spec | None:
    preset = installation.preset
    if not records(installation):
        return None
    inputs, slots = list(installation.inputs), wired_outputs(installation)
    sensors = [name for name in inputs if not is_switch(name)][:_MOST_SENSORS]
    switches = [name for name in inputs if is_switch(name)][:_MOST_SWITCHES]
    outputs = [slot.name for slot in slots if not slot.fan and slot.name != _BLINKS]
    sample_ms = 4000 if len(sensors) <= _FEW_SENSORS else 6000
    layout = {
        "preset": preset.name,
        "inputs": inputs,
        "steps": [[inputs.index(n), _sensor(n)[1] / SENSORS[n].per_unit] for n in sensors],
        "on_can": [i for i, name in enumerate(inputs) if name in installation.can_inputs],
        "fans": fan_columns(installation),
        "others": [slot.name for slot in slots if not slot.fan],
        "switches": [inputs.index(name) for name in switches],
        "sample_ms": sample_ms,
        "unrecorded": [_BLINKS] if _BLINKS in installation.outputs else [],
    }
    tuning = json.dumps([preset.name, [fan["strategy"] for fan in fans]], sort_keys=True)
    return {
        "type": "features.recorder.recorder:Recorder",
        "sensors": [_sensor(name) for name in sensors],
        "switches": [SIGNALS[name].reading for name in switches],
        "outputs": outputs,
        "sample_ms": sample_ms,
        # A replay's fan check needs to see each motor get going.
        "follow_ups": 2 if set(fan_check.INPUTS) & set(sensors) else 1,
        "dip_mv": dip_mv,
        "tuning": zlib.crc32(tuning.encode()) & 0x1FFF,
        "layout": json.dumps(layout, separators=(",", ":")),
    }
