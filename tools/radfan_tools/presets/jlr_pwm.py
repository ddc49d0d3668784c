from collections.abc import Iterator
from typing import ClassVar

from radfan_tools.config import units
from radfan_tools.config.installation import Installation
from radfan_tools.config.schema import (
    COOLANT,
    REFRIGERANT,
    SPEED,
    Problem,
    Range,
    Section,
    section,
    setting,
    time_between,
)
from radfan_tools.config.signals import SIGNALS
from radfan_tools.config.units import show_percent, show_pressure, show_temperature
from radfan_tools.config.wiring import FanSignalOutput, Spec
from radfan_tools.presets.base import OutputSlot, fan_spec, spare_output
from radfan_tools.presets.vehicle import SPARE_OUTPUTS, VehiclePreset, describe_band
from radfan_tools.presets.vehicle_settings import AfterRun, Timing, VehicleSettings

RAMP = Range(units.RATE, "10 %/s", "1000 %/s")
FULL_PERMILLE = 1000


class FanCurve(Section):
    on_above: int = setting("92 C", "Starts when coolant is above this", COOLANT, shown=True)
    off_below: int = setting("89 C", "Stops below this", COOLANT, shown=True)
    start_speed: int = setting("25 %", "Its speed up to on_above", SPEED, shown=True)
    full_at: int = setting("106 C", "Speed rises in a line to full here", COOLANT, shown=True)
    ac_speed: int = setting("40 %", "Its least speed with the A/C on", SPEED, shown=True)
    ac_rises_from: int = setting("1600 kPa", "That rises from this pressure", REFRIGERANT)
    ac_full_at: int = setting("2700 kPa", "...to full at this one", REFRIGERANT)

    rising: ClassVar = (("off_below", "on_above", "full_at"), ("ac_rises_from", "ac_full_at"))


class RampTiming(Timing):
    ramp: int = setting("50 %/s", "Speed rises no faster than this", RAMP)
    feedback: int = setting(
        "1 s",
        "A fan that holds its wire low this long is reporting a fault",
        time_between("0.3 s", "30 s"),
        "unconfirmed",
    )


class VariableAfterRun(AfterRun):
    speed: int = setting("50 %", "At this speed", SPEED, shown=True)


class Settings(VehicleSettings):
    main_fan: FanCurve = section()
    aux_fan: FanCurve = section()
    timing: RampTiming = section()
    after_run: VariableAfterRun = section()


class JlrPwm(VehiclePreset[Settings]):
    name = "jlr-pwm"
    title = "Two variable-speed PWM fans, as on Jaguar and Land Rover"
    settings = Settings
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
        OutputSlot("main", "Main fan", FanSignalOutput, "main", column_suffix="_duty_pct"),
        OutputSlot(
            "aux", "Auxiliary fan", FanSignalOutput, "aux", False, column_suffix="_duty_pct"
        ),
        spare_output("fan_wake", "Powers the fan modules", follows="fans_powered"),
        *SPARE_OUTPUTS,
    )
    staged = False
    after_run_needs = "the board and the fan modules (outputs.fan_wake can switch those)"

    def _wired_fans(
        self, installation: Installation[Settings]
    ) -> Iterator[tuple[str, FanCurve, FanSignalOutput]]:
        for slot in self.outputs:
            if slot.fan and slot.name in installation.outputs:
                curve = getattr(installation.settings, f"{slot.fan}_fan")
                yield slot.fan, curve, installation.outputs[slot.name]

    def jobs(self, installation: Installation[Settings]) -> list[Spec]:
        jobs = super().jobs(installation)
        for number, (name, _, _) in enumerate(self._wired_fans(installation)):
            signal = SIGNALS[f"feedback_{name}"]
            if signal.name in installation.inputs:
                spec = {
                    "type": "monitors.feedback:Feedback",
                    "fan": number,
                    "reading": signal.reading,
                    "code": signal.codes[0],
                    "hold_ms": installation.settings.timing.feedback,
                }
                jobs.append(spec | installation.input_pin_spec(signal.name, "none"))
        return jobs

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        settings = installation.settings
        fans = []
        for name, curve, wire in self._wired_fans(installation):
            strategy = {
                "type": "strategies.jlr_pwm:JlrPwm",
                "full_level": FULL_PERMILLE,
                "coolant_dc": [[curve.on_above, curve.off_below]],
                "coolant_curve": [
                    [curve.on_above, curve.start_speed],
                    [curve.full_at, FULL_PERMILLE],
                ],
                "pressure_curve": [
                    [curve.ac_rises_from, curve.ac_speed],
                    [curve.ac_full_at, FULL_PERMILLE],
                ],
            }
            output = wire.spec() | {"ramp_permille_per_s": settings.timing.ramp}
            fans.append(fan_spec(name, strategy, output, settings.after_run.speed))
        return fans

    def problems(self, installation: Installation[Settings]) -> Iterator[Problem]:
        yield from super().problems(installation)
        if "power_hold" in installation.outputs and "fan_wake" not in installation.outputs:
            yield Problem(
                "outputs.power_hold",
                "a fan module that has power but no signal runs at full. Wire outputs.fan_wake, "
                "or feed the modules from the supply that this output holds.",
                warning=True,
            )
        if "feedback_aux" in installation.inputs and "aux" not in installation.outputs:
            yield Problem("inputs.feedback_aux", "there is no outputs.aux. Delete this too.")
        for name, _, wire in self._wired_fans(installation):
            steady_low = 0 in (wire.off_duty, wire.min_duty, wire.max_duty)
            if f"feedback_{name}" in installation.inputs and (steady_low or wire.frequency < 8):
                yield Problem(
                    f"inputs.feedback_{name}",
                    "a duty of 0 %, or a signal under 8 Hz, looks just like feedback. "
                    f"Delete this input, or change outputs.{name}.",
                )

    def after_run_action(self, settings: Settings) -> str:
        return f"the fans run at {show_percent(settings.after_run.speed)}"

    def describe_demands(self, installation: Installation[Settings]) -> Iterator[str]:
        inputs = installation.inputs
        for name, curve, _ in self._wired_fans(installation):
            fan = f"The {name} fan"
            if "coolant_c" in inputs:
                yield (
                    f"{fan} runs when coolant is {describe_band(curve.on_above, curve.off_below)}: "
                    f"{show_percent(curve.start_speed)} at first, "
                    f"full at {show_temperature(curve.full_at)}."
                )
            if "ac" in inputs:
                rise = (
                    f", rising from {show_pressure(curve.ac_rises_from)} to full at "
                    f"{show_pressure(curve.ac_full_at)} or if the pressure sensor fails"
                )
                rise = rise if "ac_pressure_kpa" in inputs else ""
                yield f"{fan} runs at {show_percent(curve.ac_speed)} with the A/C on{rise}."
            if f"feedback_{name}" in inputs and "aux" in installation.outputs:
                yield f"If the {name} fan reports a fault, the other runs at full in its place."

    def cautions(self, installation: Installation[Settings]) -> Iterator[str]:
        for name, _, wire in self._wired_fans(installation):
            yield (
                f"The {name} fan gets {wire.frequency} Hz: {show_percent(wire.off_duty)} is off, "
                f"{show_percent(wire.min_duty)} slowest, {show_percent(wire.max_duty)} full. "
                "The manual gives no such figures, so they are unconfirmed. Try them on your "
                "fan: with the polarity reversed, it stops when it is needed most."
            )
        yield from super().cautions(installation)


PRESET = JlrPwm()
