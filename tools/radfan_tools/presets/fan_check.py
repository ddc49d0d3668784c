"""Settings and wording for the optional current sensors and tachometers."""

from collections.abc import Iterator
from typing import Any, ClassVar

from radfan_tools.presets.fans import fan_names
from radfan_tools.presets.installation import AnyInstallation, WiringSettings
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import SPEED, Range, Section, setting, time_between
from radfan_tools.schema.wires import Spec

# Each motor's current input and tachometer input.
MOTORS = (("fan_current_a", "fan_rpm"), ("fan2_current_a", "fan2_rpm"))
INPUTS = tuple(name for motor in MOTORS for name in motor)

_AMPS = Range(units.CURRENT, "0.2 A", "200 A")


class FanCheck(Section):
    running_above: int = setting("1 A", "A motor that draws less is not running", _AMPS)
    jammed_above: int = setting("35 A", "A motor that draws more is jammed", _AMPS)
    turning_above: int = setting(
        "200 rpm", "A slower fan is not turning", Range(units.ROTATION, "120 rpm", "5000 rpm")
    )
    judge_from: int = setting("50 %", "A PWM fan is judged from this speed up", SPEED)
    spin_up: int = setting("2 s", "Allowed for inrush", time_between("1 s", "30 s"))
    spin_down: int = setting(
        "30 s", "Allowed for coasting after key-off", time_between("5 s", "5 min")
    )
    confirm: int = setting("1.5 s", "A fault must last this long", time_between("0.5 s", "30 s"))
    retry_every: int = setting("30 s", "The gap between retries", time_between("10 s", "5 min"))
    short_rest: int = setting(
        "5 s", "The rest if there is no sign of a jam", time_between("1 s", "8 s")
    )

    rising: ClassVar = (("running_above", "jammed_above"),)


def wired_motors(installation: AnyInstallation) -> Iterator[tuple[int, tuple[str, str]]]:
    for number, names in enumerate(MOTORS):
        if installation.inputs.keys() & set(names):
            yield number, names


def with_jam_limit(given: dict[str, Any]) -> dict[str, Any]:
    """A healthy fan must never be stopped as jammed, so a large one raises the default."""
    try:
        limit_da = WiringSettings.model_validate(given["wiring"]).fan_current * 3 // 2
        wired = {*given.get("inputs", ()), *given.get("can_inputs", ())}
        table = {"jammed_above": str(units.show_current(limit_da))} | given.get("fan_check", {})
    except (KeyError, TypeError, ValueError):
        return given  # Whatever is wrong is reported under its own key.
    applies = limit_da > FanCheck().jammed_above and any(amps in wired for amps, _ in MOTORS)
    return given | {"fan_check": table} if applies else given


def jobs(installation: AnyInstallation, fan_count: int, staged: bool) -> Iterator[Spec]:
    check: FanCheck = installation.settings.fan_check
    for fan in range(fan_count):
        motors = [
            [SIGNALS[name].reading for name in names]
            for number, names in wired_motors(installation)
            if min(number, fan_count - 1) == fan
        ]
        if motors:
            ramp_ms = 0 if staged else 1_000_000 // installation.settings.timing.ramp
            yield {
                "type": "features.fan_check:FanCheck",
                "fan": fan,
                "motors": motors,
                "staged": staged,
                "judge_level": 1 if staged else check.judge_from,
                "running_da": check.running_above,
                "jammed_da": check.jammed_above,
                "running_rpm": check.turning_above,
                "spin_up_ms": check.spin_up + ramp_ms,
                "spin_down_ms": check.spin_down,
                "confirm_ms": check.confirm,
                "retry_ms": check.retry_every,
                "short_rest_ms": check.short_rest,
            }


def motor_count(installation: AnyInstallation) -> int:
    circuit = installation.preset.wired_circuit(installation)
    return max(sum(bool(branch.motor) for branch in circuit), len(fan_names(installation)))


def describe(installation: AnyInstallation) -> Iterator[str]:
    if not (watched := dict(wired_motors(installation))):
        return
    check = installation.settings.fan_check
    retry, amps = units.show_time(check.retry_every), units.show_current(check.jammed_above)
    yield (
        f"A fan that does not turn raises a fault and is retried every {retry}, with any "
        "other fan at full. One that runs when it should be off raises a fault too."
    )
    if not all(current in installation.inputs for current, _ in watched.values()):
        yield "A tachometer alone cannot tell a jam, so a jammed motor is left mostly on."
    elif len(watched) > len(fan_names(installation)):
        yield f"A motor that draws over {amps} is jammed. It is left on while the other turns."
    else:
        yield f"A motor that draws over {amps} is jammed, and is left to cool."
    if len(watched) < motor_count(installation):
        lacks = " or ".join(MOTORS[0 in watched])
        yield f"Only one fan is watched. The other needs {lacks}."
