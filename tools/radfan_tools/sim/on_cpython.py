"""Runs the firmware's source on CPython, with imports of its own.

Each boot gets fresh modules, several boards can run side by side, and a module that
MicroPython does not ship cannot be imported.
"""

import builtins
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, BinaryIO

from radfan_tools.fake.chip import Chip
from radfan_tools.fake.rig import Firmware
from radfan_tools.files import FIRMWARE_DIR, MAIN_PY
from radfan_tools.sim.memory_flash import MemoryFlash

SHIPPED = {"array", "binascii", "io", "json", "struct"}
REPLACED: dict[Path, CodeType] = {}  # Run in place of a firmware file, by mutation testing.


@cache
def _code(path: Path) -> CodeType:
    return compile(path.read_bytes(), str(path), "exec")


@cache
def _source_path(module_name: str) -> Path | None:
    stem = FIRMWARE_DIR.parent.joinpath(*module_name.split("."))
    return next((p for p in (stem / "__init__.py", stem.with_suffix(".py")) if p.is_file()), None)


class _Gc:
    """A collection would tell nothing here, and takes longer than a simulated minute."""

    @staticmethod
    def collect() -> None:
        pass


def _print_exception(error: Exception, file: BinaryIO) -> None:
    file.write("".join(traceback.format_exception(error)).encode())


class _NeverRaised(BaseException):
    pass


class SourceFirmware(Firmware):
    def __init__(self, files: dict[str, bytes], has_console: bool = True) -> None:
        """With no console, a KeyboardInterrupt is the host's, and the firmware cannot catch it."""
        self.flash = MemoryFlash(files)
        self.printed: list[str] = []
        self.say: Callable[[str], object] = self.printed.append
        self.on_load: Callable[[ModuleType], None] = lambda module: None  # To inject a fault.
        self.load_times_us: dict[str, int] = {}  # Otherwise a module loads in no time.
        self._modules: dict[str, Any] = {}
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "open": self.flash.open,
            "KeyboardInterrupt": KeyboardInterrupt if has_console else _NeverRaised,
            "print": lambda *words: self.say(" ".join(map(str, words))),
        }

    def power_up(self, modules: dict[str, Any]) -> None:
        self._modules = modules | {"os": self.flash, "gc": _Gc}
        modules["sys"].modules = self._modules
        modules["sys"].path = []
        modules["sys"].print_exception = _print_exception

    def boot(self, chip: Chip, modules: dict[str, Any]) -> None:
        self._load_main(chip, modules, "__main__")

    def stepper(self, chip: Chip, modules: dict[str, Any]) -> Callable[[], bool]:
        """In place of `boot`: the firmware's `step`, from the slot that main.py would try first."""
        main = self._load_main(chip, modules, "main")
        main["choose"](main["slots_to_try"]()[0], False)
        step: Callable[[], bool] = self.load("radfan.boot").step
        return step

    def _load_main(self, chip: Chip, modules: dict[str, Any], name: str) -> dict[str, Any]:
        self._chip, self.flash.on_use = chip, chip.use_flash
        self.power_up(modules)
        names = {"__name__": name, "__builtins__": self._builtins}
        exec(_code(MAIN_PY), names)
        return names

    def module(self, name: str) -> Any:
        return self._modules.get(name)

    def load(self, name: str) -> Any:
        if name in self._modules:
            return self._modules[name]
        if name in SHIPPED:
            return import_module(name)
        path = _source_path(name) if name.split(".")[0] == "radfan" else None
        if path is None:
            raise ImportError(f"no module named '{name}'")
        parent_name, _, own_name = name.rpartition(".")
        parent = self.load(parent_name) if parent_name else None
        module = self._modules[name] = ModuleType(name)
        vars(module)["__builtins__"] = self._builtins
        exec(REPLACED.get(path) or _code(path), vars(module))
        if name in self.load_times_us:
            self._chip.run_for(self.load_times_us[name])
        self.on_load(module)
        if parent:
            setattr(parent, own_name, module)
        return module

    def _import(
        self,
        name: str,
        _globals: object = None,
        _locals: object = None,
        names: Sequence[str] | None = None,
        _level: int = 0,
    ) -> Any:
        module = self.load(name)
        if not names:
            return self.load(name.split(".")[0])
        for child in names:
            if not hasattr(module, child) and _source_path(f"{name}.{child}"):
                self.load(f"{name}.{child}")
        return module
