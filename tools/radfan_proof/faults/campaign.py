"""Many runs, and then every broken controller, as figures for `make verify`."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing import get_context
from statistics import fmean

from radfan_proof.broken.hunt import first_catch, seeds_to_try
from radfan_proof.broken.patches import load_patches
from radfan_proof.faults.oracle.cooling import UNCOOLED_LIMIT_MS
from radfan_proof.faults.oracle.verdict import INVARIANTS
from radfan_proof.faults.run import Result, all_kinds, fault_run
from radfan_proof.figures import Figure

ORDINARY_RUNS = 600  # The broken controllers must be caught by the first so many seeds.
_FEWEST_BROKEN = 25
_SHOWN_FAILURES = 20
_PROGRESS_EVERY = 500
# An oracle that has lost its way is unsure, and so passes everything.
_LEAST_DECIDED_PCT = 70


def _print_counts(title: str, counts: Counter[str]) -> None:
    words = ", ".join(f"{name} {times}" for name, times in sorted(counts.items()))
    print(
        textwrap.fill(f"{title}: {words}", 100, initial_indent="    ", subsequent_indent="      ")
    )


def workers() -> Executor:
    return ProcessPoolExecutor(mp_context=get_context("spawn"))


def fault_runs(pool: Executor, seeds: range) -> list[Result]:
    print(f"    Seeds {seeds[0]} to {seeds[-1]}", flush=True)
    results = []
    for result in pool.map(fault_run, seeds, chunksize=10):
        results.append(result)
        if len(results) % _PROGRESS_EVERY == 0:
            failed = [one.seed for one in results if one.verdict.breaches]
            print(f"    {len(results):,} runs; seeds that broke a rule: {failed}", flush=True)
    return results


def run_figures(results: list[Result], others: Sequence[Result] = ()) -> Iterator[Figure]:
    """A kind or a case that is rare may be missing by chance, so `others` count for those too."""
    verdicts = [result.verdict for result in results]
    failures = [result for result in results if result.verdict.breaches]
    for failure in failures[:_SHOWN_FAILURES]:
        print(f"    Seed {failure.seed}, {failure.description}: {failure.verdict.breaches[0]}")
    if failures:
        print(f"    To see one: python -m radfan_proof.faults {failures[0].seed}")
    # A kind counts only from a run in which the fans were held to a floor or a ceiling.
    every = [*results, *others]
    kinds = Counter(kind for one in every if one.verdict.decided_share for kind in one.kinds)
    judged = Counter(case for one in every for case in one.verdict.judged)
    cases = {case for one in every for case in one.verdict.cases}
    idle = {rule.__name__ for rule in INVARIANTS} - {case.partition(":")[0] for case in judged}
    _print_counts("Runs that drew each kind", kinds)
    _print_counts("Runs that judged each case", judged)
    yield Figure("Runs", len(results))
    yield Figure("Runs that broke a rule", len(failures), 0)
    for title, missing in (
        ("Kinds that no run drew", all_kinds() - kinds.keys()),
        ("Rules that no run judged", idle | cases - judged.keys()),
    ):
        if missing:
            print(f"    {title}: {', '.join(sorted(missing))}")
        yield Figure(title, len(missing), 0)
    decided_pct = 100 * fmean(verdict.decided_share for verdict in verdicts)
    yield Figure(
        "Time in which each fan had to run or to be off, %",
        decided_pct,
        at_least=_LEAST_DECIDED_PCT,
    )
    worst_ms = max(verdict.worst_uncooled_ms for verdict in verdicts)
    yield Figure("Longest that a hot engine had no fans, in all, ms", worst_ms, UNCOOLED_LIMIT_MS)


def campaign(pool: Executor, seeds: range) -> Iterator[Figure]:
    patches = load_patches()
    results = fault_runs(pool, seeds)
    ordinary, others = results[:ORDINARY_RUNS], list[Result]()
    if seeds[0]:
        print("    The broken controllers are hunted on the same seeds every time.")
        ordinary = others = fault_runs(pool, range(ORDINARY_RUNS))
    yield from run_figures(results, others)

    orders = [seeds_to_try(patch, ordinary) for patch in patches]
    missed = 0
    for patch, catch in zip(patches, pool.map(first_catch, patches, orders), strict=True):
        missed += catch is None
        print(f"    {patch.name}: " + (f"seed {catch.seed}, {catch.breach}" if catch else "MISSED"))
    yield Figure("Broken controllers", len(patches), at_least=_FEWEST_BROKEN)
    yield Figure("Broken controllers that no run caught", missed, 0)
