from radfan_tools.presets.choosing import (
    OWN_FANS,
    SIGNAL_FANS,
)
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.pwm import FAN_WAKE, PwmPreset, PwmSettings, pwm_output
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, Aftermarket
from radfan_tools.schema.fan_profiles import UNCHOSEN


class SinglePwm(Aftermarket, PwmPreset[PwmSettings]):
    name = "single-pwm"
    title = "One variable-speed PWM fan"
    found_by = ((OWN_FANS, SIGNAL_FANS, "One fan"),)
    settings = PwmSettings
    patterns = any_pattern(1)
    sensor = "gm"
    inputs = ("ignition", "cranking", "coolant_c", "battery_v", "ac")
    spare_inputs = ("ac_pressure_kpa", "feedback_main", *PwmPreset.spare_inputs)
    entries = {"main": {"profile": UNCHOSEN}}  # On a wrong guess, a fan runs backwards.
    outputs = (pwm_output("main", "The fan"), FAN_WAKE, *SPARE_OUTPUTS)


PRESET = SinglePwm()
