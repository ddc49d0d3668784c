from collections.abc import Iterator
from typing import ClassVar

from radfan_tools.presets.base import WARNING_LAMP, Preset, fan_spec
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.installation import Settings as BaseSettings
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.pwm import FULL_PERMILLE, RAMP
from radfan_tools.presets.vehicle_settings import Battery
from radfan_tools.schema import units
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.settings import (
    DUTY,
    SPEED,
    Problem,
    Range,
    Section,
    section,
    setting,
    time_between,
)
from radfan_tools.schema.units import show_percent, show_temperature, show_time
from radfan_tools.schema.wires import PwmOutput, Spec

_INTERNAL = Range(units.TEMPERATURE, "40 C", "175 C")
_STOP_BITS = {"logic_temp_c": 1, "power_temp_c": 2}  # In the board's backup memory.
_TABLES = {"logic_temp_c": "logic", "power_temp_c": "power_stage"}
# A late interrupt makes a command at the very top of its window read a little over.
_JITTER_PERMILLE = 9
_MOST_DA = 420


class Command(Section):
    lost_below: int = setting(
        "3 %", "Less is a wiring fault: full speed", DUTY, "unconfirmed", True
    )
    min_duty: int = setting("10 %", "Off up to this duty", DUTY, "unconfirmed", True)
    max_duty: int = setting("90 %", "Full speed from this duty", DUTY, "unconfirmed", True)
    frequency: int = setting(
        "140 Hz",
        "The signal that simulations send; the board reads any in this range",
        Range(units.FREQUENCY, "10 Hz", "500 Hz"),
        "unconfirmed",
    )

    rising: ClassVar = (("lost_below", "min_duty", "max_duty"),)


class Logic(Section):
    stop_at: int = setting("135 C", "The motor stops from here up", _INTERNAL, "factory", True)
    resume_below: int = setting("120 C", "...until below this", _INTERNAL, "factory", True)

    rising: ClassVar = (("resume_below", "stop_at"),)


class PowerStage(Section):
    derate_at: int = setting("135 C", "Top speed falls from here", _INTERNAL, "factory", True)
    derate_to: int = setting("50 %", "...to this, just before it stops", SPEED, shown=True)
    stop_at: int = setting("145 C", "The motor stops from here up", _INTERNAL, "factory", True)
    resume_at: int = setting("135 C", "...until it falls to this", _INTERNAL, "factory", True)

    rising: ClassVar = (("derate_at", "stop_at"), ("resume_at", "stop_at"))


class Motor(Section):
    feedback_delay: int = setting(
        "120 s", "A stop is reported after this", time_between("1 s", "10 min"), "factory", True
    )
    ramp: int = setting("50 %/s", "Speed rises no faster than this", RAMP)
    failed_sensor_speed: int = setting("50 %", "Top speed with a failed sensor", SPEED)


class Settings(BaseSettings):
    command: Command = section()
    logic: Logic = section()
    power_stage: PowerStage = section()
    motor: Motor = section()
    battery: Battery = section()


