"""A drive that takes each preset through every state and every fault that it has."""

from collections.abc import Iterable

from radfan_tools.config.installation import AnyInstallation
from radfan_tools.sim.drive import Drive, Moment
from radfan_tools.sim.electrics import Value

Step = tuple[float, dict[str, Value]]  # These values hold for this many seconds.

_SENSORS = {
    "coolant_c": 80,
    "fuel_c": 50,
    "ac_pressure_kpa": 1000,
    "battery_v": 13.8,
    "logic_temp_c": 80,
    "power_temp_c": 80,
    "fan_current_a": 15,
    "fan2_rpm": 2000,
}


def _sweep(name: str, values: Iterable[float], seconds_each: float) -> list[Step]:
    return [(seconds_each, {name: value}) for value in values]


# fmt: off
_CAR: list[Step] = [
    (2, {"ignition": 1, "engine_running": 0, "battery_v": 12.4, "cranking": 0, "ac": 0,
         "blower": 0, "after_run_trigger": 0, "feedback_main": 0, "feedback_aux": 0}),
    (2, {"cranking": 1}),
    (5, {"cranking": 0, "engine_running": 1, "battery_v": 13.8}),
    *_sweep("coolant_c", range(90, 120, 3), 4),
    (3, {"cranking": 1}),
    (6, {"cranking": 0}),
    *_sweep("coolant_c", range(112, 80, -4), 4),
    (2, {"ac": 1, "blower": 1}),
    *_sweep("ac_pressure_kpa", (1800, 2500, 3300, 2000, 100, 1000), 6),
    (4, {"feedback_main": 1}),
    (4, {"feedback_main": 0, "feedback_aux": 1}),
    (12, {"feedback_aux": 0, "ac": 0}),
    (36, {"cranking": 1, "coolant_c": 104}),
    (16, {"cranking": 0, "ignition": 0}),
    (1, {"ignition": 1, "coolant_c": 112, "fuel_c": 75}),
    (20, {"ignition": 0, "engine_running": 0, "battery_v": 12.4}),
    (8, {"battery_v": 11}),
    (2, {"ignition": 1, "battery_v": 12.6, "coolant_c": 80, "fuel_c": 50}),
    (2, {"ignition": 0}),
    (610, {"after_run_trigger": 1}),
    (1810, {"ignition": 1, "after_run_trigger": 0, "ac": 1}),
    *_sweep("coolant_c", [60, 80] * 10, 0.8),
    *_sweep("coolant_c", [*range(50, 110, 6), *range(110, 74, -6)] * 2, 1),
    *_sweep("cranking", [1, 0] * 8, 0.1),
    (1, {"battery_v": 13.8, "engine_running": 1}),
    *_sweep("ignition", [0, 1] * 4, 0.2),
    (40, {"coolant_c": 110, "fan_current_a": 0, "fan2_rpm": 0}),
    (10, {"fan_current_a": 45, "fan2_rpm": 2000}),
    (40, {"coolant_c": 80, "fan_current_a": 15}),
    (2, {"ignition": 1, "engine_running": 1, "battery_v": 13.8, "after_run_trigger": 0, "ac": 1}),
]
_MODULE: list[Step] = [
    (1, {"ignition": 1, "command_pct": 6}),
    *_sweep("command_pct", (30, 50, 90, 6, 0, 100, 80), 4),
    (4, {"power_temp_c": 142}),
    (4, {"power_temp_c": 146}),
    (4, {"power_temp_c": 100}),
    (125, {"logic_temp_c": 136}),
    (4, {"logic_temp_c": 100}),
    (2, {"ignition": 0}),
    (2, {"ignition": 1}),
]
# fmt: on


def workout(installation: AnyInstallation, longest_step_s: float = 3600) -> Drive:
    """Cutting the steps short leaves out the long waits, and whatever happens at their ends."""
    steps: list[Step] = [(1, dict(_SENSORS))]
    steps += _MODULE if "command_pct" in installation.inputs else _CAR
    for name in installation.channels:
        steps += [(3, {name: "open"}), (3, {name: "short"}), (7, {name: _SENSORS[name]})]
    moments, time_ms = [], 0
    for seconds, values in [*steps, (0, {})]:
        moments.append(Moment(time_ms, values))
        time_ms += round(min(seconds, longest_step_s) * 1000)
    return Drive(moments)


def everything_wired(preset: str) -> tuple[str, ...]:
    """Settings that wire every option that fits, on an ESP32-S3 for its many analogue pins."""
    settings: tuple[str, ...] = ("board=waveshare-esp32s3-relay-6ch", "outputs.warning_lamp.pin=45")
    if preset == "jlr-module":
        return settings
    settings += ("after_run.enabled=true", "outputs.power_hold.pin=46")
    settings += ("inputs.fan_current_a.pin=7", "inputs.fan2_rpm.pin=8")
    settings += ("inputs.engine_running.pin=9",)
    return (*settings, "outputs.fan_wake.pin=42") if preset == "jlr-pwm" else settings
