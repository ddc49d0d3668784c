"""Faults that look, on every wire, just like a healthy car doing something else.

No run includes these. docs/safety.md lists them for the user.
"""

from radfan_proof.faults.injuries import Injury
from radfan_tools.config.installation import AnyInstallation

_UNREADABLE = ("open", "short", "loose", "adc error")


def blind_spot(
    installation: AnyInstallation, injuries: list[Injury], thermal_stop: bool
) -> str | None:
    names = {injury.name for injury in injuries}
    kinds = {injury.kind for injury in injuries}
    inputs = installation.inputs

    def lost(sensor: str) -> bool:
        if sensor in installation.can_inputs and kinds & {"dead mcp2515", "cut bus"}:
            return True
        return sensor not in inputs or any(f"{kind} {sensor}" in names for kind in _UNREADABLE)

    def faulty(switch: str, *how: str) -> bool:
        return any(f"{kind} {switch}" in names for kind in how)

    engine_signal = "engine_running" in inputs
    no_engine_signal = not engine_signal or faulty("engine_running", "stuck off", "bouncing")
    if faulty("ignition", "stuck off", "bouncing"):
        if no_engine_signal and lost("battery_v"):
            return "ignition lost, and no other sign of a running engine"
        if no_engine_signal and lost("coolant_c"):
            return "ignition and coolant lost: as a car on a charger with its sensor unplugged"
        if "bug" in kinds:
            return "ignition lost in minimal mode"
    if faulty("ignition", "stuck on"):
        if lost("battery_v") or "bug" in kinds or faulty("cranking", "bouncing"):
            return "ignition stuck on, and no sign that the car is parked"
        if lost("coolant_c") and not engine_signal:
            return "ignition stuck on and coolant lost: as a drive with a dead alternator"
    engine_stuck = faulty("engine_running", "stuck on", "bouncing")
    if engine_stuck and (lost("coolant_c") or faulty("ignition", "stuck on")):
        return "engine_running stuck on, with ignition stuck on or coolant lost"
    if thermal_stop and (lost("logic_temp_c") or lost("power_temp_c")):
        return "a module's sensor lost in a thermal stop: as a module that is still hot"
    if sum(injury.kind == "corrupt flash" for injury in injuries) > 1:
        return "both copies of the configuration lost"
    saturates = getattr(installation.channels.get("coolant_c"), "warm_mv", None) is not None
    cut = kinds & {"power_cycle", "cut in a write"}
    if saturates and cut and faulty("coolant_c", "open", "loose"):
        return "an open sensor at power-on, on an ADC that reads it as cold"
    return None
