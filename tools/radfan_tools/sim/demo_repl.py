"""What the host's installer uses at a board's REPL, over a flash that is in memory."""

import binascii
import builtins
import hashlib
import io
import zlib
from types import SimpleNamespace
from typing import Any

from radfan_tools.fake.chip import Chip
from radfan_tools.fake.repl import Repl
from radfan_tools.sim.memory_flash import ENOENT, MemoryFlash

_FOLDER, _FILE = 0x4000, 0x8000
_VERSION = (1, 29, 0)


class _Files:
    """A folder is there while it holds a file."""

    def __init__(self, flash: MemoryFlash) -> None:
        self._flash = flash
        self.rename, self.remove = flash.rename, flash.remove

    def listdir(self, path: str) -> list[str]:
        inside = (name for name in self._flash.files if name.startswith(f"{path}/"))
        return [name.removeprefix(f"{path}/") for name in inside]

    def stat(self, path: str) -> tuple[int]:
        if path not in self._flash.files and not self.listdir(path):
            raise OSError(ENOENT, path)
        return (_FILE if path in self._flash.files else _FOLDER,)

    def mkdir(self, path: str) -> None:
        pass

    rmdir = mkdir

    def open(self, path: str, mode: str) -> Any:
        return self._flash.open(path, mode) if mode == "rb" else _Written(self._flash, path)


class _Written(io.BytesIO):
    def __init__(self, flash: MemoryFlash, path: str) -> None:
        super().__init__()
        self._flash, self._path = flash, path

    def close(self) -> None:
        if not self.closed:
            self._flash.commit(self._path, self.getvalue())
        super().close()

    def __del__(self) -> None:
        """A file that was never closed is lost, as in littlefs."""


def repl_for(chip: Chip, chip_modules: dict[str, Any], flash: MemoryFlash) -> Repl:
    files, machine = _Files(flash), chip.spec["machine"]
    implementation = SimpleNamespace(_machine=machine, version=_VERSION)
    modules = chip_modules | {
        "binascii": binascii,
        "hashlib": hashlib,
        "io": io,
        "os": files,
        "sys": SimpleNamespace(platform=chip.port, implementation=implementation),
        "deflate": SimpleNamespace(DeflateIO=lambda file: io.BytesIO(zlib.decompress(file.read()))),
    }
    repl = Repl(chip.usb, f"MicroPython; {machine}\n", lambda running: None)
    repl.names["__builtins__"] = vars(builtins) | {
        "__import__": lambda name, *details: modules[name],
        "open": files.open,
        "print": lambda text: chip.usb.say(f"{text}\n"),
    }
    repl.prompt()
    return repl
