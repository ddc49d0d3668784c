"""A recording of a bus, as stimuli."""

from collections.abc import Iterator
from pathlib import Path

from radfan_tools.errors import UserError
from radfan_tools.logs.content import Content, Progress
from radfan_tools.logs.drive import Stimulus
from radfan_tools.logs.frames import FORMATS, frames_of
from radfan_tools.logs.table import LIMIT_MB
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can import obd
from radfan_tools.schema.can.settings import CanInput


def _carries(entry: CanInput, key: int, data: bytes) -> bool:
    if entry.pid is not None:
        return obd.is_reply(key, data, entry.pid)
    bits = int.from_bytes(data, "little")
    pages = (bit for page in entry.when for bit in page.levels(page.value))
    return not (key ^ entry.key) & entry.key_mask and all(bits >> at & 1 == on for at, on in pages)


class Capture:
    """It is read through once to check it, and again as it is played, so it takes no memory."""

    def __init__(
        self,
        path: Path,
        installation: AnyInstallation,
        given: str | bytes | None = None,
        progress: Progress = lambda share: None,
    ) -> None:
        """If its content is `given`, `path` only names it in messages."""
        self.path = path
        if not installation.can_inputs:
            raise UserError("This configuration has no CAN inputs. `radfan can` adds them.")
        self._content = Content(path, LIMIT_MB, given)
        self._content.progress = progress
        silent, self.duration_ms = dict(installation.can_inputs), -1
        for time_us, key, data in self._frames():
            self.duration_ms = time_us // 1000
            for name in [name for name, entry in silent.items() if _carries(entry, key, data)]:
                del silent[name]
        self._content.progress = lambda share: None
        if self.duration_ms < 0:
            raise UserError(f"{path} has no CAN frames. radfan reads {FORMATS}.")
        self.notes = [
            f"{path} has no {entry.message}, so {name} is silent throughout."
            for name, entry in silent.items()
        ]

    def _frames(self) -> Iterator[tuple[int, int, bytes]]:
        first_s, time_us, count = None, 0, 0
        try:
            for time_s, key, data in frames_of(self._content):
                count += 1
                first_s = time_s if first_s is None else first_s
                time_us = max(time_us, round((time_s - first_s) * 1e6))
                yield time_us, key, data
        except UserError:
            raise
        except Exception as error:  # python-can's errors share no other base.
            raise UserError(
                f"{self.path}: cannot read frame {count + 1}: {str(error)[:200]}\n"
                f"radfan reads {FORMATS}."
            ) from None

    def stimuli(self) -> Iterator[Stimulus]:
        for time_us, key, data in self._frames():
            yield (time_us // 1000, "can_frame", time_us, key, list(data))
