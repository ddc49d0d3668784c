"""Do minimal mode and the bench keep to the patterns that the preset allows?

Unlike the rest of this package, it gives errors: a preset that contradicts itself can burn a motor.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.patterns import (
    Lines,
    allowed_lines,
    cooling_rank,
    declared_patterns,
    declarer,
    fan_lines,
    speed_lines,
)
from radfan_tools.schema.settings import Problem


def pattern_problems(installation: AnyInstallation) -> Iterator[Problem]:
    preset = installation.preset
    if declared_patterns(preset) is None:
        yield Problem(
            "preset",
            "this preset does not say which of its fan outputs may be on together, so minimal "
            "mode is unchecked, and may switch them all on. "
            "Declare `patterns` in the preset, as docs/extending.md shows.",
            warning=True,
        )
    elif wrong := _malformed(preset):
        yield Problem("preset", f"{wrong}. Correct the preset.")
    else:
        found = (
            problem
            for wiring in _wirings(installation)
            for check in (_bench_problems, _minimal_problems)
            for problem in check(wiring)
        )
        if worst := min(found, key=lambda problem: problem.warning, default=None):
            yield worst


def _malformed(preset: AnyPreset) -> str | None:
    names = fan_lines(preset)
    for pattern in preset.patterns or ():
        if len(pattern) != len(names) or not set(pattern) <= {0, 1}:
            return f"{pattern} in `patterns` needs a 0 or a 1 for each of {', '.join(names)}"
    if frozenset() not in allowed_lines(preset):
        return "`patterns` must allow every output to be off"
    for fan in _fans(preset):
        names = fan_lines(preset, fan)
        for speed in preset.speed_names:
            if len(speed) != len(names):
                return f"{speed} in `speed_names` needs a 0 or a 1 for each of {', '.join(names)}"
    return None


def _fans(preset: AnyPreset) -> list[str]:
    return list(dict.fromkeys(slot.fan for slot in preset.outputs if slot.fan))


def _wirings(installation: AnyInstallation) -> Iterator[AnyInstallation]:
    """As it is, then without each choice of its optional fan outputs."""
    yield installation
    settings, slots = installation.settings, installation.preset.outputs
    optional = [
        s.name for s in slots if s.fan and not s.required and s.name in installation.outputs
    ]
    for count in range(1, len(optional) + 1):
        for gone in combinations(optional, count):
            outputs = settings.outputs.model_copy(update=dict.fromkeys(gone))
            yield replace(installation, settings=settings.model_copy(update={"outputs": outputs}))


def _bench_problems(installation: AnyInstallation) -> Iterator[Problem]:
    """The guided test takes each fan through its speeds, with the other fans off."""
    preset = installation.preset
    for fan in _fans(preset):
        for speed in speed_lines(preset, fan):
            if (lines := speed.intersection(installation.outputs)) not in allowed_lines(preset):
                yield Problem(
                    "preset",
                    f"the bench would drive {_show(preset, lines)}, which `patterns` does not "
                    "allow. Correct `patterns` or `speed_names` in the preset.",
                )


def _minimal_problems(installation: AnyInstallation) -> Iterator[Problem]:
    preset, allowed = installation.preset, allowed_lines(installation.preset)
    remedy = "Correct `patterns` or `minimal_steps` in the preset."
    try:
        way = _minimal_way(installation)
    except KeyError as error:
        wrong = f"minimal mode needs the output {error}, which may not be wired"
        yield Problem("preset", f"{wrong}. {remedy}", warning=_plan_is_newer(preset))
        return
    forbidden = [lines for lines in way if lines not in allowed]
    possible = [lines for lines in allowed if lines <= installation.outputs.keys()]
    best = max(cooling_rank(preset, lines) for lines in possible)
    if forbidden:
        wrong = f"would drive {_show(preset, forbidden[0])}, which `patterns` does not allow"
        yield Problem("preset", f"minimal mode {wrong}. {remedy}", warning=_plan_is_newer(preset))
    elif preset.in_a_car and cooling_rank(preset, way[-1]) < best:
        yield Problem(
            "preset",
            f"minimal mode gets no further than {_show(preset, way[-1])}, short of full speed. "
            f"It switches one output on at a time. {remedy}",
            warning=bool(way[-1]) or _plan_is_newer(preset),
        )


def _plan_is_newer(preset: AnyPreset) -> bool:
    """True if a subclass brought its own plan, and never declared the patterns that it breaks."""
    owners = [preset, *type(preset).__mro__]
    plan, patterns = (owners.index(declarer(preset, a)) for a in ("minimal_steps", "patterns"))
    return plan < patterns


def _minimal_way(installation: AnyInstallation) -> list[Lines]:
    """Every pattern from off upwards. Minimal mode comes down by the same steps."""
    preset, outputs = installation.preset, installation.outputs
    names = {outputs[name].pin: name for name in fan_lines(preset) if name in outputs}
    way: list[Lines] = [frozenset()]
    for step in preset.minimal_steps(installation):
        if step["needs"] is None:  # It is never taken, so nor is any step after it.
            break
        if step["pin"] in names:
            way.append(way[-1] | {names[step["pin"]]})
    return way


def _show(preset: AnyPreset, lines: Lines) -> str:
    return " + ".join(name for name in fan_lines(preset) if name in lines) or "all off"