class JlrModule(Preset[Settings]):
    name = "jlr-module"
    title = "The module inside a PWM fan, with thermal protection"
    found_by = (("The speed module inside a fan has died, and its motor is good",),)
    settings = Settings
    patterns = any_pattern(1)
    sensor = "10k-3435"
    inputs = ("ignition", "command_pct", "logic_temp_c", "power_temp_c")
    outputs = (
        OutputSlot("motor", "The power stage", PwmOutput, "motor", column_suffix="_pct"),
        OutputSlot(
            "feedback",
            "A transistor that grounds the command wire",
            required=False,
            follows="feedback",
        ),
        WARNING_LAMP,
    )
    smoothing = 0  # A thermal stop has only 0.5 s.

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        command = installation.settings.command
        highest_permille = max(min(command.max_duty + _JITTER_PERMILLE, 999), command.max_duty)
        strategy = {
            "type": "strategies.jlr_module:JlrModule",
            "full_level": FULL_PERMILLE,
            "command_curve": [[command.min_duty, 0], [command.max_duty, FULL_PERMILLE]],
            "valid_permille": [max(command.lost_below, 1), highest_permille],
        }
        ramp = {"ramp_permille_per_s": installation.settings.motor.ramp}
        return [fan_spec("motor", strategy, installation.output_spec("motor") | ramp)]

    def supervisor(self, installation: Installation[Settings]) -> Spec:
        settings = installation.settings
        power = settings.power_stage
        return {
            "type": "supervisor.module:ModuleSupervisor",
            "logic_dc": [settings.logic.stop_at, settings.logic.resume_below],
            "power_dc": [power.stop_at, power.resume_at],
            "derate_curve": [[power.derate_at, FULL_PERMILLE], [power.stop_at, power.derate_to]],
            "failed_sensor_level": settings.motor.failed_sensor_speed,
            "stop_bits": list(_STOP_BITS.values()),
            "feedback_delay_ms": settings.motor.feedback_delay,
        }

    def jobs(self, installation: Installation[Settings]) -> list[Spec]:
        return []

    def overheat_limits(self, settings: Settings) -> list[tuple[str, int]]:
        return [
            ("logic_temp_dc", settings.logic.stop_at),
            ("power_temp_dc", settings.power_stage.derate_at),
        ]

    def thresholds(self, settings: Settings, input_name: str) -> Iterator[tuple[str, int]]:
        table = _TABLES[input_name]
        for name, value in getattr(settings, table).quantities(units.TEMPERATURE):
            yield f"{table}.{name}", value

    def problems(self, installation: Installation[Settings]) -> Iterator[Problem]:
        if "command_pct" not in installation.inputs:
            yield Problem("inputs.command_pct", "a fan module needs its command. Add this input.")
        for name in sorted(_TABLES.keys() & installation.can_inputs):
            message = "after repeated crashes the board cannot read CAN, so this could no longer "
            yield Problem(
                f"can_inputs.{name}", message + "stop a hot motor. Wire it to a pin.", True
            )
        if installation.settings.wiring.fan_current > _MOST_DA:
            message = "the power stage takes 42 A at most. A larger fan needs its maker's module."
            yield Problem("wiring.fan_current", message)
        if installation.outputs["motor"].pin in installation.board.mcu.strapping:
            yield Problem("outputs.motor.pin", "the motor could twitch at reset. Use another pin.")

    def describe(self, installation: Installation[Settings]) -> Iterator[str]:
        settings, inputs = installation.settings, installation.inputs
        command, power = settings.command, settings.power_stage
        yield (
            f"A duty of {show_percent(command.lost_below)} to {show_percent(command.min_duty)} is "
            f"off. Speed then rises in a line to full at {show_percent(command.max_duty)}. "
            "Any other duty, or a steady line, is full speed."
        )
        if "ignition" in inputs:
            yield "Off with the ignition."
        if "logic_temp_c" in inputs:
            yield (
                f"Stops when the logic reaches {show_temperature(settings.logic.stop_at)}, "
                f"until it is below {show_temperature(settings.logic.resume_below)}."
            )
        if "power_temp_c" in inputs:
            yield (
                f"Slows when the power stage reaches {show_temperature(power.derate_at)}. Stops "
                f"at {show_temperature(power.stop_at)}, until it falls to "
                f"{show_temperature(power.resume_at)}."
            )
        if installation.channels:
            speed = show_percent(settings.motor.failed_sensor_speed)
            yield f"No faster than {speed} while a temperature sensor has failed."
        if "feedback" in installation.outputs:
            delay = show_time(settings.motor.feedback_delay)
            yield f"After {delay} of a thermal stop, it holds the command wire low as feedback."

    def cautions(self, installation: Installation[Settings]) -> Iterator[str]:
        yield "The manual gives no duties, so those under [command] are unconfirmed."
        yield (
            "The board reads a command of 10 Hz to 500 Hz. A faster one reads wrongly: set the ECU "
            "to a frequency in that range."
        )
        if installation.battery_scale > 1:
            yield "The fan and its relays must be made for 24 V."
        yield "The motor pin drives a gate driver, never a motor. Pull it to off with a resistor."


PRESET = JlrModule()
