"""Finds drives in the recorder's files, and reads no more of those than it must."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from radfan.storage import drive_names, frames
from radfan.storage import summary as s
from radfan_tools.errors import UserError
from radfan_tools.history.drives import DriveSummary, summary_of
from radfan_tools.history.recording import Recording, Stretch, layout_id, recording_of, stretch_of

SHORT_OF_ROOM = (
    "The board's flash is nearly full, so it keeps each drive's summary, but few recordings or "
    "none. Delete any files of your own from the board."
)
_VERSION = frames.SUMMARY >> 4
Read = Callable[[str, int], bytes]  # A piece of a file, from an offset. A short one is the last.


class Archive:
    def __init__(
        self, names: list[str], read: Read, layout: bytes | None = None, short_of_room: bool = False
    ) -> None:
        """`layout` is the one that the board records with now."""
        self._names, self._read = names, read
        self.is_recording, self.short_of_room = bool(layout), short_of_room
        self._layouts = {layout_id(layout): layout} if layout else {}
        self._summaries: dict[int, list[int]] = {}

    def _ring(self, letter: str, first: int = 0) -> list[str]:
        return [f"{letter}{n}" for n in drive_names.numbers(letter, self._names) if n >= first]

    def _frames(self, name: str, offset: int = 0) -> Iterator[tuple[int, bytes]]:
        data, found = b"", 0
        while True:
            piece = self._read(name, offset + len(data))
            data += piece
            whole = list(frames.find(data))
            for kind, body in whole[found:]:
                if kind >> 4 > _VERSION:
                    raise UserError("A newer radfan made these recordings. Upgrade this one.")
                if kind == frames.LAYOUT:
                    self._layouts[layout_id(body)] = body
                yield kind, body
            found = len(whole)
            if len(piece) < drive_names.PIECE_BYTES:
                return

    def _take_summaries(self, name: str) -> None:
        for kind, body in self._frames(name):
            if kind == frames.SUMMARY:
                numbers = [frames.unfold(number) for number in frames.to_numbers(body)]
                self._summaries.setdefault(numbers[s.NUMBER], numbers)

    def _summary_files(self) -> list[str]:
        """Newest first."""
        return [drive_names.LATEST, *reversed(self._ring(drive_names.SUMMARIES))]

    def drives(
        self, progress: Callable[[float], object] = lambda share: None
    ) -> list[DriveSummary]:
        """Oldest first."""
        names = self._summary_files()
        for done, name in enumerate(names):
            progress(done / len(names))
            self._take_summaries(name)
        return [summary_of(self._summaries[number]) for number in sorted(self._summaries)]

    def _newest_summary(self, suits: Callable[[list[int]], object]) -> list[int] | None:
        for name in (None, *self._summary_files()):
            if name:
                self._take_summaries(name)
            if found := [summary for summary in self._summaries.values() if suits(summary)]:
                return max(found)
        return None

    def _last_number(self) -> int:
        """Plugging in USB with the key out can start a drive, which is not the one wanted."""
        last = self._newest_summary(lambda summary: summary[s.KEY_S]) or self._newest_summary(len)
        if last is None:
            raise UserError("The board has recorded no drive yet.")
        return last[s.NUMBER]

    def _stretches(self, names: list[str], offset: int = 0) -> Iterator[Stretch]:
        for name in names:
            for kind, body in self._frames(name, offset):
                if kind == frames.STRETCH:
                    yield stretch_of(body)
            offset = 0

    def recording(
        self, number: int | None = None, progress: Callable[[float], object] = lambda share: None
    ) -> Recording:
        """The last drive, if no number is given. Raises UserError if there is nothing of it."""
        chosen = number = self._last_number() if number is None else number
        # If its own summary is damaged, an earlier drive's still says where to look.
        summary = self._newest_summary(lambda summary: summary[s.NUMBER] <= chosen)
        first, offset = (summary[s.FILE], summary[s.OFFSET]) if summary else (0, 0)
        names = self._ring(drive_names.RECORDINGS, first)
        has_its_start = names[:1] == [f"{drive_names.RECORDINGS}{first}"]
        stretches = []
        for stretch in self._stretches(names, offset * has_its_start):
            if stretch.drive > number:
                break
            stretches.append(stretch)
            progress(min(stretch.first_tick / ((summary and summary[s.TICKS]) or 1), 1))
        if not has_its_start:
            stretches += self._stretches(self._ring(drive_names.KEPT))
        if (
            self._summaries
            and number > max(self._summaries)
            and not any(one.drive == number for one in stretches)
        ):
            raise UserError(f"There is no drive {number}. The last is {max(self._summaries)}.")
        wanted = {stretch.layout for stretch in stretches if stretch.drive == number}
        for name in names + self._ring(drive_names.RECORDINGS)[::-1]:
            if wanted <= self._layouts.keys():
                break
            with suppress(StopIteration):
                next(kind for kind, _ in self._frames(name) if wanted <= self._layouts.keys())
        ticks = summary[s.TICKS] if summary and summary[s.NUMBER] == number else 0
        if self.short_of_room and not wanted:
            raise UserError(f"The board has no recording of drive {number}. {SHORT_OF_ROOM}")
        return recording_of(number, stretches, self._layouts, ticks)


def archive_of(files: dict[str, bytes]) -> Archive:
    """From all of a board's files, by their paths."""
    start = f"{drive_names.FOLDER}/"
    own = {path.removeprefix(start): data for path, data in files.items() if path.startswith(start)}
    return Archive(
        list(own), lambda name, at: own.get(name, b"")[at : at + drive_names.PIECE_BYTES]
    )
