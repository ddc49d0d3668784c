"""One seeded run: an installation, a story, up to three troubles, and the oracle's verdict."""

import signal
import sys
import traceback
from dataclasses import dataclass, field
from functools import partial
from random import Random

from radfan_proof.faults import setups, specimens, story, troubles
from radfan_proof.faults.oracle.verdict import Breach, Verdict, verdict_of
from radfan_proof.faults.transcript import Transcript
from radfan_proof.faults.world import OnLoad, World
from radfan_tools.fake.chip import Reset

CRASHED = "Nothing raises an exception that the run did not put there."
HEALTHY = "healthy"
MOST_CPU_S = 60.0  # The longest run takes a few.


class _Endless(BaseException):
    """A loop in which no simulated time passes, so that the watchdog never ends it."""


def _limit_cpu(seconds: float) -> None:
    """0 takes the limit off."""

    def end(*details: object) -> None:
        raise _Endless

    if sys.platform != "win32":
        signal.signal(signal.SIGVTALRM, end)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


@dataclass
class Result:
    seed: int
    description: str = ""
    kinds: set[str] = field(default_factory=set)
    verdict: Verdict = field(default_factory=Verdict)


def all_kinds() -> set[str]:
    stories = {*story.ELECTRICS, *story.SCENES}
    return {*setups.all_kinds(), *specimens.KINDS, *stories, *troubles.KINDS, HEALTHY}


def _draw(result: Result, patch: OnLoad | None) -> tuple[World, story.Story]:
    rng, setup = Random(result.seed), setups.draw_setup(result.seed)
    world = World(setup, rng.random() < 0.5, patch)
    plot = story.draw_story(setup.file, rng)
    for time_ms, values in plot.changes:
        world.at(time_ms, partial(world.change, values))
    specimen = specimens.draw_specimen(Random(f"chip {result.seed}"), world, plot)
    rare = troubles.rare_cues(Random(f"rare {result.seed}"), plot.busy_ms)
    drawn = troubles.cued_troubles(world, rng, plot.cues + rare)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 2, 3])):
        drawn.append(troubles.draw_trouble(world, rng, plot.busy_ms, drawn))
    drawn += troubles.ecu_troubles(world, Random(f"ECU {result.seed}"), plot.busy_ms, drawn)
    kinds = {trouble.kind for trouble in drawn} or {HEALTHY}
    result.kinds = {*setup.kinds, *plot.kinds, *specimen, *kinds}
    chip = f"{world.installation.board.chip} ({', '.join(sorted(specimen))})"
    result.description = f"{setup.preset} on {chip}: {', '.join(map(str, drawn)) or HEALTHY}"
    return world, plot


def play(seed: int, patch: OnLoad | None = None) -> tuple[Result, Transcript | None]:
    """The same seed always gives the same run. One that raises is a failure like any other."""
    result, world, errors, tracer = Result(seed), None, [], sys.gettrace()
    try:
        _limit_cpu(MOST_CPU_S)
        world, plot = _draw(result, patch)
        world.allow_own_errors = True
        errors = world.modules["machine"].own_errors
        last_key_on_ms = max(time_ms for time_ms, values in plot.changes if values.get("key"))
        result.verdict = verdict_of(world.play(plot.end_ms, last_key_on_ms))
    except (Exception, Reset, _Endless) as error:
        errors.append(error)
    finally:
        _limit_cpu(0)
        sys.settrace(tracer)
    for raised in errors[:1]:
        words = "".join(traceback.format_exception(raised, limit=-3)).strip()
        result.verdict.breaches.insert(0, Breach(world.now_ms if world else 0, CRASHED, words))
    return result, world.transcript if world else None


def fault_run(seed: int, patch: OnLoad | None = None) -> Result:
    return play(seed, patch)[0]
