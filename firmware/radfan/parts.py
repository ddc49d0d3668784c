"""Loads code only when it is wanted, so that what an installation does not use costs no memory."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def part(spec: dict) -> "Any":
    """The class named by `spec["type"]`, such as `strategies.gm:Gm`."""
    module_name, class_name = spec["type"].split(":")
    return getattr(__import__("radfan." + module_name, None, None, [class_name]), class_name)


def borrow(name: str) -> "Any":
    """A top-level module of radfan that is freed again once the caller has let go of it."""
    package = __import__("radfan." + name)
    delattr(package, name)
    return sys.modules.pop("radfan." + name)


def attribute(owner: object, name: str) -> str:
    """The same name, but interned. With one from JSON, `getattr` would search every time."""
    names = list(owner.__dict__)  # `dir` takes 30 ms on an RP2040.
    return names[names.index(name)]
