"""For the guided test: does each motor that has a sensor do what it was told?"""

from radfan_tools.presets import fan_check
from radfan_tools.presets.fans import fan_names, stage_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.meter import Level, StatusMeter, alike
from radfan_tools.protocol.script import FAIL, PASS, Script, Step
from radfan_tools.words import joined

_LEAST_S, _MOST_S, _MOST_COASTING_S = 2.5, 12, 25


def level_words(level: Level) -> str:
    amps = [f"{level.amps:z.1f} A"] if level.amps is not None else []
    return ", ".join(amps + ([f"{level.rpm:z.0f} rpm"] if level.rpm is not None else []))


class MotorCheck:
    """For one fan, which may be several motors. Give it the levels in order, with off last."""

    def __init__(self, console: Console, installation: AnyInstallation, fan: str) -> None:
        fans = fan_names(installation)
        self._limits = getattr(installation.settings, "fan_check", fan_check.FanCheck())
        self._meters = [
            StatusMeter(console, installation, names)
            for number, names in fan_check.wired_motors(installation)
            if fans[min(number, len(fans) - 1)] == fan
        ]
        self._sees_all = len(self._meters) >= fan_check.motor_count(installation) // len(fans)
        self._variable = stage_names(installation) is None
        self._before: Level | None = None

    def _turns(self, found: Level) -> bool:
        """A speed settles it, since a jammed motor draws current too."""
        if found.rpm is not None:
            return found.rpm >= self._limits.turning_above
        return 10 * (found.amps or 0) >= self._limits.running_above

    def _objection(self, meter: StatusMeter, level: int, found: Level) -> str:
        draws = 10 * (found.amps or 0) >= self._limits.running_above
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
        return ""

    def _is_no_faster(self, found: Level) -> bool:
        """Of all its motors together, since a stage may speed up only one."""
        before, self._before = self._before, found
        return bool(before and (alike(found, before) or found[:2] < before[:2]))

    def verdict(self, title: str, level: int, remedy: str) -> Script[Step | None]:
        """None if the sensors cannot tell, and the user must be asked."""
        sure, levels = self._sees_all, []
        for meter in self._meters:
            coasts = not (level or meter.has_current)
            found = yield from meter.settle(_LEAST_S, _MOST_COASTING_S if coasts else _MOST_S)
            levels.append(found)
            if objection := self._objection(meter, level, found):
                return Step(
                    f"{title} ({level_words(found)})", FAIL, joined(" ", (objection, remedy))
                )
            sure = sure and (not level or (found.steady and self._turns(found)))
        title = f"{title} ({'; '.join(map(level_words, levels))})"
        total = Level(sum(one.amps or 0 for one in levels), sum(one.rpm or 0 for one in levels))
        judged = level and levels and (self._variable or self._sees_all)
        if judged and self._is_no_faster(total):
            return Step(title, FAIL, f"It is no faster than before. {remedy}")
        return Step(title, PASS) if sure else None
