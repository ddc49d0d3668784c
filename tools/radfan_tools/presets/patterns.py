"""Which of a preset's fan outputs may be on together, and which of them give full speed.

A pattern has a 0 or a 1 for each fan output, in the order of the preset's `outputs`. A PWM output
is 1 at any speed, and an output that is not wired is 0.
"""

from collections.abc import Collection
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from radfan_tools.presets.base import AnyPreset

Pattern = tuple[int, ...]
Lines = frozenset[str]  # The names of the outputs that are on.


def any_pattern(count: int) -> tuple[Pattern, ...]:
    """For that many outputs, each of which switches a fan of its own."""
    return tuple(product((0, 1), repeat=count))


def fan_lines(preset: "AnyPreset", fan: str | None = None) -> list[str]:
    """The outputs of one fan, or of them all."""
    return [slot.name for slot in preset.outputs if slot.fan and fan in (None, slot.fan)]


def allowed_lines(preset: "AnyPreset") -> set[Lines]:
    return {_on(fan_lines(preset), pattern) for pattern in preset.patterns or ()}


def speed_lines(preset: "AnyPreset", fan: str) -> list[Lines]:
    """By level, from off. A fan with no `speed_names` is only off or on."""
    names = fan_lines(preset, fan)
    return [_on(names, speed) for speed in preset.speed_names] or [frozenset(), frozenset(names)]


def _on(names: list[str], pattern: Pattern) -> Lines:
    return frozenset(name for name, on in zip(names, pattern, strict=False) if on)


def fans_of(preset: "AnyPreset") -> list[str]:
    return list(dict.fromkeys(slot.fan for slot in preset.outputs if slot.fan))


def full_speed_lines(preset: "AnyPreset", wired: Collection[str]) -> list[str]:
    """The wired outputs that are on with every fan at full speed.

    Of one fan's, those that give a speed by themselves come first, from the fastest down.
    """
    lines = []
    for fan in fans_of(preset):
        speeds = speed_lines(preset, fan)
        alone = [name for speed in reversed(speeds) if len(speed) == 1 for name in speed]
        names = dict.fromkeys(alone + fan_lines(preset, fan))
        lines += [name for name in names if name in speeds[-1] and name in wired]
    return lines
