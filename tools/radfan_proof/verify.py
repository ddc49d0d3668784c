"""`make verify` and `make verify-full`: the figures in docs/evidence.md."""

import argparse
import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

from radfan_proof.every_state import every_state_drive
from radfan_proof.fan_trials import fan_figures
from radfan_proof.faults.campaign import ORDINARY_RUNS, campaign, workers
from radfan_proof.figures import Figure, report
from radfan_proof.micropython32 import find_micropython32
from radfan_proof.run_measurement import run_measurement
from radfan_proof.search.after_run import AfterRunSearch
from radfan_proof.search.button import ButtonSearch
from radfan_proof.search.explore import Outcome
from radfan_proof.search.five_relay import FiveRelaySearch
from radfan_proof.search.joined import LARGE_SETUPS, SETUPS, JoinedSearch
from radfan_proof.search.thermal import ThermalSearch
from radfan_proof.seasons import season_figures
from radfan_proof.spice.broken import broken_figures
from radfan_proof.spice.campaign import circuit_figures
from radfan_tools.config.load import load
from radfan_tools.host.micropython import find_micropython

_WARM_UP_ROUNDS = 3


def _search_figures(name: str, outcome: Outcome) -> Iterator[Figure]:
    if outcome.breach:
        print(f"    {outcome.breach}")
    size = f"{len(outcome.states):,} states and {outcome.steps:,} steps"
    yield Figure(f"{name}: breaches in {size}", int(bool(outcome.breach)), 0)


def _joined_figures(name: str) -> list[Figure]:
    outcome = JoinedSearch((SETUPS | LARGE_SETUPS)[name]).run()
    return list(_search_figures(f"Joined, {name}", outcome))


def _searches(full: bool) -> Iterator[Figure]:
    with workers() as pool:
        for figures in pool.map(_joined_figures, LARGE_SETUPS | SETUPS if full else SETUPS):
            yield from figures
    yield from _search_figures("After-run", AfterRunSearch().run())
    yield from _search_figures("After-run that stops when cool", AfterRunSearch(True).run())
    yield from _search_figures("Button", ButtonSearch().run())
    yield from _search_figures("Thermal stops", ThermalSearch().run())
    relays = FiveRelaySearch()
    outcome = relays.run()
    yield from _search_figures("Five relays", outcome)
    if not outcome.breach:
        yield Figure("Five relays: longest way to any demand, ms", relays.slowest_ms(outcome), 2500)


def _fault_runs(first_seed: int, count: int) -> Iterator[Figure]:
    with workers() as pool:
        yield from campaign(pool, range(first_seed, first_seed + count))


def _circuits() -> Iterator[Figure]:
    with workers() as pool:
        yield from circuit_figures(pool)
        yield from broken_figures(pool)


def _pooled(figures: Callable[[Executor, range], Iterator[Figure]], count: int) -> Iterator[Figure]:
    with workers() as pool:
        yield from figures(pool, range(count))


def _soak(days: float, micropython: tuple[str, ...]) -> Iterator[Figure]:
    installation = load("landrover-v8")
    drive = every_state_drive(installation)
    rounds = math.ceil(days * 86_400_000 / drive.duration_ms)
    result = run_measurement(micropython, installation, drive, "soak", rounds)
    prints, heap_bytes = (result[key][_WARM_UP_ROUNDS:] for key in ("prints", "heap_bytes"))
    yield Figure("Simulated days", rounds * drive.duration_ms / 86_400_000, at_least=days)
    differing = sum(fingerprint != prints[0] for fingerprint in prints)
    yield Figure(f"Of {rounds} like drives, those with other pin timing", differing, 0)
    error_s = abs(result["totals"]["fan_s"]["fans"] - result["first_output_on_s"])
    yield Figure(
        "Fan hours: error against the pin, %", 100 * error_s / result["first_output_on_s"], 1
    )
    half = len(heap_bytes) // 2
    yield Figure("Heap growth, bytes", max(heap_bytes[half:]) - max(heap_bytes[:half]), 0)


def main(full: bool, first_seed: int) -> None:
    micropython = find_micropython32 if full else lambda: (find_micropython(),)
    # The soak and the coverage are each one long process, so they run beside the rest.
    beside = ThreadPoolExecutor()
    soak = beside.submit(lambda: list(_soak(30 if full else 1, micropython())))
    sections: list[tuple[str, Callable[[], Iterable[Figure]]]] = [
        ("Exhaustive searches", partial(_searches, full)),
        ("Circuits, in ngspice", _circuits),
        ("Seeded fault runs", partial(_fault_runs, first_seed, 10_000 if full else ORDINARY_RUNS)),
        ("Made-up fans, on the fake chip", partial(_pooled, fan_figures, 200)),
    ]
    if full:
        sections.append(("Seasons", partial(_pooled, season_figures, 200)))
        from radfan_proof.mutate import branch_coverage

        sections.append(("Coverage", beside.submit(list, branch_coverage()).result))
    report(*sections, ("Soak", soak.result))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m radfan_proof.verify")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--seed", type=int, default=0, help="the first seed of the fault runs")
    arguments = parser.parse_args()
    main(arguments.full, arguments.seed)
