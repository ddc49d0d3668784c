"""An installation's fans: their outputs, and their levels by the names that people use."""

from radfan_tools.errors import UserError, suggest
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.wires import FanRelayOutput, PwmOutput


def stage_names(installation: AnyInstallation) -> list[str] | None:
    """By level; None for a fan whose speed is a percentage."""
    if installation.preset.fans(installation)[0]["strategy"]["full_level"] == 1000:
        return None
    return list(installation.preset.speed_names.values()) or ["off", "on"]


def speed_name(installation: AnyInstallation, level: int) -> str:
    if names := stage_names(installation):
        return names[level]
    return f"{level / 10:.0f} %" if level else "off"


def parse_speed(installation: AnyInstallation, text: str) -> int:
    word, names = text.strip().lower(), stage_names(installation)
    if word in ("off", "full", "on"):
        return 0 if word == "off" else len(names) - 1 if names else 1000
    if names:
        if word not in names:
            raise UserError(f'"{text}" is not a speed of this fan. {suggest(word, names)}')
        return names.index(word)
    try:
        level = units.PERCENT.parse(word)
    except ValueError:
        level = -1
    if not 0 <= level <= 1000:
        raise UserError(f'"{text}" is not a speed of this fan. Use off, full, or 1 % to 100 %.')
    return level


class FanReader:
    """Reads one fan's level off its pins."""

    def __init__(self, installation: AnyInstallation, name: str) -> None:
        slots = wired_outputs(installation)
        self._columns = [i for i, slot in enumerate(slots) if slot.fan == name]
        patterns = installation.preset.speed_names or ((0,), (1,))
        self._levels = {pattern: level for level, pattern in enumerate(patterns)}
        wire = installation.outputs[slots[self._columns[0]].name]
        self._profile = wire.spec() if isinstance(wire, PwmOutput) else None
        self.names = stage_names(installation)

    def level(self, outputs: list[int]) -> int | None:
        """None between two stages, or for a PWM wire with no valid signal."""
        if not self._profile:
            return self._levels.get(tuple(outputs[i] for i in self._columns))
        duty = outputs[self._columns[0]]
        low, high = self._profile["min_permille"], self._profile["max_permille"]
        if duty == self._profile["off_permille"]:
            return 0
        share: float = (duty - low) / (high - low)
        return max(round(1000 * share), 1) if 0 <= share <= 1 else None


def wired_outputs(installation: AnyInstallation) -> list[OutputSlot]:
    return [slot for slot in installation.preset.outputs if slot.name in installation.outputs]


def fan_names(installation: AnyInstallation) -> list[str]:
    return list(dict.fromkeys(slot.fan for slot in wired_outputs(installation) if slot.fan))


def normally_closed(installation: AnyInstallation) -> list[str]:
    """The outputs whose fans run while the board drives nothing."""
    wires = installation.outputs.items()
    return [name for name, w in wires if isinstance(w, FanRelayOutput) and w.normally_closed]
