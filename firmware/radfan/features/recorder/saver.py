"""Puts stretches and summaries into flash, with one use of it at each step."""

from micropython import const

from radfan.hal import flash
from radfan.storage import drive_files, drive_names, frames
from radfan.storage import summary as s

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator

_KEPT_BEFORE_BYTES = const(1000)  # About five minutes.
_KEPT_STRETCHES = const(6)
_TOO_HOT = ("P0217", "P0634")


class Saver:
    def __init__(self, layout: bytes, latest: list[int] | None) -> None:
        """`layout` is a whole frame. `latest` is the summary that is in flash."""
        self._layout = layout
        self._latest = latest
        self._known_codes = s.codes(latest) if latest else []  # This drive's and the last one's.
        self._last_codes: list[str] = []
        self._keep_left = 0
        flash.make_folder(drive_names.FOLDER)
        self._files = drive_files.DriveFiles()

    def save(self, summary: list[int], stretch: bytes, codes: list[str]) -> "Iterator[None]":
        """The summary goes first, so that no power cut can give two drives one number."""
        files, latest = self._files, self._latest
        if latest and latest[s.NUMBER] == summary[s.NUMBER]:
            summary[s.FILE], summary[s.OFFSET] = latest[s.FILE], latest[s.OFFSET]
        else:
            summary[s.FILE], summary[s.OFFSET] = files.recordings.number, files.recordings.size
            if latest:
                self._known_codes = s.codes(latest)
                yield from files.summaries.append(s.pack(latest))
        self._latest = summary
        drive_files.put_latest(summary)
        yield

        frame = frames.pack(frames.STRETCH, stretch)
        if self._is_news(codes):
            if not self._keep_left:
                tail = frames.find(files.recordings.tail(_KEPT_BEFORE_BYTES))
                before = b"".join([frames.pack(k, body) for k, body in tail if k == frames.STRETCH])
                yield
                yield from files.kept.append(self._layout + before, self._layout)
            self._keep_left = _KEPT_STRETCHES
        new_layout = latest is None or latest[s.LAYOUT] != summary[s.LAYOUT]
        yield from files.recordings.append(self._layout * new_layout + frame, self._layout)
        if self._keep_left:
            self._keep_left -= 1
            yield from files.kept.append(frame, self._layout)

    def _is_news(self, codes: list[str]) -> bool:
        """An overheat has begun, or a fault that neither this drive nor the last has had."""
        news = [
            c for c in codes if c not in (self._last_codes if c in _TOO_HOT else self._known_codes)
        ]
        self._last_codes = codes
        self._known_codes += [code for code in news if code not in self._known_codes]
        return bool(news)
