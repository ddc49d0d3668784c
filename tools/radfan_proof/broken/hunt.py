"""Looks for a run that catches a broken controller."""

from collections.abc import Iterable
from typing import NamedTuple

from radfan_proof.broken.patches import Patch
from radfan_proof.faults.oracle.verdict import Breach
from radfan_proof.faults.run import CRASHED, Result, fault_run


class Catch(NamedTuple):
    seed: int
    breach: Breach


def seeds_to_try(patch: Patch, results: Iterable[Result]) -> list[int]:
    """Those that the sound firmware passed, since only there is a breach the patch's doing."""
    passed = [result for result in results if not result.verdict.breaches]
    return [result.seed for result in sorted(passed, key=lambda one: -_likeness(patch, one))]


def _likeness(patch: Patch, result: Result) -> int:
    cases = {case.partition(": ")[2] for case in result.verdict.judged}
    return len({*patch.try_first} & (result.kinds | cases))


def first_catch(patch: Patch, seeds: Iterable[int]) -> Catch | None:
    """A run in which the patched firmware raises does not count: any test would see that."""
    for seed in seeds:
        breaches = fault_run(seed, patch).verdict.breaches
        if breaches and all(breach.rule != CRASHED for breach in breaches):
            return Catch(seed, breaches[0])
    return None
