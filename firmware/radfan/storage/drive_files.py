"""The recorder's files: three rings, in each of which a new file pushes the oldest out.

With their folder and one block in hand, they fill at most 73 of littlefs's 4096-byte blocks.
"""

from radfan.hal import flash
from radfan.storage import drive_names, summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_LATEST = drive_names.FOLDER + "/" + drive_names.LATEST
_SUMMARIES_TAIL_BYTES = 400


class Ring:
    def __init__(self, letter: str, names: list[str], lesser: "Ring | None" = None) -> None:
        """When the flash is short of room, the `lesser` ring gives up its old files first."""
        self._letter, self._lesser = letter, lesser
        self._most_files, self._most_bytes = drive_names.RINGS[letter]
        self.number = max([0] + drive_names.numbers(letter, names))
        self.size = flash.size(self._path(self.number))

    def _path(self, number: int) -> str:
        return drive_names.FOLDER + "/" + self._letter + str(number)

    def _old_paths(self, names: list[str]) -> list[str]:
        """All but the file that it is filling, oldest first."""
        numbers = drive_names.numbers(self._letter, names)
        return [self._path(number) for number in numbers if number != self.number]

    def append(self, content: bytes, opening: bytes = b"") -> "Iterator[None]":
        """It yields after each use of the flash. Every file begins with `opening`."""
        if self.size + len(content) > self._most_bytes:
            self.number += 1
            self.size = 0
        if not self.size:
            names = flash.names(drive_names.FOLDER)
            yield
            own = self._old_paths(names)
            spare = self._lesser._old_paths(names) if self._lesser else []
            room_bytes = drive_names.UPDATE_NEEDS_BYTES
            while len(own) >= self._most_files or flash.free_bytes() < room_bytes:
                is_full = len(own) >= self._most_files
                if self._letter == drive_names.SUMMARIES and not (spare or is_full):
                    break  # They are small, and worth more than the room.
                paths = spare if spare and not is_full else own
                if not paths:
                    return
                flash.remove(paths.pop(0))
                yield
            content = content if content.startswith(opening) else opening + content
        if flash.put(self._path(self.number), content, "ab"):
            self.size += len(content)
        yield

    def tail(self, count: int) -> bytes:
        """Its last bytes, or nothing if they cannot be read."""
        data = b""
        try:
            for number in (self.number, self.number - 1):
                path, wanted = self._path(number), count - len(data)
                data = flash.part(path, max(flash.size(path) - wanted, 0), wanted) + data
        except OSError:
            pass
        return data


class DriveFiles:
    def __init__(self) -> None:
        names = flash.names(drive_names.FOLDER)
        self.recordings = Ring(drive_names.RECORDINGS, names)
        self.kept = Ring(drive_names.KEPT, names, self.recordings)
        self.summaries = Ring(drive_names.SUMMARIES, names, self.recordings)


def put_latest(latest: list[int]) -> bool:
    return flash.put(_LATEST, summary.pack(latest), "wb")


def read_latest() -> tuple[list[int] | None, int]:
    """The last drive's summary, unless that is damaged, and a number that no drive has had."""
    for latest in summary.find(flash.read(_LATEST)):
        return latest, latest[summary.NUMBER] + 1
    names = flash.names(drive_names.FOLDER)
    if not drive_names.numbers(drive_names.RECORDINGS, names):
        return None, 1
    earlier = summary.find(Ring(drive_names.SUMMARIES, names).tail(_SUMMARIES_TAIL_BYTES))
    return None, max([0] + [one[summary.NUMBER] for one in earlier]) + 2
