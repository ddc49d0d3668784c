"""From the files that a user brings to a replay that is ready to run."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from radfan_tools.errors import UserError
from radfan_tools.logs.content import Content, Progress
from radfan_tools.logs.drive import Drive, Moment
from radfan_tools.logs.frames import frames_of
from radfan_tools.logs.read import read_drive
from radfan_tools.logs.table import LIMIT_MB
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.capture import Capture


class File(NamedTuple):
    path: Path
    content: str | bytes | None = None  # If this is given, `path` only names it.


def is_a_capture(file: File) -> bool:
    if file.content is None and not file.path.is_file():  # A pipe has been used up.
        return False
    try:
        return any(frames_of(Content(file.path, LIMIT_MB, file.content)))
    except (UserError, OSError):
        return False
    except Exception:  # It is a capture with a flaw, which `Capture` will name.
        return True


def read_files(
    installation: AnyInstallation,
    log: File,
    bus: File | None,
    columns: Mapping[str, str],
    units: Mapping[str, str],
    progress: Progress,
) -> tuple[Drive, Capture | None]:
    """A capture may come in the log's place."""
    captured = installation.can_inputs if bus else {}
    try:
        drive = read_drive(log.path, installation, columns, units, captured, log.content, progress)
    except UserError:
        if bus or not is_a_capture(log):
            raise
        capture = Capture(log.path, installation, log.content, progress)
        note = f"{log.path} is a capture of a CAN bus. The key is taken to be on throughout."
        return Drive([Moment(0, {}), Moment(capture.duration_ms, {})], notes=[note]), capture
    return drive, bus and Capture(bus.path, installation, bus.content, progress)
