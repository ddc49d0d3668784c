"""What the fans do as the engine warms and cools, asked of the firmware's own strategies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from radfan_tools.config.compile import compile_config
from radfan_tools.fake.chip import Chip, World
from radfan_tools.fake.modules import fake_modules
from radfan_tools.presets.fans import stage_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.column_units import own_unit
from radfan_tools.schema.inputs import SENSORS
from radfan_tools.schema.units import convert
from radfan_tools.schema.wires import Spec
from radfan_tools.sim.electrics import bare_rig_spec
from radfan_tools.sim.on_cpython import SourceFirmware

_MARGIN_DC = 50

Points = list[tuple[float, float]]  # The second of each is a share of full speed.


@dataclass(frozen=True)
class FanResponse:
    fan: str
    rising: Points
    falling: Points


@dataclass(frozen=True)
class Response:
    across: str  # What is along the bottom, with its unit.
    speeds: list[str]  # Evenly from off to full.
    fans: list[FanResponse]


def _corners(points: Points) -> Points:
    flat = (a[1] == b[1] == c[1] for a, b, c in zip(points, points[1:], points[2:], strict=False))
    return [point for point, dull in zip(points, (False, *flat, False), strict=True) if not dull]


def _sweeps(
    firmware: SourceFirmware, spec: Spec, name: str, values: Sequence[int], overheat: Any
) -> Iterator[Points]:
    strategy = firmware.load("radfan.parts").part(spec)(spec)
    readings = firmware.load("radfan.core.readings").Readings()
    readings.engine_running, sensor = True, SENSORS[name]
    for way in (values, values[::-1]):
        points = []
        for value in way:
            readings.measured(sensor.reading).value = value
            strategy.update(readings)
            share = 1 if overheat.update(value) else strategy.cooling_level / strategy.full_level
            points.append((convert(value / sensor.per_unit, own_unit(name))[0], share))
        yield _corners(points)


def response_of(installation: AnyInstallation) -> Response:
    """To the coolant, or else to the ECU's command, or else to the start of an after-run."""
    compiled, speeds = compile_config(installation), stage_names(installation)
    speeds = speeds or ["off", "50 %", "100 %"]
    name = next((n for n in ("coolant_c", "command_pct") if n in installation.inputs), None)
    if not name:
        after_run = compiled["supervisor"].get("after_run") or {"duration_ms": 0}
        minutes = after_run["duration_ms"] / 60_000
        fans = []
        for fan in compiled["fans"] if minutes else ():
            share = fan["after_run_level"] / fan["strategy"]["full_level"]
            points: Points = [
                (0, 0),
                (0, share),
                (minutes, share),
                (minutes, 0),
                (1.5 * minutes, 0),
            ]
            fans.append(FanResponse(fan["name"], points, []))
        return Response("Minutes of after-run", speeds, fans)

    firmware = SourceFirmware({})
    firmware.power_up(fake_modules(Chip(bare_rig_spec(installation.board.mcu)["chip"], World())))
    values, overheat = range(0, 1001, 5), []
    if name == "coolant_c":
        figures = [dc for _, dc in installation.preset.thresholds(installation.settings, name)]
        values = range(min(figures) - _MARGIN_DC, max(figures) + _MARGIN_DC + 1)
        starts_dc, ends_dc = compiled["supervisor"]["judge"]["overheat_dc"]
        overheat = [[starts_dc - 1, ends_dc]]
    stages = firmware.load("radfan.strategies.base").Stages
    fans = [
        FanResponse(
            fan["name"], *_sweeps(firmware, fan["strategy"], name, values, stages(overheat))
        )
        for fan in compiled["fans"]
    ]
    return Response(f"{SENSORS[name].title}, {convert(0, own_unit(name))[1]}", speeds, fans)
