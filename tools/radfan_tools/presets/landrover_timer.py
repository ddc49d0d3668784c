from collections.abc import Iterator

from radfan_tools.presets import landrover_v8
from radfan_tools.presets.choosing import (
    FACTORY,
    LAND_ROVER,
)
from radfan_tools.presets.circuit import BATTERY, GROUND, Branch, Contact, FactorySocket, Motor
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.vehicle import SPARE_OUTPUTS
from radfan_tools.schema.outputs import OutputSlot

_SOCKET = FactorySocket(
    relay="K109",
    fuse="F3",
    coolant_switch="coolant switch X113",
    note="Only the wires from the socket are new. The factory grounds terminal 86 of K109, so "
    "never replace it with a relay that has a diode.",
    meter_checks=(
        (
            "Unplug the timer, Z118. With the key out, measure from each wire in its socket to "
            "ground, with K109 pulled out. Do it again with the key in position II.",
            "One is live both times: the permanent feed. One is live only with the key on: that "
            "is ignition, from the load relay K127. If none is live with the key out, run a new "
            "wire from the battery.",
        ),
        (
            "With the battery disconnected, measure ohms from each of the other wires to ground.",
            "The ground wire shows under 1 ohm.",
        ),
        (
            "Measure ohms from the BP wire, at terminal 9, to terminal 86 of K109's socket.",
            "Under 1 ohm. The colour names are unconfirmed, so trust the meter and the letters.",
        ),
        (
            "Find the trigger: the BG wire, which is the one left over. Unplug the engine's ECU, "
            "and measure ohms from that wire to each pin of the ECU's plug.",
            "Under 1 ohm to one pin, and open to ground. Plug the ECU in again.",
        ),
        (
            "Refit K109 and the battery. With the key out and hands clear, touch the BP wire to "
            "ground through a 2 A fuse.",
            "Both fans run. If they run only with the key on, K109's coil has no feed with the "
            "key out, and the manual does not say where that comes from. Mend it first, or use "
            "the preset landrover-v8, which has relays of its own.",
        ),
    ),
)


class LandRoverTimer(landrover_v8.LandRoverV8):
    name = "landrover-timer"
    title = "Land Rover V8, in place of the factory's fan timer alone"
    found_by = ((FACTORY, LAND_ROVER, "Only the timer that runs the fans after key-off"),)
    inputs = ("ignition", "after_run_trigger")
    spare_inputs = (*landrover_v8.PRESET.all_inputs,)
    outputs = (
        OutputSlot("fan_relay", "The coil of the fan relay, K109", fan="fans"),
        *SPARE_OUTPUTS,
    )
    patterns = any_pattern(1)
    circuit = (
        Branch(BATTERY, (Contact("K109", "fan_relay"),), "fans +"),
        Branch("fans +", (Motor("fan M113"),), GROUND),
        Branch("fans +", (Motor("fan M121"),), GROUND),
    )
    factory_wires = {
        **landrover_v8.PRESET.factory_wires,
        "ignition": "timer socket: the feed from K127",
        "battery": "timer socket: the permanent feed",
        "ground": "timer socket: the ground wire",
        "fan_relay": "timer socket, terminal 9: BP (black/purple)",
    }
    factory_socket = _SOCKET
    unwritten = {
        "coolant": ("on_above", "off_below"),
        "after_run": ("coolant_above", "fuel_above"),
        "wiring": ("fan_current",),
    }
    after_run_needs = "the board and the coil of K109"

    def describe_demands(self, installation: Installation[landrover_v8.Settings]) -> Iterator[str]:
        yield "With the key on, the factory's coolant and A/C switches run the fans, as before."
        yield from super().describe_demands(installation)


PRESET = LandRoverTimer()
