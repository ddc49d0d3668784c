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
from radfan_tools.sim.memory_flash import MemoryFlash

_VERSION = (1, 29, 0)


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
    def open_file(path: str, mode: str) -> Any:
        return flash.open(path, mode) if mode == "rb" else _Written(flash, path)

    machine = chip.spec["machine"]
    implementation = SimpleNamespace(_machine=machine, version=_VERSION)
    modules = chip_modules | {
        "binascii": binascii,
        "hashlib": hashlib,
        "io": io,
        "os": flash,
        "sys": SimpleNamespace(platform=chip.port, implementation=implementation),
        "deflate": SimpleNamespace(DeflateIO=lambda file: io.BytesIO(zlib.decompress(file.read()))),
    }
    repl = Repl(chip.usb, f"MicroPython; {machine}\n", lambda running: None)
    repl.names["__builtins__"] = vars(builtins) | {
        "__import__": lambda name, *details: modules[name],
        "open": open_file,
        "print": lambda text: chip.usb.say(f"{text}\n"),
    }
    repl.prompt()
    return repl
