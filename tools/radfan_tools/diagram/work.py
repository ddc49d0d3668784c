"""How much there is to build."""

from typing import NamedTuple

from radfan_tools.diagram.circuits import circuits_of
from radfan_tools.diagram.lists import is_outside
from radfan_tools.diagram.netlist import Netlist
from radfan_tools.diagram.plan import Plan
from radfan_tools.presets.installation import AnyInstallation

_LOOSE = "resistor capacitor diode led npn mosfet opto regulator shunt timer gate-driver"
_SCREWED = ("board relay", "module")  # Their contacts are on terminals.


class Work(NamedTuple):
    joints: int  # To solder.
    parts: int  # Loose electronic ones.
    wires: int  # From the board, or its box, to the car.

    def __str__(self) -> str:
        things = ("solder joint", "loose electronic part", "wire")
        joints, parts, wires = (
            f"{count or 'no'} {thing}{'' if count == 1 else 's'}"
            for count, thing in zip(self, things, strict=True)
        )
        return f"{joints}, {parts} and {wires} to the {self._place()}"

    def _place(self) -> str:
        return "car"


class _OnABench(Work):
    def _place(self) -> str:
        return "bench"


def count(plan: Plan, netlist: Netlist) -> Work:
    legs = [leg for net in netlist.nets for leg in net.legs if not is_outside(leg)]
    return (Work if plan.in_a_car else _OnABench)(
        0 if plan.ready_made else sum(leg.part.symbol not in _SCREWED for leg in legs),
        sum(part.symbol in _LOOSE.split() for part in netlist.parts),
        sum(part.symbol == "terminal" for part in netlist.parts),
    )


def work_of(installation: AnyInstallation) -> Work:
    plan = Plan(installation)
    return count(plan, Netlist(circuits_of(plan)))
