"""Loads code only when it is wanted, so that what an installation does not use costs no memory."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def part(spec: dict) -> "Any":
    """The class named by `spec["type"]`, such as `strategies.gm:Gm`."""
    module_name, class_name = spec["type"].split(":")
    return getattr(__import__("radfan." + module_name, None, None, [class_name]), class_name)


def borrow(name: str) -> "Any":
    """A module of radfan, loaded on first use."""
    return __import__("radfan." + name, None, None, ["_"])


def attribute(owner: object, name: str) -> str:
    """The same name, but interned. With one from JSON, `getattr` would search every time."""
    names = list(owner.__dict__)  # `dir` takes 30 ms on an RP2040.
    return names[names.index(name)]
