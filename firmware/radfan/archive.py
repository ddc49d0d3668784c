"""Serves the firmware's modules out of one file. In a slot it is `radfan.mpy`, the package itself.

Finding a file in littlefs takes longer than loading it, and an import looks for three. The
archive is JSON with each module's offset, then the modules. Each piece starts with its length.
"""

import sys

_MOUNT_POINT = "/radfan_modules"
_FOLDER, _FILE, _ENOENT = 0x4000, 0x8000, 2
# Every import of one of these searches the path first, unless it is in sys.modules.
_BUILT_IN = ("array", "binascii", "io", "json", "machine", "os", "select", "struct", "time")

_path = sys.path[:]
sys.path.clear()
for _name in _BUILT_IN:
    sys.modules[_name] = sys.modules.get(_name) or __import__(_name)
sys.path.extend(_path)

import io  # noqa: E402
import json  # noqa: E402

import vfs  # noqa: E402


class Archive:
    """As much of a read-only filesystem as `import` needs."""

    def __init__(self, path: str) -> None:
        self._file = open(path, "rb")  # noqa: SIM115 - modules are loaded as they are needed.
        self._offsets: dict[str, int | None] = json.loads(self._file.read(self._read_length()))
        self._start = self._file.tell()

    def _read_length(self) -> int:
        return int.from_bytes(self._file.read(2), "little")

    def mount(self, read_only: bool, make_new: bool) -> None:
        pass

    def umount(self) -> None:
        self._file.close()

    def ilistdir(self, path: str) -> object:
        return iter(())  # Nothing here is worth copying off the board.

    def stat(self, path: str) -> tuple[int, ...]:
        if path not in self._offsets:
            raise OSError(_ENOENT)
        return (_FOLDER if self._offsets[path] is None else _FILE, 0, 0, 0, 0, 0, 0, 0, 0, 0)

    def open(self, path: str, mode: str) -> io.BytesIO:
        self._file.seek(self._start + (self._offsets[path] or 0))
        return io.BytesIO(self._file.read(self._read_length()))


try:
    vfs.umount(_MOUNT_POINT)  # main.py may have tried the other slot first.
except OSError:
    pass
vfs.mount(Archive(sys.path[0] + "/radfan.pak"), _MOUNT_POINT)
__path__ = _MOUNT_POINT
VERSION = __import__("radfan.__init__", None, None, ["VERSION"]).VERSION
