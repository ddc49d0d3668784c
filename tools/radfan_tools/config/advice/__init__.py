"""Warnings about settings that are valid, but contradict each other, the board or the physics.

They are never errors. They rest on figures for ordinary cars, and the user's may differ.
"""

from collections.abc import Iterator

from radfan_tools.config.advice.after_run import after_run_warnings
from radfan_tools.config.advice.bands import band_warnings
from radfan_tools.config.advice.can_inputs import can_warnings
from radfan_tools.config.advice.circuits import circuit_warnings
from radfan_tools.config.advice.conflicts import conflict_warnings
from radfan_tools.config.advice.figures import all_figures
from radfan_tools.config.advice.limits import limit_warnings
from radfan_tools.config.advice.outputs import output_warnings
from radfan_tools.config.advice.reach import reach_warnings
from radfan_tools.config.advice.unused import (
    in_use,
    unused_setting_warnings,
    unused_wire_warnings,
)
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import Problem


def advice(installation: AnyInstallation) -> Iterator[Problem]:
    """For an installation that has no errors."""
    figures = all_figures(installation)
    yield from output_warnings(installation)
    yield from circuit_warnings(installation)
    yield from can_warnings(installation)
    yield from unused_wire_warnings(installation, figures)
    yield from unused_setting_warnings(installation, figures)
    used = in_use(installation, figures)
    warned = set()
    for check in (
        reach_warnings,
        limit_warnings,
        conflict_warnings,
        band_warnings,
        after_run_warnings,
    ):
        for problem in check(installation, used):
            if problem.key not in warned:  # One wrong figure often fails several checks.
                warned.add(problem.key)
                yield problem
