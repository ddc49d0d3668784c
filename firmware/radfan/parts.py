"""Finds the class that a configuration names, and loads its code if need be."""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The linker fills this in: each unit but the core, with its modules' names between spaces.
_UNITS: tuple[tuple[str, str], ...] = ()


def part(spec: dict) -> "Any":
    """The class named by `spec["type"]`, such as `strategies.staged:Staged`."""
    module, name = spec["type"].split(":")
    home = "radfan" if _UNITS else "radfan." + module
    module = f" {module} "  # Splitting would make strings, each of which takes a Pico 0.2 ms.
    for unit, modules in _UNITS:
        if module in modules:
            home = "radfan." + unit
    if home not in sys.modules:
        gc.collect()  # Code stays. Loaded among garbage, it would leave the heap only small holes.
    return getattr(__import__(home, None, None, [name]), name)
