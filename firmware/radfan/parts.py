"""Loads the classes that a configuration names, and only those."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def part(spec: dict) -> "Any":
    """The class named by `spec["type"]`, such as `strategies.staged:Staged`."""
    module_name, class_name = spec["type"].split(":")
    return getattr(__import__("radfan." + module_name, None, None, [class_name]), class_name)
