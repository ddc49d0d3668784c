"""One file per preset. A module here that defines PRESET is found by that alone."""

import pkgutil
from functools import cache
from importlib import import_module

from radfan_tools.errors import UserError, suggest
from radfan_tools.presets.base import AnyPreset


@cache
def all_presets() -> dict[str, AnyPreset]:
    modules = (import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__))
    return {m.PRESET.name: m.PRESET for m in modules if hasattr(m, "PRESET")}


def find_preset(name: str) -> AnyPreset:
    if preset := all_presets().get(name.lower()):
        return preset
    raise UserError(f'There is no preset "{name}". {suggest(name.lower(), all_presets())}')
