"""What radfan offers to programs: text in, typed data out. docs/api.md has examples.

Nothing here prints, or starts a thread. Whatever the user can put right raises `UserError`, whose
message says what to change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from radfan_tools.api.offered import *  # noqa: F403
else:
    # Loaded on first use, so that a command can import only the module that it needs.
    def __getattr__(name: str) -> object:
        return getattr(import_module(f"{__name__}.offered"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
