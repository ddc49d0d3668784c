"""Writes the page's TypeScript types from the signatures in `radfan_page`."""

import collections.abc
import dataclasses
import inspect
import json
import sys
from pathlib import Path
from types import ModuleType, NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

_PLAIN = {bool: "boolean", int: "number", float: "number", NoneType: "null", object: "unknown"}
_HEAD = """// Written by scripts/typescript.py.
import type { Data, Layout } from "plotly.js";

export type Chart = { data: Data[]; layout: Partial<Layout> };
export type Titles = Record<string, string>;
export type Point = [number, number];
"""


class _Types:
    def __init__(self) -> None:
        self.named: dict[str, str] = {}

    def of(self, hint: Any) -> str:
        origin, inner = get_origin(hint), get_args(hint)
        if hint == dict[str, object]:
            return "Chart"
        if origin is Literal:
            return " | ".join(map(json.dumps, inner))
        if origin in (Union, UnionType):
            return " | ".join(map(self.of, inner))
        if origin is dict:
            return f"{{ [key: {self.of(inner[0])}]: {self.of(inner[1])} }}"
        if origin in (list, collections.abc.Sequence) or ... in inner:
            return f"({self.of(inner[0])})[]"
        if origin is tuple:
            return f"[{', '.join(map(self.of, inner))}]"
        if hint in _PLAIN or issubclass(hint, str):
            return _PLAIN.get(hint, "string")
        if not (dataclasses.is_dataclass(hint) or is_typeddict(hint) or hasattr(hint, "_fields")):
            raise TypeError(f"the page cannot be given a {hint}")
        name: str = hint.__name__
        if name not in self.named:
            self.named[name] = ""  # It may hold itself.
            self.named[name] = self._fields(get_type_hints(hint))
        return name

    def _fields(self, hints: dict[str, Any], optional: collections.abc.Container[str] = ()) -> str:
        names = {key: f"{key}?" if key in optional else key for key in hints}
        fields = (f"{names[key]}: {self.of(hint)}" for key, hint in hints.items())
        return f"{{ {'; '.join(fields)} }}" if hints else "Record<string, never>"

    def of_call(self, function: Any) -> str:
        """Its arguments, and its result. A file's `content` travels beside the JSON."""
        hints, parameters = get_type_hints(function), inspect.signature(function).parameters
        result = self.of(hints.pop("return"))
        hints.pop("content", None)
        optional = [key for key, one in parameters.items() if one.default is not one.empty]
        return f"[{self._fields(hints, optional)}, {result}]"


def write(path: Path) -> None:
    sys.modules["radfan_page.port"] = port = ModuleType("port")  # It needs a browser.
    vars(port)["Port"] = None
    from radfan_page import boards, runs, setups

    types = _Types()
    calls = [
        f"  {name}: {types.of_call(function)};\n"
        for owner in (setups, runs.Runs, boards.Boards)
        for name, function in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_") and function.__module__.startswith("radfan_page")
    ]
    types.of(boards.Kept)
    named = "".join(f"export type {name} = {text};\n" for name, text in types.named.items())
    path.write_text(f"{_HEAD}{named}export type Calls = {{\n{''.join(calls)}}};\n")
