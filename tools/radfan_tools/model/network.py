"""Solves a preset's relay circuit as a network, by nodal analysis."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy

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
    ends = dict.fromkeys([GROUND, BATTERY, *(end for b in circuit for end in (b.start, b.end))])
    nodes = {name: i for i, name in enumerate(ends)}
    motors = [i for i, branch in enumerate(circuit) if branch.motor]
    incidence = numpy.zeros((len(circuit), len(nodes)))
    siemens = numpy.zeros((len(circuit), 1))
    sources = numpy.zeros((len(circuit), 1 + len(motors)))  # What pushes current along each branch.
    for i, branch in enumerate(circuit):
        incidence[i, nodes[branch.start]], incidence[i, nodes[branch.end]] = 1, -1
        ohms = _WIRE_OHMS + dropper_ohms * sum(isinstance(p, Dropper) for p in branch.parts)
        if branch.motor:
            ohms += motor_ohms[motors.index(i)]
            sources[i, 1 + motors.index(i)] = -1
        if all((c.output in energised) != c.normally_closed for c in branch.contacts):
            siemens[i] = 1 / ohms
    sources[:, 0] = incidence[:, nodes[BATTERY]]

    free = incidence[:, 2:]
    admittance = free.T @ (siemens * free) + _LEAK_SIEMENS * numpy.eye(free.shape[1])
    volts = numpy.linalg.solve(admittance, -free.T @ (siemens * sources))
    amps = siemens * (free @ volts + sources)
    return Response((incidence[:, nodes[BATTERY]] @ amps).tolist(), amps[motors].tolist())
