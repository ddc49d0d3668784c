"""The one way in from JavaScript."""

import json
from collections.abc import Callable
from typing import Any

from radfan_page import boards, runs, setups
from radfan_page.outside import Outside, plain
from radfan_tools import api

# Most particular first.
_KINDS: dict[type[Exception], str] = {
    api.NoMicroPython: "blank",
    api.ForeignMain: "foreign main",
    api.NoBoard: "no board",
    api.UserError: "user",
    api.Cancelled: "cancelled",
}


class Calls:
    def __init__(self, outside: Outside) -> None:
        self._owners = (setups, runs.Runs(outside), boards.Boards(outside))

    def _find(self, name: str) -> Callable[..., Any]:
        owner = next(owner for owner in self._owners if hasattr(owner, name))
        function: Callable[..., Any] = getattr(owner, name)
        return function

    def call(self, name: str, arguments: str, content: Any = None) -> str:
        """`content` is a file's bytes, as JavaScript has them."""
        given = json.loads(arguments)
        for key in given.keys() & {"source", "other", "new"}:
            given[key] = api.Source(**given[key])
        if content:
            given["content"] = content.to_bytes()
        try:
            return json.dumps({"result": plain(self._find(name)(**given))})
        except tuple(_KINDS) as error:
            kind = next(kind for cause, kind in _KINDS.items() if isinstance(error, cause))
            message = error.message if isinstance(error, api.UserError) else ""
            return json.dumps({"error": plain(message), "kind": kind})
