"""Numbers private attributes and methods, and arguments, so that they all share a few names.

A board interns every name that it loads. That is most of a boot's time, and much of the heap.
"""

import ast
import builtins
import re
from collections.abc import Iterator

from radfan_tools.host.link.module import Module
from radfan_tools.host.link.program import Program

_NAMING_IN_OTHER_WAYS = (
    *(ast.JoinedStr, ast.Nonlocal, ast.Global, ast.alias),
    *(ast.ExceptHandler, ast.FunctionDef, ast.ClassDef),
)


def _class_around(module: Module, node: ast.Attribute) -> ast.ClassDef | None:
    """If the node is `self.x`, and can be rewritten."""
    around = list(module.ancestors(node))
    if getattr(node.value, "id", "") != "self" or any(type(a) is ast.JoinedStr for a in around):
        return None
    return next((a for a in around if type(a) is ast.ClassDef), None)


def _other_names(module: Module) -> Iterator[str]:
    """Whatever might reach an attribute, other than as `self.x` in a class."""
    for node in module.parents:
        match node:
            case ast.Attribute(_, name) if not _class_around(module, node):
                yield name
            case ast.FunctionDef(name) if type(module.parents[node]) is not ast.ClassDef:
                yield name
            case ast.Constant(str(name)):
                yield name
            case ast.Name(name) | ast.ClassDef(name):
                yield name


def _base_of(node: ast.ClassDef, module: Module, program: Program) -> ast.AST | None:
    """Its definition. None if it has no base, or one of Python's own."""
    symbols = {reference.node: reference.symbol for reference in program.references[module]}
    match node.bases:
        case [base] if base in symbols:
            match symbols[base].module.bindings[symbols[base].name]:
                case [ast.ClassDef() as definition]:
                    return definition
        case [ast.Name(name)] if hasattr(builtins, name):
            return None
        case []:
            return None
    raise module.refusal(node, "give this class one base, by the name that defines it.")


def _keywords(module: Module) -> Iterator[str]:
    for node in module.parents:
        if isinstance(node, ast.keyword):
            if not node.arg:
                raise module.refusal(node, "name each argument, in place of `**`.")
            yield node.arg


def _arguments(function: ast.FunctionDef, kept: set[str]) -> Iterator[tuple[ast.AST, str]]:
    """A name changes all through the function, so an inner one that hides it still does."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    texts = (node for node in nodes if isinstance(node, _NAMING_IN_OTHER_WAYS))
    spoken = set(re.findall(r"\w+", " ".join(map(ast.unparse, texts))))
    names = [one.arg for one in function.args.args if one.arg not in kept | spoken]
    for node in (*function.args.args, *nodes):
        if isinstance(node, ast.arg | ast.Name):
            name = node.arg if isinstance(node, ast.arg) else node.id
            if name in names:
                yield node, f"_{names.index(name)}"


def short_names(program: Program) -> dict[Module, dict[ast.AST, str]]:
    """A class goes on from its base's numbers."""
    kept = {name for module in program.in_order for name in _other_names(module)}
    keywords = {"self", *(name for module in program.in_order for name in _keywords(module))}
    numbers: dict[ast.AST | None, dict[str, int]] = {None: {}}
    names: dict[Module, dict[ast.AST, str]] = {module: {} for module in program.in_order}
    for module in program.in_order:
        classes = [node for node in (*module.body, *module.parents) if type(node) is ast.ClassDef]
        for node in sorted(classes, key=lambda node: node.lineno):
            own = numbers[node] = dict(numbers[_base_of(node, module, program)])
            for use in ast.walk(node):
                if isinstance(use, ast.Attribute) and _class_around(module, use) is node:
                    name, start = use.attr, "self."
                elif isinstance(use, ast.FunctionDef) and use in node.body:
                    name, start = use.name, ""
                else:
                    continue
                if re.match("_[a-z]", name) and name not in kept:
                    names[module][use] = f"{start}_{own.setdefault(name, len(own))}"
        for one in (*module.body, *(one for node in classes for one in node.body)):
            if isinstance(one, ast.FunctionDef):
                names[module].update(_arguments(one, keywords))
    return names
