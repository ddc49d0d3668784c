"""A fan's levels by the names that people use."""

from radfan_tools.config import units
from radfan_tools.config.installation import AnyInstallation
from radfan_tools.errors import UserError, suggest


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
