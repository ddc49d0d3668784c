"""What the presets that command variable-speed fans share."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import ClassVar, TypeVar

from pydantic import ValidationInfo, field_validator

from radfan_tools.presets.base import fan_spec
from radfan_tools.presets.installation import AnyInstallation, Installation
from radfan_tools.presets.vehicle import VehiclePreset, describe_band
from radfan_tools.presets.vehicle_settings import AfterRun, Timing, VehicleSettings
from radfan_tools.schema import units
from radfan_tools.schema.fan_profiles import UNCHOSEN
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.outputs import OUTPUTS, OutputSlot
from radfan_tools.schema.settings import (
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
from radfan_tools.schema.units import show_percent, show_pressure, show_temperature
from radfan_tools.schema.wires import FanSignalOutput, Spec, parse_pairs
from radfan_tools.words import Message, Remedy

RAMP = Range(units.RATE, "10 %/s", "1000 %/s")
FULL_PERMILLE = 1000
_MOST_POINTS = 8
_CUT_FANS = {"fan_wake", "power_hold"}  # Either takes a parked car's fans off the battery.
_CURVES = {
    "curve": (COOLANT, [["92 C", "25 %"], ["106 C", "100 %"]]),
    "ac_curve": (REFRIGERANT, [["16 bar", "40 %"], ["27 bar", "100 %"]]),
}


class FanCurve(Section):
    on_above: int = setting("92 C", "Starts when coolant is above this", COOLANT, shown=True)
    off_below: int = setting("89 C", "Stops below this", COOLANT, shown=True)
    start_speed: int = setting("25 %", "Its speed as it starts", SPEED, shown=True)
    full_at: int = setting("106 C", "Speed rises in a line to full here", COOLANT, shown=True)
    ac_speed: int = setting("40 %", "Its least speed with the A/C on", SPEED, shown=True)
    max_speed: int = setting(
        "100 %", "For quiet: its top speed, except in an overheat or with a fault", SPEED
    )
    ac_rises_from: int = setting("1600 kPa", "That rises from this pressure", REFRIGERANT)
    ac_full_at: int = setting("2700 kPa", "...to full at this one", REFRIGERANT)
    curve: list[tuple[int, int]] | None = setting(
        None,
        Message(
            'Your own curve, in place of the line: [["{}", "25 %"], ["{}", "50 %"], ...]',
            *(units.degrees(celsius, "C") for celsius in (92, 100)),
        ),
    )
    ac_curve: list[tuple[int, int]] | None = setting(None, "Likewise, by pressure, for the A/C")

    rising: ClassVar = (("off_below", "on_above", "full_at"), ("ac_rises_from", "ac_full_at"))

    @field_validator("curve", "ac_curve", mode="before")
    @classmethod
    def _rising_points(cls, value: object, info: ValidationInfo) -> object:
        if value is None:
            return None
        measure, example = _CURVES[info.field_name or ""]
        points = parse_pairs(value, measure, SPEED, example)
        if len(points) > _MOST_POINTS:
            raise ValueError(f"this has too many points. Use {_MOST_POINTS} at most.")
        if any(x == next_x or y > next_y for (x, y), (next_x, next_y) in pairwise(points)):
            raise ValueError("speed must never fall along the curve, and no point may repeat.")
        return points

    @property
    def coolant_points(self) -> list[tuple[int, int]]:
        return self.curve or [(self.on_above, self.start_speed), (self.full_at, FULL_PERMILLE)]

    @property
    def pressure_points(self) -> list[tuple[int, int]]:
        return self.ac_curve or [
            (self.ac_rises_from, self.ac_speed),
            (self.ac_full_at, FULL_PERMILLE),
        ]

    def quantities(self, unit: units.Unit) -> Iterator[tuple[str, int]]:
        for name, value in super().quantities(unit):
            if not (self.curve and name == "full_at") and not (
                self.ac_curve and name.startswith("ac_")
            ):
                yield name, value
        for key, (measure, _) in _CURVES.items():
            if measure.unit is unit:
                yield from ((key, x) for x, _ in getattr(self, key) or ())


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


class PwmSettings(VehicleSettings):
    main_fan: FanCurve = section()
    timing: RampTiming = section()
    after_run: VariableAfterRun = section()


PwmT = TypeVar("PwmT", bound=PwmSettings)
FAN_WAKE = OUTPUTS["fan_wake"].slot


def pwm_output(name: str, title: str, required: bool = True) -> OutputSlot:
    return OutputSlot(name, title, FanSignalOutput, name, required, column_suffix="_duty_pct")


def feedback_jobs(installation: AnyInstallation, fan: str, number: int, hold_ms: int) -> list[Spec]:
    signal = SIGNALS[f"feedback_{fan}"]
    if signal.name not in installation.inputs:
        return []
    spec = {
        "type": "features.feedback:Feedback",
        "fan": number,
        "reading": signal.reading,
        "code": signal.codes[0],
        "hold_ms": hold_ms,
    }
    return [spec | installation.input_pin_spec(signal.name, "none")]


class PwmPreset(VehiclePreset[PwmT]):
    staged = False
    after_run_needs = "the board and the fan modules (outputs.fan_wake can switch those)"

    def _wired_fans(
        self, installation: Installation[PwmT]
    ) -> Iterator[tuple[str, FanCurve, FanSignalOutput]]:
        for slot in self.outputs:
            if slot.fan and slot.name in installation.outputs:
                curve = getattr(installation.settings, f"{slot.fan}_fan")
                yield slot.fan, curve, installation.outputs[slot.name]

    def jobs(self, installation: Installation[PwmT]) -> list[Spec]:
        jobs = super().jobs(installation)
        for number, (name, _, _) in enumerate(self._wired_fans(installation)):
            jobs += feedback_jobs(installation, name, number, installation.settings.timing.feedback)
        return jobs

    def fans(self, installation: Installation[PwmT]) -> list[Spec]:
        settings = installation.settings
        fans = []
        for name, curve, _ in self._wired_fans(installation):
            strategy = {
                "type": "strategies.jlr_pwm:JlrPwm",
                "full_level": FULL_PERMILLE,
                "coolant_dc": [[curve.on_above, curve.off_below]],
                "coolant_curve": curve.coolant_points,
                "pressure_curve": curve.pressure_points,
            }
            if curve.max_speed < FULL_PERMILLE:
                strategy["quiet_level"] = curve.max_speed
            ramp = {"ramp_permille_per_s": settings.timing.ramp}
            output = installation.output_spec(name) | ramp
            after_run_level = min(settings.after_run.speed, curve.max_speed)
            fans.append(fan_spec(name, strategy, output, after_run_level))
        return fans

    def problems(self, installation: Installation[PwmT]) -> Iterator[Problem]:
        yield from super().problems(installation)
        runs_unbidden = any(
            wire.fan.no_signal != "stops" for _, _, wire in self._wired_fans(installation)
        )
        outputs = installation.outputs
        if runs_unbidden and installation.after_run and not outputs.keys() & _CUT_FANS:
            yield Problem(
                "after_run.enabled",
                "this needs the fans powered with the key out, and such a fan runs at full with no "
                "signal. A dead board would flatten the battery. Wire outputs.fan_wake.",
                warning=True,
            )
        if "feedback_aux" in installation.inputs and "aux" not in installation.outputs:
            yield Problem("inputs.feedback_aux", "there is no outputs.aux. Delete this too.")
        for name, _, wire in self._wired_fans(installation):
            steady_low = 0 in (wire.spec()[f"{key}_permille"] for key in ("off", "min", "max"))
            if f"feedback_{name}" in installation.wired_inputs and (
                steady_low or wire.frequency < 8
            ):
                yield Problem(
                    f"inputs.feedback_{name}",
                    "a wire that is always low, or a signal under 8 Hz, looks just like feedback. "
                    f"Delete this input, or change outputs.{name}.",
                )

    def after_run_action(self, settings: PwmT) -> str:
        return f"the fans run at {show_percent(settings.after_run.speed)}"

    def describe_demands(self, installation: Installation[PwmT]) -> Iterator[str]:
        inputs = installation.inputs
        for name, curve, _ in self._wired_fans(installation):
            fan = f"The {name} fan"
            if "coolant_c" in inputs:
                yield (
                    f"{fan} runs when coolant is {describe_band(curve.on_above, curve.off_below)}: "
                    f"{_along(curve.coolant_points, show_temperature)}."
                )
            if "ac" in inputs:
                speeds = f"at {show_percent(curve.pressure_points[0][1])}"
                if "ac_pressure_kpa" in inputs:
                    speeds = f"at {_along(curve.pressure_points, show_pressure)}"
                    speeds += "; full if the sensor fails"
                yield f"{fan} runs with the A/C on, {speeds}."
            if curve.max_speed < FULL_PERMILLE:
                yield (
                    f"{fan} is held to {show_percent(curve.max_speed)} in all of this, but not in "
                    "an overheat, with a failed sensor, or to cover for a failed fan."
                )
            if f"feedback_{name}" in inputs and "aux" in installation.outputs:
                yield f"If the {name} fan reports a fault, the other runs at full in its place."

    def cautions(self, installation: Installation[PwmT]) -> Iterator[str]:
        yield from filter(None, [installation.unchosen_signal])
        for name, _, wire in self._wired_fans(installation):
            if wire.profile == UNCHOSEN:
                continue
            profile = wire.fan
            if_dead = f"such a fan {profile.no_signal} while it has power"
            if "fan_wake" in installation.outputs:
                if_dead = "fan_wake cuts its power, and it stops"
            signal = (
                f"The {name} fan gets {wire.frequency} Hz, {wire.polarity} for "
                f"{show_percent(wire.off_duty)} of the time for off, {show_percent(wire.min_duty)} "
                f"for slowest and {show_percent(wire.max_duty)} for full. Warning: the "
                f'"{wire.profile}" profile is unconfirmed in its {profile.unconfirmed}.'
            )
            words = (
                "{} A reversed fan stops when it is needed most, so {} before you drive. If the "
                "board dies, {}. So fit the wiring sheet's backup."
            )
            yield Message(words, signal, Remedy.BENCH, if_dead)
        if "power_hold" in installation.outputs and "fan_wake" not in installation.outputs:
            yield (
                "The fans must lose their power when the board switches itself off. Fit the relays "
                "on the wiring sheet, and never feed a fan from the board's own supply."
            )
        yield from super().cautions(installation)


def _along(points: list[tuple[int, int]], show: Callable[[int], str]) -> str:
    return ", rising to ".join(f"{show_percent(speed)} at {show(x)}" for x, speed in points)
