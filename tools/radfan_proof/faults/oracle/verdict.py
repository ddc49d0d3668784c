"""Holds one transcript against every invariant. Each one's docstring states it."""

from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from radfan_proof.faults.oracle import bus, control, cooling, drives, faults, relays
from radfan_proof.faults.oracle.expected import Expected
from radfan_proof.faults.spans import first_ms, length_ms, span, stretches, union
from radfan_proof.faults.transcript import Transcript

INVARIANTS = (
    cooling.never_uncooled,
    cooling.steady_demand_is_met,
    cooling.nothing_runs_unasked,
    cooling.power_cuts_cannot_loop,
    relays.only_allowed_patterns,
    relays.relays_do_not_chatter,
    relays.fans_start_gently,
    faults.codes_tell_the_truth,
    faults.the_lamp_warns,
    control.other_outputs_follow,
    control.restarts_have_a_cause,
    control.pauses_are_safe,
    bus.the_bus_is_not_disturbed,
    drives.drives_are_saved,
    drives.history_tells_the_truth,
)


class Breach(NamedTuple):
    time_ms: int
    rule: str
    detail: str

    def __str__(self) -> str:
        return f"at {self.time_ms / 1000} s: {self.rule} ({self.detail})"


@dataclass
class Verdict:
    breaches: list[Breach] = field(default_factory=list)  # Earliest first.
    cases: set[str] = field(default_factory=set)
    judged: set[str] = field(default_factory=set)  # The cases that came about.
    worst_uncooled_ms: int = 0
    decided_share: float = 0  # Of the time, that in which each fan had to run or had to be off.


def verdict_of(run: Transcript) -> Verdict:
    x, verdict, whole = Expected(run), Verdict(), span(0, run.end_ms)
    undecided = dict.fromkeys(run.fans, whole)
    for invariant in INVARIANTS:
        for case, whenever, holds, detail in invariant(x):
            name = intern(f"{invariant.__name__}: {case}")
            verdict.cases.add(name)
            if whenever & whole:
                verdict.judged.add(name)
            if broken := whenever & whole & ~holds:
                rule, words = invariant.__doc__ or "", f"{case}, {detail}".rstrip(", ")
                verdict.breaches.append(Breach(first_ms(broken), rule, words))
            if invariant is cooling.steady_demand_is_met or case == "no demand":
                undecided[detail.split()[0]] &= ~whenever
    verdict.breaches.sort()
    verdict.decided_share = 1 - length_ms(union(undecided.values())) / length_ms(whole)
    counted, afresh = cooling.uncooled(x)
    sums_ms = (length_ms(counted & span(*ends)) for ends in stretches(~afresh, run.end_ms))
    verdict.worst_uncooled_ms = max(sums_ms, default=0)
    return verdict
