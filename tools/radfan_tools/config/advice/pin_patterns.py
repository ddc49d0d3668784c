"""Do full speed and the bench keep to the patterns that the preset allows?

Unlike the rest of this package, it gives errors: a preset that contradicts itself can burn a motor.
"""

from collections.abc import Iterator
from itertools import combinations

from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.patterns import (
    Lines,
    allowed_lines,
    fan_lines,
    fans_of,
    full_speed_lines,
    speed_lines,
)
from radfan_tools.schema.settings import Problem


def pattern_problems(installation: AnyInstallation) -> Iterator[Problem]:
    preset = installation.preset
    if preset.patterns is None:
        yield Problem(
            "preset",
            "this preset does not say which of its fan outputs may be on together, so its "
            "speeds are unchecked. Declare `patterns` in the preset, as docs/extending.md shows.",
            warning=True,
        )
    elif wrong := _malformed(preset):
        yield Problem("preset", f"{wrong}. Correct the preset.")
    elif wrong := next(_forbidden(installation), None):
        remedy = "Correct `patterns` or `speed_names` in the preset."
        yield Problem("preset", f"{wrong}, which `patterns` does not allow. {remedy}")


def _malformed(preset: AnyPreset) -> str | None:
    names = fan_lines(preset)
    for pattern in preset.patterns or ():
        if len(pattern) != len(names) or not set(pattern) <= {0, 1}:
            return f"{pattern} in `patterns` needs a 0 or a 1 for each of {', '.join(names)}"
    if frozenset() not in allowed_lines(preset):
        return "`patterns` must allow every output to be off"
    for fan in fans_of(preset):
        names = fan_lines(preset, fan)
        for speed in preset.speed_names:
            if len(speed) != len(names):
                return f"{speed} in `speed_names` needs a 0 or a 1 for each of {', '.join(names)}"
    return None


def _wirings(installation: AnyInstallation) -> Iterator[set[str]]:
    """The outputs that are wired, then those without each choice of its optional fan outputs."""
    wired, slots = installation.outputs.keys(), installation.preset.outputs
    optional = [s.name for s in slots if s.fan and not s.required and s.name in wired]
    for count in range(len(optional) + 1):
        for gone in combinations(optional, count):
            yield wired - set(gone)


def _forbidden(installation: AnyInstallation) -> Iterator[str]:
    preset, allowed = installation.preset, allowed_lines(installation.preset)
    for wired in _wirings(installation):
        if (lines := frozenset(full_speed_lines(preset, wired))) not in allowed:
            yield f"full speed would drive {_show(preset, lines)}"
        # The guided test takes each fan through its speeds, with the other fans off.
        for fan in fans_of(preset):
            for speed in speed_lines(preset, fan):
                if (lines := speed & wired) not in allowed:
                    yield f"the bench would drive {_show(preset, lines)}"


def _show(preset: AnyPreset, lines: Lines) -> str:
    return " + ".join(name for name in fan_lines(preset) if name in lines) or "all off"
