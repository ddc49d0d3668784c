"""The list of drives and the trends, as a person is shown them."""

from collections.abc import Sequence
from dataclasses import dataclass

from radfan_tools.history.archive import SHORT_OF_ROOM
from radfan_tools.history.drives import HEADINGS, DriveSummary, drive_rows
from radfan_tools.history.trends import Trend, comparable, trends
from radfan_tools.presets import fan_check
from radfan_tools.presets.fans import stage_names
from radfan_tools.presets.installation import AnyInstallation


@dataclass(frozen=True)
class History:
    drives: list[DriveSummary]  # Oldest first.
    trends: list[Trend]
    headings: Sequence[str]
    rows: list[tuple[str, ...]]  # Each drive, in words.
    notes: list[str]


def history_of(
    drives: list[DriveSummary],
    installation: AnyInstallation,
    is_recording: bool = True,
    short_of_room: bool = False,
) -> History:
    notes = [SHORT_OF_ROOM] if short_of_room else []
    if not installation.preset.in_a_car or not installation.settings.recorder.enabled:
        notes.append("The recorder is off, so new drives are not recorded.")
    elif not is_recording:
        notes.append(
            "The board is not recording. Restart it. If that does not help, it is in minimal mode, "
            "or it has dropped the recorder after an error, and shows P0606."
        )
    if not drives:
        notes.append("The board has recorded no drive yet.")
    found = []
    if drives and "coolant_c" in installation.inputs:
        found = trends(drives, stage_names(installation) is None)
        if not installation.inputs.keys() & fan_check.INPUTS:
            words = "This needs a current sensor or a tachometer on the fan."
            found.append(
                Trend("motor", "Whether a fan is tiring", "cannot tell", words, "", "", [])
            )
        if left_out := len(drives) - len(comparable(drives)):
            notes.append(
                f"The trends leave out {left_out} of the drives, which had other fan settings, a "
                "bench test, or the key off."
            )
    elif drives:
        notes.append("The trends need a coolant sensor.")
    return History(drives, found, HEADINGS, drive_rows(drives), notes)
