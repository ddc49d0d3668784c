"""Counts what a boot asks of the flash, on littlefs as an ESP32 mounts it."""

import json
import os
import sys

from . import measurements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_vfs: "Any" = __import__("vfs")
_SECTOR_BYTES, _SECTORS = 4096, 96
_LOG_WRITES = 200  # Each lengthens the root directory, until littlefs packs it again.


class _Booted(BaseException):
    pass


class _Flash:
    def __init__(self) -> None:
        self._bytes = memoryview(bytearray(_SECTOR_BYTES * _SECTORS))
        self.reads = 0

    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        self.reads += 1
        start = block * _SECTOR_BYTES + offset
        buffer[:] = self._bytes[start : start + len(buffer)]

    def writeblocks(self, block: int, buffer: bytes, offset: int = 0) -> None:
        start = block * _SECTOR_BYTES + offset
        self._bytes[start : start + len(buffer)] = buffer

    def ioctl(self, operation: int, argument: int) -> int:
        if operation == 6:
            self.writeblocks(argument, b"\xff" * _SECTOR_BYTES)
        return {4: _SECTORS, 5: _SECTOR_BYTES}.get(operation, 0)


class _Counted:
    """A filesystem that counts the calls made of it."""

    def __init__(self, filesystem: "Any") -> None:
        self._filesystem = filesystem
        self.operations = 0

    def __getattr__(self, name: str) -> "Any":
        self.operations += 1
        return getattr(self._filesystem, name)


def _copy(folder: str, filesystem: "Any") -> None:
    for name in os.listdir(folder or "."):
        path = folder + name
        if os.stat(path)[0] & 0x4000:
            filesystem.mkdir(path)
            _copy(path + "/", filesystem)
        else:
            with open(path, "rb") as source, filesystem.open(path, "wb") as copy:
                copy.write(source.read())


def _boot(script: measurements.Script) -> None:
    """As far as the end of the first pass."""

    def stop(duration_ms: int) -> None:
        core: Any = sys.modules["radfan"]
        if core.controller:  # A part may also sleep while it is built.
            raise _Booted

    measurements.install(script)
    time: Any = sys.modules["time"]
    time.sleep_ms = stop
    sys.path[:] = ["", "/lib"]
    try:
        with open("main.py") as file:
            exec(file.read(), {"__name__": "__main__"})
    except _Booted:
        return
    raise RuntimeError("the firmware did not start")


def count(path: str) -> None:
    script, flash = measurements.Script(path), _Flash()
    _vfs.VfsLfs2.mkfs(flash)
    littlefs = _vfs.VfsLfs2(flash)
    _copy("", littlefs)
    counted = _Counted(littlefs)
    _vfs.umount("/")
    _vfs.mount(counted, "/")
    most_reads = most_operations = 0
    for writes in range(_LOG_WRITES):
        if writes % 7 == 0:
            flash.reads = counted.operations = 0
            _boot(script)
            most_reads = max(most_reads, flash.reads)
            most_operations = max(most_operations, counted.operations)
        with open("radfan.log.new", "wb") as file:
            file.write(bytes(400))
        os.rename("radfan.log.new", "radfan.log")
    print(json.dumps({"reads": most_reads, "operations": most_operations}))
