"""Reads `controllers.toml`, and breaks the firmware as a simulated board loads it."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from radfan_tools.files import FIRMWARE_DIR

CONTROLLERS = Path(__file__).with_name("controllers.toml")


class StalePatchError(Exception):
    """The firmware has changed under a patch."""


@dataclass(frozen=True)
class Patch:
    name: str
    file: str  # Under firmware/radfan.
    old: str
    new: str
    try_first: tuple[str, ...] = ()  # Kinds of run, and cases of the rules. It only saves time.
    also: "Patch | None" = None  # In another file, where the firmware has a second guard.

    def __call__(self, module: ModuleType) -> None:
        """Run the patched source over a module that has just loaded, if it is this one."""
        if module.__name__ == "radfan." + self.file.removesuffix(".py").replace("/", "."):
            exec(compiled(self), vars(module))
        if self.also:
            self.also(module)


@cache
def compiled(patch: Patch) -> CodeType:
    """Raises StalePatchError unless the old text is in the file exactly once."""
    path = FIRMWARE_DIR / patch.file
    source = path.read_text(encoding="utf-8") if path.is_file() else ""
    if (count := source.count(patch.old)) != 1:
        raise StalePatchError(
            f'"{patch.name}": its old text is in {patch.file} {count} times, not once. '
            f"Bring it up to date in {CONTROLLERS.name}."
        )
    return compile(source.replace(patch.old, patch.new), str(path), "exec")


def load_patches() -> list[Patch]:
    """Each is checked against the firmware now, so that a stale one stops everything."""
    tables = tomllib.loads(CONTROLLERS.read_text(encoding="utf-8"))
    return [_patch(name, **table) for name, table in tables.items()]


def _patch(name: str, file: str, old: str, new: str, **more: Any) -> Patch:
    also = _patch(name, **more.pop("also")) if "also" in more else None
    patch = Patch(name, file, old, new, also=also, **{key: tuple(more[key]) for key in more})
    compiled(patch)
    return patch
