"""A recording of a bus, as stimuli."""

from collections.abc import Iterator
from pathlib import Path

from radfan_tools.errors import UserError
from radfan_tools.logs.drive import Stimulus
from radfan_tools.presets.installation import AnyInstallation

_LIMIT_MB = 1000
_FORMATS = ".log (candump), .asc, .blf, .trc or .csv (python-can)"


class Capture:
    """It is read through once to check it, and again as it is played, so it takes no memory."""

    def __init__(self, path: Path, installation: AnyInstallation) -> None:
        self.path = path
        if not installation.can_inputs:
            raise UserError("This configuration has no CAN inputs. `radfan can` adds them.")
        if path.stat().st_size > _LIMIT_MB << 20:
            raise UserError(f"{path} is larger than {_LIMIT_MB} MB, the limit for a capture.")
        keys, self.duration_ms = set(), 0
        for time_us, key, _ in self._frames():
            keys.add(key)
            self.duration_ms = time_us // 1000
        if not keys:
            raise UserError(f"{path} has no CAN frames. radfan reads {_FORMATS}.")
        self.notes = [
            f"{path} has no message 0x{entry.id:X}, so {name} is silent throughout."
            for name, entry in installation.can_inputs.items()
            if entry.key not in keys
        ]

    def _frames(self) -> Iterator[tuple[int, int, bytes]]:
        import can  # It is slow to load.

        first_s, time_us, count = None, 0, 0
        try:
            with can.LogReader(self.path) as reader:
                for frame in reader:
                    count += 1
                    first_s = frame.timestamp if first_s is None else first_s
                    time_us = max(time_us, round((frame.timestamp - first_s) * 1e6))
                    if not (frame.is_error_frame or frame.is_remote_frame or frame.is_fd):
                        key = frame.arbitration_id & 0x1FFFFFFF | frame.is_extended_id << 29
                        yield time_us, key, bytes(frame.data[:8])
        except Exception as error:  # Its readers' errors share no other base.
            raise UserError(
                f"{self.path}: cannot read frame {count + 1}: {str(error)[:200]}\n"
                f"radfan reads {_FORMATS}."
            ) from None

    def stimuli(self) -> Iterator[Stimulus]:
        for time_us, key, data in self._frames():
            yield (time_us // 1000, "can_frame", time_us, key, list(data))
