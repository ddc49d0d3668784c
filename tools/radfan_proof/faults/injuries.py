"""The things that can go wrong."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from random import Random
from types import FrameType, ModuleType
from typing import Any

from radfan_proof.car import Car
from radfan_tools.config.wiring import SwitchInput
from radfan_tools.fake.chip import POWER_ON, InjectedCrash, Reset
from radfan_tools.files import FIRMWARE_DIR
from radfan_tools.sim.electrics import Value

# What minimal mode itself runs on. With that broken too, there is nothing left.
_LAST_RESORT = (
    "assembly",
    "hal",
    "backup",
    "boot",
    "config",
    "faults",
    "health",
    "minimal",
    "parts",
    "reasons",
    "record",
)


@dataclass
class Injury:
    kind: str
    target: str = ""
    start_s: float = 0
    end_s: float = float("inf")
    begin: Callable[[], None] = field(default=lambda: None, repr=False)
    end: Callable[[], None] = field(default=lambda: None, repr=False)
    # What the wire shows in place of the truth.
    shows: Callable[[], Value] | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return f"{self.kind} {self.target}".strip()


def _sensor_break(car: Car, rng: Random) -> Injury:
    name = rng.choice([*car.installation.channels, *car.installation.can_inputs])
    broken = rng.choice(["open", "short"])
    if rng.random() < 0.3:
        good = car.inputs[name]
        # A loose plug: it comes and goes, but never shows a wrong value.
        return Injury(
            "loose", name, shows=lambda: broken if rng.random() < 0.5 else car.truth.get(name, good)
        )
    return Injury(broken, name, shows=lambda: broken)


def _adc_trouble(car: Car, rng: Random) -> Injury:
    name = rng.choice(list(car.installation.channels))
    pad = car.chip.pads[car.installation.wired_inputs[name].pin]
    error_rate = rng.choice([0.1, 0.6, 1])

    def error(pin_uv: int) -> int:
        if rng.random() < error_rate:
            raise OSError(116)
        return pin_uv

    def noise(pin_uv: int) -> int:
        return (
            rng.randrange(3_300_000) if rng.random() < 0.05 else pin_uv + round(rng.gauss(0, 8000))
        )

    kind, fault = rng.choice([("adc error", error), ("noise", noise)])
    return Injury(
        kind,
        name,
        begin=lambda: setattr(pad, "adc_fault", fault),
        end=lambda: setattr(pad, "adc_fault", None),
    )


def _switch_trouble(car: Car, rng: Random) -> Injury:
    name = rng.choice([n for n, w in car.installation.inputs.items() if isinstance(w, SwitchInput)])
    kind = rng.choice(["stuck off", "stuck on", "bouncing"])
    if kind == "bouncing":
        return Injury(kind, name, shows=lambda: rng.randrange(2))
    return Injury(kind, name, shows=lambda: int(kind == "stuck on"))


def _wire_trouble(car: Car, rng: Random) -> Injury:
    names = [
        name for name in car.installation.inputs if name.startswith(("feedback", "command", "fan"))
    ]
    if not names:
        return _sensor_break(car, rng)
    name = rng.choice(names)
    value: Value = 1 if name.startswith("feedback") else rng.choice(["open", "short"])
    return Injury("broken", name, shows=lambda: value)


def _can_trouble(car: Car, rng: Random) -> Injury:
    chip, kind = car.can, rng.choice(["dead mcp2515", "mcp2515 reset", "cut bus", "flooded bus"])
    stuck_at, key = rng.choice([0, 0xFF, rng.randrange(256)]), rng.choice([0x101, 0x201, 0x7FF])

    def set_to(on: bool) -> None:
        chip.catch_up(car.chip.now_us)
        if kind == "dead mcp2515":
            chip.stuck_at = stuck_at if on else None
        elif kind == "cut bus":
            chip.wire.cut = on
        elif kind == "flooded bus":
            chip.wire.repeat(car.chip.now_us, key, 300)
            chip.wire.set_signal(key, "flood", [[0, 1]] if on else None)
        elif on:
            chip.reset(car.chip.now_us)

    return Injury(kind, begin=lambda: set_to(True), end=lambda: set_to(False))


def _event(car: Car, rng: Random) -> Injury:
    kind = rng.choice(["reset", "power_cycle", "hang", "crash"])
    return Injury(kind, begin=lambda: car.event(kind))


def _exception_anywhere(car: Car, rng: Random) -> Injury:
    """Raises at whichever line of the firmware is the nth to run."""
    lines_left = rng.randrange(1, 1500)

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines_left
        if not frame.f_code.co_filename.startswith(str(FIRMWARE_DIR)):
            return None
        lines_left -= event == "line"
        if lines_left == 0:
            sys.settrace(None)
            raise InjectedCrash
        return trace

    return Injury("exception", begin=lambda: sys.settrace(trace), end=lambda: sys.settrace(None))


@cache
def _methods(preset: str) -> list[tuple[str, str, str]]:
    """Every method that this preset loads, other than those of the last resort."""
    car = Car(preset)
    found: list[tuple[str, str, str]] = []

    def note(module: ModuleType) -> None:
        if module.__name__.count(".") and module.__name__.split(".")[1] not in _LAST_RESORT:
            found.extend(
                (module.__name__, class_name, name)
                for class_name, cls in vars(module).items()
                if inspect.isclass(cls) and cls.__module__ == module.__name__
                for name, member in vars(cls).items()
                if inspect.isfunction(member)
            )

    car.source.on_load = note
    car.wait(0.1)
    car.close()
    return found


def _bug(car: Car, rng: Random) -> Injury:
    """One method raises, or hangs, every time that it is called, in every boot."""
    module_name, class_name, method = rng.choice(_methods(car.installation.preset.name))
    hangs = rng.random() < 0.3

    def fail(*arguments: object) -> None:
        while hangs:
            car.hangs += 1
            car.chip.run_for(10_000_000)
        raise InjectedCrash

    def sabotage(module: ModuleType) -> None:
        if module.__name__ == module_name:
            setattr(getattr(module, class_name), method, fail)

    def begin() -> None:
        car.source.on_load = sabotage
        car.event("reset")

    return Injury("bug", f"{class_name}.{method}{' hangs' * hangs}", begin=begin)


def _flash_trouble(car: Car, rng: Random) -> Injury:
    flash = car.flash
    kind = rng.choice(["full flash", "slow flash", "corrupt flash", "cut in a write"])

    def before_change() -> None:
        if kind == "slow flash":
            car.chip.run_for(400_000)
        elif rng.random() < 0.3:
            flash.before_change = lambda: None
            raise Reset(POWER_ON)

    def begin() -> None:
        if kind == "full flash":
            flash.full = True
        elif kind == "corrupt flash":
            # Any one file. The configuration counts once it has a last good copy.
            names = [
                n for n in flash.files if "cfg" not in n or "radfan_a/radfan.good" in flash.files
            ]
            name = rng.choice(names or ["radfan.log"])
            flash.files[name] = rng.randbytes(40) + flash.files.get(name, b"")[40:]
            car.event("reset")
        else:
            flash.before_change = before_change

    return Injury(kind, begin=begin)


_MAKERS = (
    *(_sensor_break, _sensor_break, _adc_trouble, _switch_trouble, _switch_trouble),
    *(_wire_trouble, _event, _event, _exception_anywhere, _bug, _flash_trouble),
)


def random_injury(car: Car, rng: Random, latest_s: float) -> Injury:
    injury = rng.choice(_MAKERS + (_can_trouble,) * 5 * bool(car.installation.can_inputs))(car, rng)
    injury.start_s = rng.uniform(2, latest_s)
    if rng.random() < 0.4:
        injury.end_s = injury.start_s + rng.choice([0.2, 1.5, 8, 25])
    if injury.kind == "flooded bus":  # It is slow to simulate.
        injury.end_s = injury.start_s + 3
    return injury
