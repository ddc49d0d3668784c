"""The temperature switch that runs the fans when the board cannot."""

from collections.abc import Sequence

from radfan_tools.diagram.catalogue import fuse
from radfan_tools.diagram.netlist import MeterCheck, Part, Probe, Step
from radfan_tools.diagram.plan import Plan
from radfan_tools.schema.units import degrees

TITLE = "The backup, for a dead board"
ECU = "the ECU's fan output"

_USUAL_C = 114
_MARGIN_C = 4
_TURNS_FANS_UP = ("on_above", "full_at", "curve")


def closing_c(plan: Plan) -> int:
    """Above every set point, so that it never takes over from a healthy board."""
    installation = plan.installation
    points_dc = [0]
    if "coolant_c" in installation.preset.all_inputs:
        thresholds = installation.preset.thresholds(installation.settings, "coolant_c")
        points_dc += [value for key, value in thresholds if key.endswith(_TURNS_FANS_UP)]
    return max(_USUAL_C, -(-max(points_dc) // 10) + _MARGIN_C)


def switch_to_ground(plan: Plan) -> list[Step]:
    celsius = closing_c(plan)
    if plan.installation.settings.wiring.backup == "ecu":
        legs, facts = ("output", "own ground"), {"input": "backup"}
        return [Part("switch", ECU, None, legs, "car", facts), plan.factory_ground()]
    example = ", such as GM 14043275 (3/8 NPT)" if celsius == _USUAL_C else ""
    switch = Part(
        "switch",
        f"backup, {degrees(celsius)}",
        f"Temperature switch that closes at about {degrees(celsius)}{example}",
        ("terminal", "body"),
        "car",
        {"input": "backup"},
        trap="Check its closing point in hot oil. One that is grounded by its thread needs no "
        "ground wire, and no tape on the thread.",
    )
    return [switch, plan.ground]


def own_feed(plan: Plan) -> Sequence[Step]:
    """Never permanent: heat soak can close the switch, and a stuck one flattens the battery."""
    return [plan.key, fuse(2)]


def meter_checks(switch: Sequence[Step]) -> tuple[MeterCheck, ...]:
    """The second needs the board, since a fan may run without one whatever the backup does."""
    part = next(step for step in switch if isinstance(step, Part))
    if part.label == ECU:
        action = (
            "In the ECU's software, make this output a fan that grounds its wire. Start the engine "
            "with the board's fuse out, and turn that output on by the ECU's own test."
        )
        return (MeterCheck(3, action, "Every fan runs at full. Put the fuse back."),)
    return (
        MeterCheck(
            0,
            "Take the wire off the cold backup switch. Measure ohms from its terminal to its body.",
            "Open circuit.",
            Probe(part.leg("terminal"), False, part.leg("body"), 1e6),
        ),
        MeterCheck(
            3,
            "Start the engine cold, with the A/C off, and see that the fans are still. Take the "
            "wire off the backup switch, and ground it. Then take the key out.",
            "Every fan runs at full, and stops when the key comes out. Put the wire back.",
        ),
    )
