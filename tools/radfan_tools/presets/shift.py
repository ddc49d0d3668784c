"""The button's shift of the coolant's on and off points: its limits, and what it comes to."""

from collections.abc import Iterator
from dataclasses import dataclass

from radfan_tools.presets.fans import fan_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.settings import COOLANT, Section
from radfan_tools.schema.wires import Spec
from radfan_tools.words import Message, Remedy

_MOST_DC = 100


@dataclass(frozen=True)
class Shift:
    by_c: float
    words: str
    changes: dict[str, object]  # They put it into the file, which ends it on the board.


def _tables(installation: AnyInstallation) -> Iterator[tuple[str, Section]]:
    for name in ("coolant", *(f"{fan}_fan" for fan in fan_names(installation))):
        if table := getattr(installation.settings, name, None):
            yield name, table


def _points(installation: AnyInstallation) -> list[tuple[str, int]]:
    return [
        (f"{name}.{key}", value_dc)
        for name, table in _tables(installation)
        for key, value_dc in table.quantities(units.TEMPERATURE)
    ]


def first_on_dc(installation: AnyInstallation) -> int:
    return min((dc for key, dc in _points(installation) if key.endswith("on_above")), default=0)


def limits_dc(installation: AnyInstallation) -> tuple[int, int]:
    """As far as the file would still be valid, with the shift written into it."""
    points_dc = [value_dc for _, value_dc in _points(installation)]
    if "coolant_c" not in installation.inputs or not points_dc:
        return 0, 0
    lowest, highest = COOLANT.parse(COOLANT.low), installation.settings.overheat.starts_at - 1
    if channel := installation.channels.get("coolant_c"):
        lowest = max(lowest, int(channel.measurable()[0]) + 1)
    least, most = lowest - min(points_dc), highest - max(points_dc)
    return min(max(least, -_MOST_DC), 0), max(min(most, _MOST_DC), 0)


def button_spec(installation: AnyInstallation) -> Spec:
    return {
        "type": "features.button:Button",
        "points_dc": sorted(value_dc for _, value_dc in _points(installation)),
        "first_on_dc": first_on_dc(installation),
        "limits_dc": limits_dc(installation),
    }


def describe_button(installation: AnyInstallation) -> str:
    words = "With the key on, a press of the button runs the fans for a minute."
    least, most = (first_on_dc(installation) + dc for dc in limits_dc(installation))
    if least == most:
        return words
    return (
        f"{words} Held for 3 s, it makes them start at the present temperature, from "
        f"{units.show_temperature(least)} to {units.show_temperature(most)}. Held for 10 s, it "
        "undoes that."
    )


def shift_of(installation: AnyInstallation, shift_dc: int) -> Shift:
    def moved(value_dc: int) -> str:
        value, unit = units.convert((value_dc + shift_dc) / 10, "C")
        return f"{round(value, 1):g} {unit}"

    changes: dict[str, object] = {key: moved(dc) for key, dc in _points(installation)}
    for name, table in _tables(installation):
        if curve := getattr(table, "curve", None):
            changes[f"{name}.curve"] = [[moved(dc), f"{speed / 10:g} %"] for dc, speed in curve]
    first_dc = first_on_dc(installation)
    words = Message(
        "The button has moved the fans' start to {}, from the file's {}. To write that into the "
        "file, {}. To undo it, hold the button for 10 s.",
        units.show_temperature(first_dc + shift_dc),
        units.show_temperature(first_dc),
        Remedy.KEEP_SHIFT,
    )
    return Shift(shift_dc / 10, words, changes)
