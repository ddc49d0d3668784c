"""Numbers each class's private attributes, so that the classes share a few names.

A board interns every name that it loads. That is most of a boot's time, and much of the heap.
"""

import ast
import builtins
import re
from collections.abc import Iterator

from radfan_tools.host.link.module import Module
from radfan_tools.host.link.program import Program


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
            case ast.FunctionDef(name) | ast.Constant(str(name)):
                yield name
            case ast.Name(name, ast.Store()) | ast.ClassDef(name):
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


def short_names(program: Program) -> dict[Module, dict[ast.Attribute, str]]:
    """A class goes on from its base's numbers."""
    kept = {name for module in program.in_order for name in _other_names(module)}
    numbers: dict[ast.AST | None, dict[str, int]] = {None: {}}
    names: dict[Module, dict[ast.Attribute, str]] = {module: {} for module in program.in_order}
    for module in program.in_order:
        classes = [node for node in (*module.body, *module.parents) if type(node) is ast.ClassDef]
        for node in sorted(classes, key=lambda node: node.lineno):
            own = numbers[node] = dict(numbers[_base_of(node, module, program)])
            for use in ast.walk(node):
                if not isinstance(use, ast.Attribute) or _class_around(module, use) is not node:
                    continue
                if re.match("_[a-z]", use.attr) and use.attr not in kept:
                    names[module][use] = f"self._{own.setdefault(use.attr, len(own))}"
    return names
