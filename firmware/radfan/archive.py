"""Serves the firmware's modules out of one file. In a slot it is `radfan.mpy`, the package itself.

Finding a file in littlefs takes longer than loading it, and an import looks for three. The
archive is an index's length on a line, that index of offsets as JSON, and then the modules.
"""

import sys

_MOUNT_POINT = "/radfan_modules"
_FOLDER, _FILE, _ENOENT, _GET_BUFFER_SIZE = 0x4000, 0x8000, 2, 11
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


class _Module(io.IOBase):
    """Reads on from where the file is. The loader knows where a module ends."""

    def __init__(self, file: "io.FileIO") -> None:
        self._file = file

    def readinto(self, buffer: bytearray) -> int | None:
        return self._file.readinto(buffer)

    def ioctl(self, request: int, argument: int) -> int:
        return 255 if request == _GET_BUFFER_SIZE else 0  # So closing it leaves the file open.


class Archive:
    """As much of a read-only filesystem as `import` needs."""

    def __init__(self, path: str) -> None:
        file = self._file = open(path, "rb")  # noqa: SIM115 - modules load as they are needed.
        self._offsets: dict[str, int | None] = json.loads(file.read(int(file.readline())))
        self._start = file.tell()
        self._module = _Module(file)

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

    def statvfs(self, path: str) -> tuple[int, ...]:
        return (0,) * 10

    def open(self, path: str, mode: str) -> _Module:
        self._file.seek(self._start + (self._offsets[path] or 0))
        return self._module


try:
    vfs.umount(_MOUNT_POINT)  # main.py may have tried the other slot first.
except OSError:
    pass
vfs.mount(Archive(sys.path[0] + "/radfan.pak"), _MOUNT_POINT)
__path__ = _MOUNT_POINT
VERSION = __import__("radfan.__init__", None, None, ["VERSION"]).VERSION
