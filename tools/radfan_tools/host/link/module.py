"""One module of the firmware: the globals that it defines, imports and uses."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from radfan_tools.errors import UserError

Import = ast.Import | ast.ImportFrom
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(frozen=True)
class Use:
    """A place where a global is read or bound, and the locals that would hide a global there."""

    name: str
    node: ast.Name | Definition
    locals: frozenset[str]


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def is_ours(node: Import) -> bool:
    names = [a.name for a in node.names] if isinstance(node, ast.Import) else [node.module or ""]
    return any(name.partition(".")[0] == "radfan" for name in names)


def _is_for_types(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"


def _split(node: ast.AST) -> tuple[list[Any], list[Any]]:
    """Its children that run where it stands, and those that run in a scope of its own.

    Annotations are in neither, since MicroPython never evaluates them.
    """
    if isinstance(node, _Function):
        given = node.args
        arguments = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        outside = [*getattr(node, "decorator_list", ()), *given.defaults, *given.kw_defaults]
        return outside, arguments + (node.body if isinstance(node.body, list) else [node.body])
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases], node.body
    if isinstance(node, _Comprehension):
        first, *others = node.generators
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        return [first.iter], [first.target, *first.ifs, *others, *results]
    if isinstance(node, ast.AnnAssign):
        return [node.target, node.value], []
    if isinstance(node, ast.If) and _is_for_types(node):
        return [node.test, *node.orelse], []
    return [] if isinstance(node, ast.arg) else list(ast.iter_child_nodes(node)), []


def _in_scope(nodes: Iterable[ast.AST | None]) -> Iterator[ast.AST]:
    for node in filter(None, nodes):
        yield node
        yield from _in_scope(_split(node)[0])


def _binds(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    if isinstance(node, Definition | ast.ExceptHandler):
        return [node.name] if node.name else []
    if isinstance(node, _Comprehension):
        return [inner.target.id for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr)]
    if isinstance(node, ast.alias):
        return [bound_name(node)]
    return [node.arg] if isinstance(node, ast.arg) else []


def _spells(text: bytes, name: ast.expr) -> bool:
    """Before Python 3.12, the place given for a name inside an f-string can be wrong."""
    return re.sub(rb"[\s()]", b"", text).decode() == ast.unparse(name)


class Module:
    def __init__(self, path: str, text: str) -> None:
        """`path` is such as `radfan/hal/pins.py`."""
        self.path = path
        self.name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self.lines = (text.rstrip() + "\n").encode().splitlines(keepends=True)
        try:
            self.body = ast.parse(text).body
        except SyntaxError as error:
            raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
        self.parents = {
            child: node
            for statement in self.body
            for node in ast.walk(statement)
            for child in ast.iter_child_nodes(node)
        }
        self.bindings: dict[str, list[ast.AST]] = defaultdict(list)  # Of each global.
        self.uses: list[Use] = []
        self.imports: list[Import] = []
        self.rebound: set[str] = set()  # Named in a `global` statement.
        self.top_level = set(_in_scope(self.body))
        self._read_scope(None, self.body, frozenset())

    def refusal(self, node: ast.AST, problem: str) -> UserError:
        return UserError(f"Cannot link {self.path}, line {getattr(node, 'lineno', 1)}: {problem}")

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def _read_scope(self, scope: ast.AST | None, body: list[Any], outer: frozenset[str]) -> None:
        nodes = list(_in_scope(body))
        declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        own = {name for node in nodes for name in _binds(node)} if scope else set()
        hidden = (outer | own) - declared
        self.rebound |= declared
        for node in nodes:
            for name in set(_binds(node)) - hidden:
                self.bindings[name].append(node)
            if isinstance(node, Import):
                self.imports.append(node)
            elif isinstance(node, ast.Name | Definition):
                name = node.id if isinstance(node, ast.Name) else node.name
                if name not in hidden:
                    self.uses.append(Use(name, node, hidden))
                elif isinstance(scope, ast.ClassDef) and name in own and not _binds(node):
                    self._refuse_if_global(name, node)
        for node in nodes:
            if inside := _split(node)[1]:
                self._read_scope(node, inside, outer if isinstance(scope, ast.ClassDef) else hidden)

    def _refuse_if_global(self, name: str, node: ast.AST) -> None:
        if name in self.bindings:
            raise self.refusal(node, f"`{name}` is both a global and in this class. Rename one.")

    def edited(self, edits: dict[Any, str]) -> str:
        """Its text with these nodes replaced, but only the name of a definition or an argument.

        No line moves.
        """
        starts = [0, *accumulate(map(len, self.lines))]
        text = b"".join(self.lines)
        places = {}
        for node, new in edits.items():
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[node.end_lineno - 1] + node.end_col_offset
            if isinstance(node, Definition):
                found = re.compile(rb"(?:def|class)\s+(\w+)").search(text, start)
                start, end = found.span(1) if found else (start, start)
            elif isinstance(node, ast.arg):
                end = start + len(node.arg)
            elif isinstance(node, ast.expr) and not _spells(text[start:end], node):
                raise self.refusal(node, f"put `{ast.unparse(node)}` in a variable first.")
            breaks = "\n" * text.count(b"\n", start, end)
            in_brackets = breaks and isinstance(node, ast.expr)
            places[start, end] = f"({new}{breaks})" if in_brackets else new + breaks
        for (start, end), new in sorted(places.items(), reverse=True):
            text = text[:start] + new.encode() + text[end:]
        return text.decode()
