"""All that is needed to wire one installation."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from radfan_tools.config.explain import wiring_cautions
from radfan_tools.diagram.circuits import KEY_OUT_WARNING, circuits, parts_to_buy
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SIGNALS


class PinUse(NamedTuple):
    gpio: int
    direction: Literal["in", "out"]
    name: str
    title: str


@dataclass(frozen=True)
class Wiring:
    pins: list[PinUse]
    parts: dict[str, int]  # How many of each to buy.
    cautions: list[str]  # The last is about the key, and is always there.
    svg: str


def _pins(installation: AnyInstallation) -> list[PinUse]:
    inputs, outputs = installation.wired_inputs, installation.outputs
    pins = [PinUse(wire.pin, "in", name, SIGNALS[name].title) for name, wire in inputs.items()]
    for slot in wired_outputs(installation):
        pins.append(PinUse(outputs[slot.name].pin, "out", slot.name, slot.title))
    for key, wire in installation.settings.can.wires.items() if installation.can_inputs else ():
        pins.append(PinUse(wire.pin, "in" if key == "miso" else "out", key, "The MCP2515"))
    return sorted(pins)


def wiring_of(installation: AnyInstallation) -> Wiring:
    from radfan_tools.diagram.drawing import draw  # schemdraw is slow to load.

    plan = circuits(installation)
    cautions = [line for line in wiring_cautions(installation) if line != KEY_OUT_WARNING]
    return Wiring(
        _pins(installation),
        dict(sorted(Counter(parts_to_buy(plan)).items())),
        [*cautions, KEY_OUT_WARNING],
        draw(f"{installation.preset.name} on {installation.board.title}", plan).decode(),
    )
