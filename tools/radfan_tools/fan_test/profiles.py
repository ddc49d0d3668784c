"""A measured signal beside the known profiles, and as settings."""

from collections.abc import Collection

from radfan_tools.errors import UserError, suggest
from radfan_tools.fan_test.result import FanResult, Signal
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.script import FAIL, PASS
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.wires import FanSignalOutput

_FITS_WITHIN_PCT = 4
_LEAST_A, _MOST_A = 0.2, 42


def name_profile(signal: Signal, works_at_hz: Collection[int], runs_away_at_pct: int) -> None:
    """If one fits, the signal takes its name and its frequency."""
    fitting = []
    for name, profile in FAN_PROFILES.items():
        wire = FanSignalOutput.model_validate({"pin": 0, "profile": name})
        errors = abs(wire.min_duty / 10 - signal.min_pct), abs(wire.max_duty / 10 - signal.max_pct)
        same = (wire.polarity, profile.no_signal) == (signal.polarity, signal.no_signal)
        stops = runs_away_at_pct < wire.off_duty / 10 < signal.min_pct
        if same and stops and wire.frequency in works_at_hz and max(errors) <= _FITS_WITHIN_PCT:
            fitting.append((sum(errors), name, wire.frequency))
    if fitting:
        _, signal.profile, signal.frequency_hz = min(fitting)


def signal_output(installation: AnyInstallation, kind: str, fan: str | None) -> str | None:
    """The output that a result of this kind is for. Raises UserError if the file has none."""
    if not installation.preset.in_a_car:
        raise UserError("That is a fan tester's own file. Give your car's.")
    fans = [name for name, w in installation.outputs.items() if isinstance(w, FanSignalOutput)]
    if kind == "plain":
        if fans:
            raise UserError(f"{installation.preset.name} needs a PWM fan, and this is a plain one.")
        return None
    if not fans:
        raise UserError(f"{installation.preset.name} has no PWM fan. Choose single-pwm or jlr-pwm.")
    if fan and fan.lower() not in fans:
        raise UserError(f'There is no fan "{fan}". {suggest(fan.lower(), fans)}')
    return fan.lower() if fan else fans[0]


def why_not_written(result: FanResult) -> str:
    if result.verdict == PASS or result.condition == "drag unknown":
        return ""
    why = "This fan failed" if result.verdict == FAIL else "The test did not finish"
    return f"{why}, so its figures are not written into a configuration."


def changes_for(
    result: FanResult, installation: AnyInstallation, fan: str | None
) -> dict[str, str]:
    """By key. A second fan's current is kept if it is the larger."""
    output, signal, changes = signal_output(installation, result.kind, fan), result.signal, {}
    if why := why_not_written(result):
        raise UserError(why)
    if output and signal:
        if signal.off_pct is None:
            raise UserError(
                "No duty stops this fan, so it cannot be set up from this test alone. Switch its "
                "power with outputs.fan_wake, and set its duties by hand."
            )
        # With no profile of its own, it takes one that does the same with no signal.
        alike = next((n for n, p in FAN_PROFILES.items() if p.no_signal == signal.no_signal), "gm")
        settings = {
            "profile": signal.profile or alike,
            "frequency": f"{signal.frequency_hz} Hz",
            "polarity": signal.polarity,
            "off_duty": f"{signal.off_pct} %",
            "min_duty": f"{signal.min_pct} %",
            "max_duty": f"{signal.max_pct} %",
        }
        changes = {f"outputs.{output}.{key}": value for key, value in settings.items()}
    if result.running_a:
        amps = min(max(result.running_a, _LEAST_A), _MOST_A)
        several = sum(bool(slot.fan) for slot in installation.preset.outputs) > 1
        if not several or 10 * amps > installation.settings.wiring.fan_current:
            changes["wiring.fan_current"] = f"{amps:g} A"
    if not changes:
        raise UserError("The test measured nothing that this configuration needs.")
    return changes
