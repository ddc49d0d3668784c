"""Solves a preset's relay circuit as a network, by nodal analysis."""

import math
from collections.abc import Collection, Iterable, Sequence
from operator import mul
from typing import NamedTuple

from radfan_tools.presets.circuit import BATTERY, GROUND, Branch, Dropper

_WIRE_OHMS = 1e-5
_LEAK_SIEMENS = 1e-7  # Gives a node that is cut off a voltage.


class Response(NamedTuple):
    """Amps for each volt of: the supply, then each motor's back-EMF."""

    battery: list[float]
    motors: list[list[float]]


def solve(
    circuit: Sequence[Branch],
    energised: Collection[str],
    motor_ohms: Sequence[float],
    dropper_ohms: float,
) -> Response:
    """`energised` names outputs. An open motor has infinite ohms."""
    motors = [branch for branch in circuit if branch.motor]
    siemens = []
    for branch in circuit:
        ohms = _WIRE_OHMS + dropper_ohms * sum(isinstance(p, Dropper) for p in branch.parts)
        ohms += motor_ohms[motors.index(branch)] if branch.motor else 0
        closed = all((c.output in energised) != c.normally_closed for c in branch.contacts)
        siemens.append(closed / ohms)
    supply_v = _leaving(circuit, BATTERY)
    back_emfs_v = ([-float(branch is motor) for branch in circuit] for motor in motors)
    amps = [_branch_amps(circuit, siemens, pushes_v) for pushes_v in (supply_v, *back_emfs_v)]
    return Response(
        [_dot(supply_v, by_branch) for by_branch in amps],
        [[by_branch[circuit.index(motor)] for by_branch in amps] for motor in motors],
    )


def _leaving(circuit: Sequence[Branch], node: str) -> list[float]:
    """By branch: 1 if it starts at the node, -1 if it ends there, else 0."""
    return [(branch.start == node) - (branch.end == node) for branch in circuit]


def _dot(a: Iterable[float], b: Iterable[float]) -> float:
    return math.fsum(map(mul, a, b))


def _branch_amps(
    circuit: Sequence[Branch], siemens: list[float], pushes_v: list[float]
) -> list[float]:
    """With these voltages in the branches, and the battery's two ends joined."""
    ends = dict.fromkeys(end for branch in circuit for end in (branch.start, branch.end))
    nodes = [_leaving(circuit, end) for end in ends if end not in (GROUND, BATTERY)]
    equations = []  # What flows into each node flows out of it.
    for i, node in enumerate(nodes):
        weights = list(map(mul, node, siemens))
        equations.append([*(_dot(weights, other) for other in nodes), -_dot(weights, pushes_v)])
        equations[i][i] += _LEAK_SIEMENS
    volts = _eliminate(equations)
    return [
        siemens[i] * (_dot((node[i] for node in nodes), volts) + pushes_v[i])
        for i in range(len(circuit))
    ]


def _eliminate(rows: list[list[float]]) -> list[float]:
    """Gauss-Jordan. A network's matrix is diagonally dominant, so no row needs to move."""
    for i, pivot in enumerate(rows):
        pivot[:] = [value / pivot[i] for value in pivot]
        for row in rows:
            if row is not pivot:
                row[:] = [value - row[i] * by for value, by in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]
