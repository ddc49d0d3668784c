"""How often the trends find a trouble in a simulated season, and how often they cry wolf."""

import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial

from radfan_proof.figures import Figure, report
from radfan_tools.config.load import load
from radfan_tools.history.drives import summary_of
from radfan_tools.history.trends import DRIFTED, trends
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.season import HEALTHY, TROUBLES, Season

_PRESETS = ("single-relay", "gm-five-relay", "honda-l4", "single-pwm")
_LOOKS_EVERY = 10  # Drives.
_RADIATOR = {"pull_down", "fan_share"}
# The trends that point to each trouble, and the least share of seasons in which one must.
_SIGNS = {
    "clogging radiator": (_RADIATOR, 60),
    "tiring fan": ({"fan_current_a"}, 80),
    "thermostat stuck open": ({"warm_up", "running"}, 80),
}
_MOST_FALSE_PCT = 5


@cache
def _car(preset: str, has_speed: bool) -> AnyInstallation:
    wires = ["board=esp32-devkit", "inputs.fan_current_a.pin=32"]
    return load(preset, wires + (["inputs.speed_kmh.pin=23"] if has_speed else []))


def alarms(trouble: str, seed: int) -> set[str]:
    """At the season's end. In a healthy one, an alarm at any look counts."""
    preset = _PRESETS[seed // 2 % len(_PRESETS)]
    season = Season(_car(preset, bool(seed % 2)), trouble, seed)
    drives = [summary_of(numbers) for numbers in season.summaries()]
    first = _LOOKS_EVERY if trouble == HEALTHY else len(drives)
    looks = (
        trends(drives[:n], preset.endswith("pwm"))
        for n in range(first, len(drives) + 1, _LOOKS_EVERY)
    )
    return {trend.name for look in looks for trend in look if trend.state == DRIFTED}


def season_figures(pool: Executor, seeds: range) -> Iterator[Figure]:
    for trouble in TROUBLES:
        found = list(pool.map(partial(alarms, trouble), seeds))
        print(f"    {trouble}: {dict(Counter(name for names in found for name in names))}")
        if trouble == HEALTHY:
            false_pct = 100 * sum(map(bool, found)) / len(found)
            yield Figure(
                f"Of {len(found)} healthy seasons, those with any alarm, %",
                false_pct,
                _MOST_FALSE_PCT,
            )
        else:
            signs, least_pct = _SIGNS[trouble]
            hit_pct = 100 * sum(bool(names & signs) for names in found) / len(found)
            yield Figure(f"{trouble.capitalize()}: found, %", hit_pct, at_least=least_pct)


if __name__ == "__main__":
    with ProcessPoolExecutor() as executor:
        report(("Seasons", partial(season_figures, executor, range(*map(int, sys.argv[1:])))))
