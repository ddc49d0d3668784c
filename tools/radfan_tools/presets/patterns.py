"""Which of a preset's fan outputs may be on together, and the way from off to full through them.

A pattern has a 0 or a 1 for each fan output, in the order of the preset's `outputs`. A PWM output
is 1 at any speed, and an output that is not wired is 0.
"""

from collections.abc import Collection, Iterator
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


def declarer(preset: "AnyPreset", attribute: str) -> object:
    """The class that the preset takes this attribute from, or the preset itself."""
    return next(owner for owner in (preset, *type(preset).__mro__) if attribute in vars(owner))


def declared_patterns(preset: "AnyPreset") -> tuple[Pattern, ...] | None:
    """None if it has none, or has only inherited those of a different circuit."""
    if _wiring(declarer(preset, "patterns")) in (None, _wiring(preset)):
        return preset.patterns
    return None


def _wiring(owner: object) -> object:
    """None for a class with no outputs, whose patterns can only be meant for its subclasses."""
    if not hasattr(owner, "outputs"):
        return None
    slots = [(slot.name, slot.fan, slot.wire) for slot in owner.outputs if slot.fan]
    return slots, getattr(owner, "circuit", ()), list(getattr(owner, "speed_names", ()))


def allowed_lines(preset: "AnyPreset") -> set[Lines]:
    return {_on(fan_lines(preset), pattern) for pattern in declared_patterns(preset) or ()}


def speed_lines(preset: "AnyPreset", fan: str) -> list[Lines]:
    """By level, from off. A fan with no `speed_names` is only off or on."""
    names = fan_lines(preset, fan)
    return [_on(names, speed) for speed in preset.speed_names] or [frozenset(), frozenset(names)]


def _on(names: list[str], pattern: Pattern) -> Lines:
    return frozenset(name for name, on in zip(names, pattern, strict=False) if on)


def cooling_rank(preset: "AnyPreset", lines: Lines) -> int:
    """The sum of the fans' levels. A fan that is between two speeds counts as off."""
    rank = 0
    for fan in {slot.fan for slot in preset.outputs if slot.fan}:
        speeds, own = speed_lines(preset, fan), lines.intersection(fan_lines(preset, fan))
        rank += speeds.index(own) if own in speeds else 0
    return rank


def way_to_full(preset: "AnyPreset", wired: Collection[str]) -> list[str]:
    """The outputs to switch on, one at a time, for the most cooling that the patterns allow."""
    allowed = allowed_lines(preset)
    names = [name for name in fan_lines(preset) if name in wired]

    def rank(way: list[str]) -> int:
        return cooling_rank(preset, frozenset(way))

    seen: set[Lines] = set()

    def ways_from(way: list[str]) -> Iterator[list[str]]:
        yield way
        # The faster speed first: a slow one may be a different circuit, as series is to parallel.
        for longer in sorted(([*way, n] for n in names if n not in way), key=rank, reverse=True):
            if (lines := frozenset(longer)) in allowed and lines not in seen:
                seen.add(lines)
                yield from ways_from(longer)

    return max(ways_from([]), key=rank)
