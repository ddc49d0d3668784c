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
    passed = [result for result in results if not result.breaches]
    passed.sort(key=lambda result: patch.try_first not in result.kinds | result.rules)
    return [result.seed for result in passed]


def first_catch(patch: Patch, seeds: Iterable[int]) -> Catch | None:
    """A run in which the patched firmware raises does not count: any test would see that."""
    for seed in seeds:
        breaches = fault_run(seed, patch).breaches
        if breaches and all(breach.rule != CRASHED for breach in breaches):
            return Catch(seed, breaches[0])
    return None
