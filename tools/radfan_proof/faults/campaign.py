"""Many runs, and then every broken controller, as figures for `make verify`."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor
from statistics import fmean

from radfan_proof.broken.hunt import first_catch, seeds_to_try
from radfan_proof.broken.patches import load_patches
from radfan_proof.faults.oracle.hot_engine import UNCOOLED_LIMIT_MS
from radfan_proof.faults.oracle.rules import RULES
from radfan_proof.faults.run import Result, all_kinds, fault_run
from radfan_proof.faults.setups import POOL
from radfan_proof.figures import Figure

ORDINARY_RUNS = 600  # The broken controllers must be caught within these.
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


def run_figures(results: list[Result]) -> Iterator[Figure]:
    failures = [result for result in results if result.breaches]
    for failure in failures[:_SHOWN_FAILURES]:
        print(f"    Seed {failure.seed}, {failure.description}: {failure.breaches[0]}")
    if failures:
        print(f"    To see one: python -m radfan_proof.faults {failures[0].seed}")
    # A kind counts only from a run in which the fans were held to a floor or a ceiling.
    kinds = Counter(kind for result in results if result.decided_share for kind in result.kinds)
    rules = Counter(rule for result in results for rule in result.rules)
    _print_counts("Runs that drew each kind", kinds)
    _print_counts("Runs that judged each rule", rules)
    yield Figure("Runs that broke a rule", len(failures), 0)
    for title, missing in (
        ("Kinds that no run drew", all_kinds() - kinds.keys()),
        ("Rules that no run judged", RULES - rules.keys()),
    ):
        if missing:
            print(f"    {title}: {', '.join(sorted(missing))}")
        yield Figure(title, len(missing), 0)
    decided_pct = 100 * fmean(result.decided_share for result in results)
    yield Figure(
        "Time in which each fan had to run or to be off, %",
        decided_pct,
        at_least=_LEAST_DECIDED_PCT,
    )
    worst_ms = max(result.worst_uncooled_ms for result in results)
    yield Figure("Longest that a hot engine had no fans, in all, ms", worst_ms, UNCOOLED_LIMIT_MS)


def campaign(pool: Executor, count: int) -> Iterator[Figure]:
    patches = load_patches()
    # Seeds that share an installation go to one worker, which then loads it once.
    seeds = sorted(range(count), key=lambda seed: seed % POOL)
    results = []
    for result in pool.map(fault_run, seeds, chunksize=10):
        results.append(result)
        if len(results) % _PROGRESS_EVERY == 0:
            failed = [one.seed for one in results if one.breaches]
            print(f"    {len(results):,} runs; seeds that broke a rule: {failed}", flush=True)
    results.sort(key=lambda result: result.seed)
    yield Figure("Runs", len(results), at_least=count)
    yield from run_figures(results)

    orders = [seeds_to_try(patch, results[:ORDINARY_RUNS]) for patch in patches]
    missed = 0
    for patch, catch in zip(patches, pool.map(first_catch, patches, orders), strict=True):
        missed += catch is None
        print(f"    {patch.name}: " + (f"seed {catch.seed}, {catch.breach}" if catch else "MISSED"))
    yield Figure("Broken controllers", len(patches), at_least=_FEWEST_BROKEN)
    yield Figure("Broken controllers that no run caught", missed, 0)
