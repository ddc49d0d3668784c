"""All the modules together: what each name in them stands for."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from radfan_tools.errors import UserError
from radfan_tools.host.link.module import Module, Use, bound_name, is_ours

_BY_NAME = ("__import__", "globals", "eval", "exec")
PARTS = "radfan.parts"


@dataclass(frozen=True)
class Symbol:
    """A global, in the module that defines it."""

    module: Module
    name: str


@dataclass(frozen=True)
class Reference:
    """`node` is all of `flash.read`, where `use` is of `flash`."""

    use: Use
    node: Any
    symbol: Symbol


@dataclass(frozen=True)
class Constant:
    statement: ast.stmt
    value: Any


def _is_literal(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_literal, value))
    return value is None or isinstance(value, int | str | bytes)


class Program:
    def __init__(self, sources: Mapping[str, str]) -> None:
        modules = [Module(path, text) for path, text in sources.items()]
        self.modules = {module.name: module for module in sorted(modules, key=lambda m: m.name)}
        # What a module imports as it loads, unconditionally, by the name that it gives it.
        self._imported = {module: dict(self._imports_of(module)) for module in modules}
        needs = {module: self.needs(module) for module in self.modules.values()}
        try:
            self.in_order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            circle = " and ".join(module.path for module in error.args[1][1:])
            raise UserError(
                f"Cannot link {circle}: they import each other. Move one import into a function."
            ) from None
        self.references = {module: list(self._references_in(module)) for module in self.in_order}
        self.constants: dict[Symbol, Constant] = {}
        for module in self.in_order:
            self._find_constants(module)

    def _imports_of(self, module: Module) -> Iterator[tuple[str, Module | Symbol]]:
        for node in module.imports:
            if getattr(node, "level", 0) or (is_ours(node) and isinstance(node, ast.Import)):
                raise module.refusal(node, "write it as `from radfan.PACKAGE import NAME`.")
            if any(alias.name == "*" for alias in node.names):
                raise module.refusal(node, "name what it imports, in place of `*`.")
            for alias in node.names if node in module.body and is_ours(node) else ():
                if len(module.bindings[name := bound_name(alias)]) > 1:
                    raise module.refusal(node, f"`{name}` is imported and also set. Rename one.")
                yield name, self.named_by(module, node, alias)

    def named_by(self, module: Module, node: Any, alias: ast.alias) -> Module | Symbol:
        if found := self.modules.get(f"{node.module}.{alias.name}"):
            return found
        if not (source := self.modules.get(node.module)):
            raise module.refusal(node, f"there is no module {node.module}.")
        if alias.name not in source.bindings:
            raise module.refusal(node, f"{node.module} has no `{alias.name}`.")
        if alias.name in source.rebound:
            raise module.refusal(node, f"`{alias.name}` changes. Ask a function for it.")
        return Symbol(source, alias.name)

    def needs(self, module: Module) -> list[Module]:
        """The modules that must have loaded before it."""
        return [t if isinstance(t, Module) else t.module for t in self._imported[module].values()]

    def origin(self, target: Module | Symbol) -> Module | Symbol:
        """Follows a name that a module has only imported."""
        while isinstance(target, Symbol) and target.name in self._imported[target.module]:
            target = self._imported[target.module][target.name]
        return target

    def defined_in(self, module: Module) -> list[Symbol]:
        return [Symbol(module, n) for n in module.bindings if n not in self._imported[module]]

    def _references_in(self, module: Module) -> Iterator[Reference]:
        for use in module.uses:
            if use.name not in module.bindings:
                if use.name in _BY_NAME and module.name != PARTS:
                    raise module.refusal(use.node, f"`{use.name}` cannot see linked names.")
                continue
            node: Any = use.node
            target = self.origin(Symbol(module, use.name))
            while isinstance(target, Module):
                node = module.parents.get(node)
                if not (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)):
                    raise module.refusal(
                        use.node, f"`{use.name}` is a module. Only read from it, as `{use.name}.x`."
                    )
                source = ast.ImportFrom(target.name, [], 0, lineno=node.lineno)
                target = self.origin(self.named_by(module, source, ast.alias(node.attr)))
            yield Reference(use, node, target)

    def _find_constants(self, module: Module) -> None:
        """A global that is set once, to a literal or to arithmetic on such."""
        symbols = {reference.node: reference.symbol for reference in self.references[module]}

        def value_of(node: ast.expr) -> ast.expr:
            if node in symbols:
                return ast.Constant(self.constants[symbols[node]].value)
            match node:
                case ast.Constant():
                    return node
                case ast.Call(ast.Name("const"), [inside]):
                    return value_of(inside)
                case ast.BinOp(left, operator, right):
                    return ast.BinOp(value_of(left), operator, value_of(right))
                case ast.UnaryOp(operator, operand):
                    return ast.UnaryOp(operator, value_of(operand))
                case ast.Tuple(items):
                    return ast.Tuple([*map(value_of, items)], ast.Load())
            raise KeyError(node)

        for statement in module.body:
            match statement:
                case ast.Assign([ast.Name(name)], given) | ast.AnnAssign(ast.Name(name), _, given):
                    if not given or len(module.bindings[name]) > 1:
                        continue
                    try:
                        value = eval(ast.unparse(value_of(given)))  # Only literals are left.
                    except (KeyError, ArithmeticError, TypeError):
                        continue
                    if _is_literal(value):
                        self.constants[Symbol(module, name)] = Constant(statement, value)
