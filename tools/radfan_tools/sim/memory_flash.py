"""A board's filesystem, in memory. Like littlefs, it commits a file only when that is closed."""

import io
from collections.abc import Callable
from typing import BinaryIO

# A board's numbers, which are not the host's in a browser.
ENOENT, EIO, ENOSPC = 2, 5, 28
_FOLDER, _FILE = 0x4000, 0x8000
_BLOCK_BYTES = 4096


class MemoryFlash:
    """It stands in for both `open` and the `os` module."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self._folders: set[str] = set()  # Any other is there while it holds a file.
        self.blocks = 352
        self.full = False
        self.commits = 0
        # Called before each change. It can pass time, or raise a reset to cut the power.
        self.before_change: Callable[[], None] = lambda: None
        self.on_commit: Callable[[str], None] = lambda path: None
        self.on_use: Callable[[int | None], None] = lambda read_bytes: None  # None is a write.
        self.failing_reads = 0  # How many of the next reads fail.
        self.largest_hole_bytes = 1 << 20  # In the heap. Reading more at once is a MemoryError.

    def open(self, path: str, mode: str) -> BinaryIO:
        if mode == "rb":
            self._require(path)
            return _Reader(self, self.files[path])
        folder = path.rpartition("/")[0]
        if folder and folder not in self._folders and not self.listdir(folder):
            raise OSError(ENOENT, folder)
        if path not in self.files:
            self.commit(path, b"")
        draft = _Draft(self, path)
        draft.write(self.files[path] if mode == "ab" else b"")
        return draft

    def mkdir(self, path: str) -> None:
        self._folders.add(path)

    def rmdir(self, path: str) -> None:
        self._folders.discard(path)

    def listdir(self, path: str) -> list[str]:
        inside = (name for name in self.files if name.startswith(f"{path}/"))
        return [name.removeprefix(f"{path}/") for name in inside]

    def stat(self, path: str) -> tuple[int, ...]:
        if path not in self.files and not self.listdir(path):
            raise OSError(ENOENT, path)
        return (_FILE if path in self.files else _FOLDER, *[0] * 5, len(self.files.get(path, b"")))

    def statvfs(self, path: str) -> tuple[int, ...]:
        used = sum(-(-len(content) // _BLOCK_BYTES) for content in self.files.values())
        return (_BLOCK_BYTES, _BLOCK_BYTES, self.blocks, self.blocks - used, self.blocks - used)

    def commit(self, path: str, content: bytes) -> None:
        self.on_commit(path)
        self.before_change()
        if self.full:
            raise OSError(ENOSPC, "no space")
        if content:
            self.on_use(None)
        self.commits += 1
        self.files[path] = content

    def rename(self, old: str, new: str) -> None:
        self._require(old)
        self.before_change()
        self.files[new] = self.files.pop(old)

    def remove(self, path: str) -> None:
        self._require(path)
        self.before_change()
        del self.files[path]

    def _require(self, path: str) -> None:
        if path not in self.files:
            raise OSError(ENOENT, path)


class _Reader(io.BytesIO):
    def __init__(self, flash: MemoryFlash, content: bytes) -> None:
        super().__init__(content)
        self._flash = flash

    def read(self, size: int | None = -1, /) -> bytes:
        flash, piece = self._flash, super().read(size)
        flash.on_use(len(piece))
        if flash.failing_reads:
            flash.failing_reads -= 1
            raise OSError(EIO, "cannot read")
        if len(piece) > flash.largest_hole_bytes:
            raise MemoryError
        return piece


class _Draft(io.BytesIO):
    def __init__(self, flash: MemoryFlash, path: str) -> None:
        super().__init__()
        self._flash, self._path = flash, path

    def __exit__(self, error_type: object, *details: object) -> None:
        if error_type is None:
            self._flash.commit(self._path, self.getvalue())
