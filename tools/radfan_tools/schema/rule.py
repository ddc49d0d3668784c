"""What an optional input or output does once it is wired."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from radfan_tools.schema.settings import Problem, Section
from radfan_tools.schema.wires import Spec


@dataclass(frozen=True)
class Need:
    """An input without which the rule cannot do its job."""

    input_name: str
    otherwise: str  # What is wrong, then what to do.
    warning: bool

    def problem(self, key: str) -> Problem:
        return Problem(key, self.otherwise, self.warning)


@dataclass(frozen=True, kw_only=True)
class Rule:
    """`part` and `says` are handed its table of settings, or None if it has none."""

    table: tuple[str, type[Section]] | None  # Its name in the user's file, and its keys.
    # The firmware class and its figures. None if the firmware's core has the rule already.
    part: Callable[[Any], Spec] | None
    says: Callable[[Any], str] | None  # For `radfan check`.
    needs: Need | None

    def settings_in(self, settings: Section) -> Any:
        return self.table and getattr(settings, self.table[0])
