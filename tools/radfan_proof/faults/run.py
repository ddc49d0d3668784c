"""One seeded run: an installation, a story, up to three troubles, and the oracle's verdict."""

import sys
from dataclasses import dataclass
from functools import partial
from random import Random

from radfan_proof.faults import setups, specimens, story, troubles
from radfan_proof.faults.oracle.judge import judge
from radfan_proof.faults.oracle.verdict import Breach, Verdict
from radfan_proof.faults.recording import Recording
from radfan_proof.faults.world import OnLoad, World

CRASHED = "the firmware raised an exception of its own"
HEALTHY = "healthy"


@dataclass
class Run:
    description: str
    kinds: set[str]
    recording: Recording
    verdict: Verdict


@dataclass
class Result:
    """What is kept of a run."""

    seed: int
    description: str
    kinds: set[str]
    rules: set[str]  # Those that had something to judge.
    breaches: list[Breach]  # Earliest first.
    worst_uncooled_ms: int
    decided_share: float  # Of the time, that in which the fans' floor and ceiling met.


def all_kinds() -> set[str]:
    stories = {*story.ELECTRICS, *story.SCENES}
    return {*setups.all_kinds(), *specimens.KINDS, *stories, *troubles.KINDS, HEALTHY}


def play(seed: int, patch: OnLoad | None = None) -> Run:
    """The same seed always gives the same run."""
    rng = Random(seed)
    setup = setups.draw_setup(seed % setups.POOL)
    world = World(setup, rng.random() < 0.5, patch)
    plot = story.draw_story(world.installation, rng)
    for time_ms, values in plot.changes:
        world.at(time_ms, partial(world.change, values))
    specimen = specimens.draw_specimen(Random(f"chip {seed}"), world, plot)
    drawn = troubles.cued_troubles(world, rng, plot.cues)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 2, 3])):
        drawn.append(troubles.draw_trouble(world, rng, plot.busy_ms, drawn))
    tracer = sys.gettrace()
    try:
        world.allow_own_errors = True
        verdict = judge(world.play(plot.end_ms))
    finally:
        sys.settrace(tracer)
    for error in world.modules["machine"].own_errors[:1]:
        verdict.breaches.insert(0, Breach(0, CRASHED, repr(error)))
    what = ", ".join(map(str, drawn)) or HEALTHY
    kinds = {*setup.kinds, *plot.kinds, *({trouble.kind for trouble in drawn} or {HEALTHY})}
    chip = f"{world.installation.board.chip} ({', '.join(sorted(specimen))})"
    description = f"{setup.preset} on {chip}: {what}"
    return Run(description, kinds | specimen, world.recording, verdict)


def fault_run(seed: int, patch: OnLoad | None = None) -> Result:
    run = play(seed, patch)
    verdict = run.verdict
    return Result(
        seed,
        run.description,
        run.kinds,
        verdict.judged,
        verdict.breaches,
        verdict.worst_uncooled_ms,
        verdict.decided_share,
    )
