"""Every check on every set-up."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor

from radfan_proof.fake_board import load_setup
from radfan_proof.figures import Figure
from radfan_proof.spice import fault_checks, signal_checks
from radfan_proof.spice.joints import loose_ends
from radfan_proof.spice.setups import Setup, setups
from radfan_proof.spice.simulator import NoSolutionError, Simulator, find_ngspice
from radfan_tools.diagram.circuits import circuits_of
from radfan_tools.diagram.netlist import Netlist
from radfan_tools.diagram.plan import Plan

CHECKS: dict[str, Callable[[Simulator], Iterator[str]]] = {
    "joints": lambda simulator: loose_ends(simulator.netlist),
    "meter": fault_checks.meter,
    "inputs": signal_checks.inputs,
    "outputs": signal_checks.outputs,
    "dead board": fault_checks.dead_board,
    "parked": fault_checks.parked,
    "shorts": fault_checks.shorts,
    "supply": fault_checks.supply,
}


def simulator_for(setup: Setup) -> Simulator:
    plan = Plan(load_setup(setup[0], setup[1:]))
    return Simulator(plan, Netlist(circuits_of(plan)))


def failures(setup: Setup) -> tuple[list[str], int]:
    """With the number of simulations that it took."""
    simulator, found = simulator_for(setup), []
    for name, check in CHECKS.items():
        try:
            for failure in check(simulator):
                found.append(f"{name}: {failure}")
        except NoSolutionError as error:
            found.append(f"{name}: ngspice found no solution for {error}")
    return found, simulator.runs


def circuit_figures(pool: Executor, chosen: list[Setup] | None = None) -> Iterator[Figure]:
    find_ngspice()
    chosen, failed, runs = chosen or setups(), 0, 0
    for setup, (found, count) in zip(chosen, pool.map(failures, chosen), strict=True):
        failed, runs = failed + len(found), runs + count
        if found:
            print(f"    {' '.join(setup)}", *found, sep="\n      ", flush=True)
    yield Figure("Installations", len(chosen), at_least=1)
    yield Figure(f"Failures in {runs:,} simulations", failed, 0)
