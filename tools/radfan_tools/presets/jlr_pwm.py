from typing import Literal

from radfan_tools.presets.choosing import (
    FACTORY,
    OWN_FANS,
    SIGNAL_FANS,
)
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.pwm import FAN_WAKE, FanCurve, PwmPreset, PwmSettings, pwm_output
from radfan_tools.presets.vehicle import SPARE_OUTPUTS
from radfan_tools.schema.extra_inputs import Oil
from radfan_tools.schema.settings import section, setting


class JlrOil(Oil):
    fan: Literal["main", "aux", "both"] = setting("both", "The fan that hot oil runs")


class Settings(PwmSettings):
    main_fan: FanCurve = section()
    aux_fan: FanCurve = section()
    oil: JlrOil = section()


class JlrPwm(PwmPreset[Settings]):
    name = "jlr-pwm"
    title = "Two variable-speed PWM fans, as on Jaguar and Land Rover"
    found_by = (
        (FACTORY, "A Jaguar or Land Rover with two variable-speed fans"),
        (OWN_FANS, SIGNAL_FANS, "Two fans"),
    )
    settings = Settings
    patterns = any_pattern(2)
    sensor = "bosch"
    inputs = (
        "ignition",
        "cranking",
        "coolant_c",
        "battery_v",
        "ac",
        "ac_pressure_kpa",
        "feedback_main",
        "feedback_aux",
    )
    outputs = (
        pwm_output("main", "Main fan"),
        pwm_output("aux", "Auxiliary fan", required=False),
        FAN_WAKE,
        *SPARE_OUTPUTS,
    )


PRESET = JlrPwm()
