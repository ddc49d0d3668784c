"""radfan's host side. Programs use `radfan_tools.api`.

Data flows down this list, and each layer imports only those before it:

    schema    what can be set: units, inputs, outputs, chips
    presets   what each vehicle does with that
    config    a user's text, checked, explained and compiled
    logs      a user's drive
    sim       the firmware on the `fake` chip, fed by a drive or by a model car
    report, diagram, protocol    a run as a page; the wiring; a real board, over any byte stream
    host      what needs an operating system: serial ports, threads and other programs
    api, commands    for programs; for people
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec


class _OldModules:
    """Asked last, so the table of moved names loads only for an import that has failed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith(f"{__name__}."):
            return None
        spec: ModuleSpec | None = import_module(f"{__name__}.moved").old_module(name)
        return spec


def keep_old_names(module: str) -> None:
    """For a module that is still here, but has lost names to another."""

    def find(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return import_module(f"{__name__}.moved").find(module, name)

    vars(sys.modules[module])["__getattr__"] = find


sys.meta_path.append(_OldModules)
