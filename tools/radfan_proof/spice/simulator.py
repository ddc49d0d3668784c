"""Turns a netlist into a deck, runs ngspice, and gives every leg's volts and amps."""

import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from radfan_proof.spice.models import LIBRARY, MODELS, Context, Placed, source
from radfan_proof.spice.state import State, Wave
from radfan_tools.config.compile import compile_config
from radfan_tools.diagram.circuits.supply import HOLD
from radfan_tools.diagram.netlist import Leg, Netlist, Part
from radfan_tools.diagram.plan import Plan
from radfan_tools.host.conda import cached_program

_VERSION = "41"
_BLOWS_AT = 1.35  # Times its rating: where a blade fuse must open.
METER_V = 0.5
_TIMEOUT_S = 120
_SETTLE_S = 10
# Other ways to the same solution, for when one does not converge.
_OPTIONS = ("method=gear", "method=gear cshunt=100p gmin=1e-11 abstol=10n noopiter")
# Its last resort for a steady state is a short run in time, which ends with the capacitors still
# charging. This turns that off.
_NO_LAST_RESORT = ".control\noptran 1 1 1 0 0 0\n.endc"


class NoSolutionError(Exception):
    pass


@cache
def find_ngspice() -> str:
    why = "ngspice is not on PATH"
    return shutil.which("ngspice") or cached_program("ngspice", _VERSION, 200, why)


def specs_by_pin(compiled: Any) -> Iterator[tuple[int, dict[str, Any]]]:
    if isinstance(compiled, dict) and "pin" in compiled:
        yield compiled["pin"], compiled
    if isinstance(compiled, dict | list):
        for inner in compiled.values() if isinstance(compiled, dict) else compiled:
            yield from specs_by_pin(inner)


class Solution:
    """Each quantity is a list over time. A steady state's has one item."""

    def __init__(
        self, simulator: "Simulator", state: State, vectors: dict[str, Sequence[float]]
    ) -> None:
        self._simulator, self.state, self.vectors = simulator, state, vectors

    def node(self, name: str) -> Sequence[float]:
        return self.vectors[f"v({name})"]

    def volts(self, leg: Leg, below: Leg | None = None) -> Sequence[float]:
        own = self.node(self._simulator.node(leg))
        return [a - b for a, b in zip(own, self.volts(below), strict=True)] if below else own

    def amps(self, leg: Leg) -> Sequence[float]:
        """Into the part."""
        return self.vectors[f"i(v{self._simulator.node(leg)})"]

    def clamp_amps(self, gpio: int) -> float:
        return max(*self.vectors[f"i(vup{gpio})"], *self.vectors[f"i(vdown{gpio})"])

    def overloaded_fuses(self) -> list[Part]:
        """The one that would blow first comes first."""
        loads = {
            part: max(map(abs, self.amps(part.leg()))) / part.facts["amps"]
            for part in self._simulator.netlist.parts
            if part.symbol == "fuse"
        }
        return sorted((p for p in loads if loads[p] > _BLOWS_AT), key=lambda p: -loads[p])


