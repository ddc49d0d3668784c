"""Draws a made-up fan for a tester's bench. The same seed always gives the same one."""

from random import Random

from radfan_tools.errors import UserError, suggest
from radfan_tools.presets.fan_tester import FAN, RELAY
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.wires import FanSignalOutput, PulseInput, Spec

DEFECTS = ("healthy", "open", "jammed", "drags", "deaf")  # A deaf module ignores its signal.
KINDS = ("pwm", "plain")
_HERTZ = (10, 20, 50, 100, 100, 128, 140, 250, 300, 500, 1000, 25_000)


def _signal(rng: Random) -> Spec:
    """A third are near a known profile."""
    hz, polarity = rng.choice(_HERTZ), rng.choice(["high", "low"])
    low, high = rng.uniform(8, 32), rng.uniform(75, 95)
    no_signal = rng.choice(["runs at full", "stops"])
    if rng.random() < 1 / 3:
        name = rng.choice(list(FAN_PROFILES))
        wire = FanSignalOutput.model_validate({"pin": 0, "profile": name})
        hz, polarity, no_signal = wire.frequency, wire.polarity, FAN_PROFILES[name].no_signal
        low, high = (duty / 10 - rng.uniform(0, 1) for duty in (wire.min_duty, wire.max_duty))
    width, takes_steady = rng.choice([1.3, 1.5, 2, 3]), hz == 25_000 and polarity == "high"
    valid = [rng.uniform(0.5, min(4, low - 5)), min(high + rng.uniform(1, 6), 99)]
    return {
        "hz": [hz / width, hz * width],
        "polarity": polarity,
        "window": [low, high],
        "valid": [0, 100] if takes_steady else valid,
        "stops": not (takes_steady and rng.random() < 0.5),
        "no_signal": "runs at full" if takes_steady else no_signal,
        "failsafe_s": rng.uniform(0.2, 2.5),
        "hysteresis": rng.choice([0, rng.uniform(0, 2)]),
    }


def draw_fan(seed: int, defect: str | None = None, kind: str | None = None) -> Spec:
    """What is not given is drawn too."""
    rng = Random(f"fan {seed}")
    pwm, drawn = rng.random() < 0.7, rng.choices(DEFECTS, [5, 1, 1, 2, 0.5])[0]
    pwm = kind == "pwm" or defect == "deaf" or (pwm and not kind)
    defect = defect or (drawn if pwm or drawn != "deaf" else "healthy")
    fan = _signal(rng) | {
        "seed": seed,
        "pwm": pwm,
        "defect": defect,
        "drag": rng.uniform(0.35, 1) * (defect == "drags"),
        "amps": rng.uniform(7, 26 if pwm else 20),
        "rpm": rng.uniform(1800, 3200),
        "friction": rng.uniform(0.02, 0.08),
        "inertia_s": rng.uniform(0.6, 2),
        "stall": rng.uniform(3.5, 5.5),
        "slowest": rng.uniform(0.2, 0.45),
        "start_s": rng.uniform(0, 1.5),
        "soft_start_s": rng.uniform(0.5, 6),
        "most_torque": rng.uniform(1.2, 1.6),
        "feedback": rng.random() < 0.5,
        "try_s": rng.uniform(1, 3),
        "rest_s": rng.uniform(2, 5),
        "try_share": rng.uniform(0.3, 0.8),
        "noise_a": rng.uniform(0.05, 0.6),
        "offset_a": rng.uniform(-0.8, 0.8),
    }
    return fan | ({"no_signal": "runs at full"} if defect == "deaf" else {})


def fan_named(words: str) -> Spec:
    """Such as "drags", "plain jammed", "pwm healthy 7", or only a seed."""
    seed, defect, kind = None, None, None
    for word in words.lower().replace(",", " ").split():
        if word.isdecimal():
            seed = int(word[:9])
        elif word in KINDS:
            kind = word
        elif word in DEFECTS:
            defect = word
        else:
            raise UserError(f'There is no "{word}" fan. {suggest(word, (*DEFECTS, *KINDS))}')
    if seed is None:
        return draw_fan(1, defect or "healthy", kind or "pwm")
    return draw_fan(seed, defect, kind)


def stand_spec(installation: AnyInstallation, fan: Spec | None) -> Spec | None:
    """For the fake rig. None unless there is a fan, and a tester for it."""
    if fan is None or installation.preset.in_a_car:
        return None
    wires, outputs = installation.wired_inputs, [slot.name for slot in wired_outputs(installation)]
    current = tachometer = None
    if channel := installation.channels.get("fan_current_a"):
        zero_uv, per_a = 1000 * channel.pin_mv(0), 1000 * (channel.pin_mv(10) - channel.pin_mv(0))
        current = [wires["fan_current_a"].pin, zero_uv, per_a, round(1000 * channel.open_mv)]
    if isinstance(wire := wires.get("fan_rpm"), PulseInput):
        tachometer = [wire.pin, wire.pulses_hz(60)]
    return {
        "fan": fan,
        "relay": outputs.index(RELAY),
        "signal": outputs.index(FAN),
        "signal_pin": installation.outputs[FAN].pin,
        "feedback_pin": wires["feedback_main"].pin if "feedback_main" in wires else None,
        "current": current,
        "tachometer": tachometer,
    }
