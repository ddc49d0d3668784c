"""For the guided test: does each motor that has a sensor do what it was told?"""

from radfan_tools.presets import fan_check
from radfan_tools.presets.fans import fan_names, stage_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.vehicle_settings import shared_table
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.meter import Level, StatusMeter, alike
from radfan_tools.protocol.script import FAIL, PASS, Script, Step

_LEAST_S, _MOST_S, _MOST_COASTING_S = 2.5, 12, 25


def level_words(level: Level) -> str:
    amps = [f"{level.amps:z.1f} A"] if level.amps is not None else []
    return ", ".join(amps + ([f"{level.rpm:z.0f} rpm"] if level.rpm is not None else []))


class MotorCheck:
    """For one fan, which may be several motors. Give it the levels in order, with off last."""

    def __init__(self, console: Console, installation: AnyInstallation, fan: str) -> None:
        fans = fan_names(installation)
        self._limits = shared_table(installation.settings, "fan_check", fan_check.FanCheck)
        self._meters = [
            StatusMeter(console, installation, names)
            for number, names in fan_check.wired_motors(installation)
            if fans[min(number, len(fans) - 1)] == fan
        ]
        circuit = installation.preset.wired_circuit(installation)
        motors = max(sum(bool(branch.motor) for branch in circuit) // len(fans), 1)
        self._sees_all = len(self._meters) >= motors
        self._variable = stage_names(installation) is None
        self._before: dict[StatusMeter, Level] = {}

    def _turns(self, found: Level) -> bool:
        """A speed settles it, since a jammed motor draws current too."""
        if found.rpm is not None:
            return found.rpm >= self._limits.turning_above
        return 10 * (found.amps or 0) >= self._limits.running_above

    def _objection(self, meter: StatusMeter, level: int, found: Level) -> str:
        before, draws = (
            self._before.get(meter),
            10 * (found.amps or 0) >= self._limits.running_above,
        )
        # The board rests a jammed motor, which by now may be drawing nothing.
        if 10 * (found.amps or 0) > self._limits.jammed_above or (
            level and "P0484" in meter.faults
        ):
            return "It is jammed, or draws more than fan_check.jammed_above."
        if not level:
            return (
                "It does not stop." if (draws if meter.has_current else self._turns(found)) else ""
            )
        if not self._turns(found) and not (self._variable and level < self._limits.judge_from):
            return "It draws current, but does not turn." if draws else "It does not run."
        if before and self._variable and (alike(found, before) or found[:2] < before[:2]):
            return "It is no faster than before."
        return ""

    def judge(self, title: str, level: int, remedy: str) -> Script[Step | None]:
        """None if the sensors cannot tell, and the user must be asked."""
        sure, figures = self._sees_all, []
        for meter in self._meters:
            coasts = not (level or meter.has_current)
            found = yield from meter.settle(_LEAST_S, _MOST_COASTING_S if coasts else _MOST_S)
            figures.append(level_words(found))
            if objection := self._objection(meter, level, found):
                return Step(f"{title} ({figures[-1]})", FAIL, f"{objection} {remedy}")
            self._before[meter] = found
            sure = sure and (not level or (found.steady and self._turns(found)))
        return Step(f"{title} ({'; '.join(figures)})", PASS) if sure else None