class Simulator:
    def __init__(self, plan: Plan, netlist: Netlist) -> None:
        self.plan, self.netlist = plan, netlist
        self.compiled = compile_config(plan.installation)
        # Not minimal mode's, which repeats the rest.
        whole = {key: value for key, value in self.compiled.items() if key != "minimal"}
        self.specs = dict(specs_by_pin(whole))
        self.runs = 0
        self._numbers = {part: i for i, part in enumerate(netlist.parts)}
        self._nets = {leg: f"n{i}" for i, net in enumerate(netlist.nets) for leg in net.legs}

    def node(self, leg: Leg) -> str:
        """The part's side of the ammeter that is in each leg."""
        return f"p{self._numbers[leg.part]}_{leg.part.legs.index(leg.name)}"

    def is_joined(self, leg: Leg) -> bool:
        return leg in self._nets

    def deck(self, state: State, options: str = "", settle: bool = False) -> str:
        """With `settle`, a steady state is reached by raising the sources from nothing."""

        def rising(volts: float | Wave, at_s: float) -> str:
            slowly = settle and not isinstance(volts, tuple)
            return f"PWL(0 0 {at_s} 0 {at_s + 0.2} {volts})" if slowly else source(volts)

        board = self.plan.board
        nodes = {role: self.node(board.leg(name)) for role, name in board.facts["legs"].items()}
        for wire in self.plan.installation.ads_inputs.values():  # They have the same clamps.
            nodes[str(wire.pin)] = self.node(self.plan.leg(wire.pin))
        pulls = {pin: spec["pull"] for pin, spec in self.specs.items() if "pull" in spec}
        context = Context(self.plan.installation, state, pulls, nodes)
        lines = [
            "radfan",
            LIBRARY,
            f"Vcar car 0 {rising(state.battery_v, 0.01)}\nRcar car battery {state.source_ohms}",
            f"Vkey turned 0 {source(state.key)}\nSkey battery key turned 0 contact",
            "Rkey key 0 1k",  # Far lighter than a car's own load, so that a leak shows.
        ]
        for part, number in self._numbers.items():
            legs = [part.leg(name) for name in part.legs]
            model = MODELS[part.symbol](Placed(part, context))
            lines.append(model.format(*map(self.node, legs)).replace("@", f"_{number}"))
            for leg in filter(self.is_joined, legs):
                ends = f"{self.node(leg)} {self._nets[leg]} {self.node(leg)}"
                if (probe := state.probe) and leg == probe.lifted:
                    # Too large to move the reading. With no path at all, the box could float.
                    lines.append(f"R{ends} 3Meg")
                else:
                    lines.append(f"V{ends} 0")
        if probe := state.probe:
            lead = self._nets[probe.lifted] if probe.on_the_wire else self.node(probe.lifted)
            lines.append(
                f"Vmeter meter {self.node(probe.other)} {METER_V}\nRmeter meter {lead} 0.1"
            )
        if state.short:
            leg, volts = state.short
            lines.append(f"Vshort short 0 {rising(volts, 1)}")
            lines.append(f"Rshort short {self._nets[leg]} {state.short_ohms}")
        if (
            "power_hold" in self.plan.installation.outputs
            and state.starts_on
            and state.board == "on"
        ):
            hold = next(i for i, net in enumerate(self.netlist.nets) if net.name == HOLD)
            lines.append(f".{'ic' if settle else 'nodeset'} V(n{hold})=5")
        lines.append(f".options rshunt=1e9 abstol=1n vntol=10u itl1=300 {options}")
        analysis = f".tran {state.step_s} {state.seconds}" if state.seconds else ".op"
        lines += [f".tran 0.05 {_SETTLE_S}" if settle else analysis, _NO_LAST_RESORT]
        return "\n".join([*lines, ".end", ""])

    def solve(self, state: State) -> Solution:
        self.runs += 1
        decks = [self.deck(state, options) for options in _OPTIONS]
        decks += [self.deck(state, o, settle=True) for o in _OPTIONS if not state.seconds]
        for deck in decks:
            vectors, said = _run(deck)
            # ngspice can fail, or stop half-way, and still exit with 0.
            times_s = vectors.get("time") or [0]
            seconds = state.seconds or _SETTLE_S * ("time" in vectors)
            if vectors.get("v(battery)") and times_s[-1] >= seconds * 0.999:
                if not state.seconds:
                    vectors = {name: values[-1:] for name, values in vectors.items()}
                return Solution(self, state, vectors)
        raise NoSolutionError(f"{state.name}: {said.rpartition('doAnalyses')[2][-200:]}")

    def until_fuses_hold(self, state: State) -> list[Solution]:
        """Before each fuse blows, and then as it ends up."""
        solutions = [self.solve(state)]
        while overloaded := solutions[-1].overloaded_fuses():
            state = replace(state, blown=state.blown | {overloaded[0]})
            solutions.append(self.solve(state))
        return solutions


def _run(deck: str) -> tuple[dict[str, Sequence[float]], str]:
    with tempfile.TemporaryDirectory() as folder:
        path, raw = Path(folder, "deck.cir"), Path(folder, "out.raw")
        path.write_text(deck, "utf-8")
        command = [find_ngspice(), "-b", "-n", "-r", str(raw), str(path)]
        try:
            said = subprocess.run(command, capture_output=True, text=True, timeout=_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            return {}, "it took too long"
        return _read_raw(raw.read_bytes()) if raw.exists() else {}, said.stderr.strip()


def _read_raw(content: bytes) -> dict[str, Sequence[float]]:
    header, _, data = content.partition(b"Binary:\n")
    names = [
        line.split()[1] for line in header.decode().partition("\nVariables:\n")[2].splitlines()
    ]
    values = struct.unpack(f"{len(data) // 8}d", data)
    return {name.lower(): values[i :: len(names)] for i, name in enumerate(names)}
