"""An on and an off threshold so close that noise alone crosses both."""

from collections.abc import Iterator

from radfan_tools.config.advice.figures import Figure, warning
from radfan_tools.config.advice.reach import jitter
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.settings import Problem

# How the key of a band's lower end finishes, and that of its upper end.
_ENDS = (
    ("off_below", "on_above"),
    ("ends_below", "above"),
    ("ends_below", "starts_at"),
    ("cut_below", "return_above"),
    ("return_below", "cut_above"),
    ("resume_below", "stop_at"),
    ("resume_at", "stop_at"),
    ("lost_below", "min_duty"),  # Not hysteresis: the ECU's "off" has to land between these.
    ("min_duty", "max_duty"),
)
# What a car adds to the input's own noise: ripple, ground shifts and the compressor's pulses.
_NARROWEST = {
    units.TEMPERATURE.kind: "1 C",
    units.PRESSURE.kind: "20 kPa",
    units.VOLTAGE.kind: "0.1 V",
    units.ROAD_SPEED.kind: "2 km/h",
    units.PERCENT.kind: "2 %",
}


def band_warnings(installation: AnyInstallation, figures: list[Figure]) -> Iterator[Problem]:
    for lower, upper in _bands(figures):
        unit = upper.range.unit if upper.range else None
        if not unit or unit.kind not in _NARROWEST:
            continue
        wired = [name for name in upper.inputs if name in installation.inputs]
        noise = max((jitter(installation, name, upper.value) for name in wired), default=0)
        least = max(unit.parse(_NARROWEST[unit.kind]), round(noise))
        if upper.value - lower.value >= least:
            continue
        blamed, other = (upper, lower) if upper.changed and not lower.changed else (lower, upper)
        gap = upper.show(least)
        if unit is units.TEMPERATURE:
            gap = units.degrees_apart(least / 10)
        yield warning(
            blamed.key,
            "this is so close to {} that noise in the reading crosses both. "
            "Keep them at least {} apart.",
            other.key,
            gap,
        )


def _bands(figures: list[Figure]) -> Iterator[tuple[Figure, Figure]]:
    by_key: dict[str, Figure] = {figure.key: figure for figure in figures}
    for lower in figures:
        for lower_end, upper_end in _ENDS:
            if lower.key.endswith(lower_end):
                upper = by_key.get(lower.key.removesuffix(lower_end) + upper_end)
                if upper and upper.range is lower.range:
                    yield lower, upper
