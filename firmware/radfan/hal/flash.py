"""Files in flash. These calls allocate and can stall, so never make them in a pass."""

import os

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_ENOENT = const(2)
_READ_TRIES = const(3)
_PIECE_BYTES = const(512)


def read(path: str) -> bytes:
    """The file's content, or nothing if it is missing or unreadable."""
    for _ in range(_READ_TRIES):  # A read can fail while the supply dips.
        try:
            with open(path, "rb") as file:
                return file.read()
        except OSError as error:
            if error.errno == _ENOENT:
                break
    return b""


def pieces(path: str) -> "Iterator[bytes]":
    """The file, a little at a time: after boot the heap may have no hole for all of it.

    It ends early if the file is missing or unreadable.
    """
    try:
        with open(path, "rb") as file:
            while piece := file.read(_PIECE_BYTES):
                yield piece
    except OSError:
        pass


def write(path: str, content: bytes) -> bool:
    """Replace the file. After a power cut it is wholly old or wholly new."""
    return write_pieces(path, (content,))


def write_pieces(path: str, content: "Iterable[bytes]") -> bool:
    draft = path + ".new"
    try:
        with open(draft, "wb") as file:
            for piece in content:
                file.write(piece)
        os.rename(draft, path)
    except OSError:
        return False
    return True


def remove(path: str) -> None:
    try:
        os.remove(path)
    except OSError:
        pass


def put(path: str, content: bytes, mode: str) -> bool:
    """Rewrite ("wb") or add to ("ab") a file. A power cut leaves it as it was, or empty if new."""
    try:
        with open(path, mode) as file:
            file.write(content)
    except OSError:
        return False
    return True


def part(path: str, start: int, count: int) -> bytes:
    """Nothing past its end, or if it is missing. Raises OSError if it cannot be read."""
    try:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read(count)
    except OSError as error:
        if error.errno != _ENOENT:
            raise
    return b""


def size(path: str) -> int:
    try:
        return os.stat(path)[6]
    except OSError:
        return 0


def names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def make_folder(path: str) -> None:
    try:
        os.mkdir(path)
    except OSError:
        pass  # It is there already, or the write that follows will fail too.


def free_bytes() -> int:
    facts = os.statvfs(".")
    return facts[0] * facts[4]
