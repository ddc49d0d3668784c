"""Writes each unit as one source text, in which its modules share their globals.

Only names, imports and constants are rewritten, each in its place. So a unit's lines are its
modules' lines, and no statement allocates that did not before.
"""

import ast
import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from radfan_tools.errors import UserError
from radfan_tools.host.link.module import Import, Module, bound_name, is_ours
from radfan_tools.host.link.program import PARTS, Program, Reference, Symbol
from radfan_tools.host.link.short_names import short_names
from radfan_tools.host.link.units import BOOT, CORE, PAUSE, place

# Every import of a built-in module searches the flash first, unless it is in sys.modules.
_START = """\
import sys
_path = sys.path[:]
sys.path.clear()
for _name in {built_in!r}:
    sys.modules[_name] = sys.modules.get(_name) or __import__(_name)
sys.path.extend(_path)
__path__ = _path[0]
sys.modules["radfan.boot"] = sys.modules["radfan.runtime"] = sys.modules["radfan"]
"""
_OFTEN_IN_A_PASS = ("abs", "getattr", "len", "max", "min", "setattr")
_BUILT_IN = {"array", "binascii", "io", "json", "machine", "os", "select", "struct", "time"}


@dataclass(frozen=True)
class Unit:
    name: str
    text: str
    starts: dict[int, str]  # The path of the module that begins at each of these lines.

    @property
    def label(self) -> str:
        """Its file name in a traceback. Any other build of it has another."""
        return f"{self.name}-{hashlib.sha256(self.text.encode()).hexdigest()[:6]}"

    def source_of(self, line: int) -> tuple[str, int] | None:
        start = max((start for start in self.starts if start <= line), default=None)
        return (self.starts[start], line - start + 1) if start else None


def _import_name(unit: str) -> str:
    return CORE if unit == CORE else f"{CORE}.{unit}"


def _identity(symbol: Symbol) -> object:
    """Two modules that import the same thing can share its name."""
    first, *others = symbol.module.bindings[symbol.name]
    if isinstance(first, ast.alias) and not others:
        return getattr(symbol.module.parents[first], "module", None), first.name
    return symbol


class _Linker:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._homes = place(program)
        self._units = sorted(set(self._homes.values()))
        self._members = {
            unit: [module for module in program.in_order if self._homes[module] == unit]
            for unit in self._units
        }
        self._pinned = set(self._found_by_name())
        self._values = {symbol: constant.value for symbol, constant in program.constants.items()}
        self._values[Symbol(program.modules[PARTS], "_UNITS")] = self._parts_table()
        self._left = {module: list(self._left_in(module)) for module in program.in_order}
        self._kept = self._pinned | {r.symbol for left in self._left.values() for r in left}
        self._kept |= {t for _, _, t in self._late_imports() if isinstance(t, Symbol)}
        self._short_names = short_names(program)
        self._names = {unit: self._name_globals(unit) for unit in self._units}

    def _late_imports(self) -> Iterator[tuple[Module, ast.alias, Module | Symbol]]:
        """Those in a function or under an `if`, which stay imports."""
        program = self._program
        for module in program.in_order:
            for node in module.imports:
                for alias in node.names if is_ours(node) and node not in module.body else ():
                    yield module, alias, program.origin(program.named_by(module, node, alias))

    def _found_by_name(self) -> Iterator[Symbol]:
        """What keeps its name: whatever `part` may ask for, and all of a module imported late."""
        program = self._program
        whole = {program.modules.get(BOOT), program.modules.get(PAUSE)}
        whole |= {target for _, _, target in self._late_imports() if isinstance(target, Module)}
        imported = {needed for module in program.in_order for needed in program.needs(module)}
        for module in program.in_order:
            for symbol in program.defined_in(module):
                name, node = symbol.name, module.bindings[symbol.name][0]
                public = not (name[0] == "_" or name == "TYPE_CHECKING" or type(node) is ast.alias)
                for_part = type(node) is ast.ClassDef or not (
                    module in imported or symbol in program.constants
                )
                not_edited = name in module.rebound or type(node) is ast.ExceptHandler
                if not_edited or (public and (for_part or module in whole)):
                    yield symbol

    def _parts_table(self) -> tuple[tuple[str, str], ...]:
        names = {s.module: s.module.name.removeprefix("radfan.") + " " for s in self._pinned}
        return tuple(
            (unit, " " + "".join(names.get(module, "") for module in modules))
            for unit, modules in self._members.items()
            if unit != CORE
        )

    def _left_in(self, module: Module) -> Iterator[Reference]:
        """The references that are not replaced by a constant's value."""
        constants = [c.statement for s, c in self._program.constants.items() if s.module is module]
        for reference in self._program.references[module]:
            around = list(module.ancestors(reference.node))
            if around and around[-1] in constants:
                continue
            if reference.use.name == "const":
                raise module.refusal(reference.node, "`const` must set a global, once.")
            if reference.symbol not in self._values or any(
                isinstance(node, ast.JoinedStr) for node in around
            ):
                yield reference
            elif isinstance(self._values[reference.symbol], str | bytes | tuple):
                match around[0]:
                    case ast.Compare(_, [ast.Is() | ast.IsNot()]):
                        raise module.refusal(reference.node, "compare this constant with `==`.")

    def _name_globals(self, unit: str) -> dict[Symbol, str]:
        """Each keeps its name if it can. Otherwise its module's name goes in front."""
        modules = self._members[unit]
        hidden: dict[Symbol, set[str]] = {
            symbol: set()
            for module in modules
            for symbol in self._program.defined_in(module)
            if symbol in self._kept or symbol not in self._values
        }
        for reference in (reference for module in modules for reference in self._left[module]):
            hidden.setdefault(reference.symbol, set()).update(reference.use.locals)
        # Importing a unit sets its name in the core.
        taken: dict[str, object] = dict.fromkeys(self._units if unit == CORE else (), "a unit")
        for module in modules:
            unbound = (use.name for use in module.uses if use.name not in module.bindings)
            taken |= dict.fromkeys(unbound, f"a name that {module.path} uses")
        taken |= {"sys": (None, "sys")}
        names = {}
        pinned = {symbol for symbol in self._pinned if symbol.module in modules}
        for symbol in sorted(hidden, key=lambda symbol: symbol not in pinned):
            name, origin = symbol.name, _identity(symbol)
            while taken.get(name, origin) != origin or name in hidden[symbol]:
                if symbol in pinned:
                    other = taken.get(name, "a variable, where it is used")
                    other = f"one in {other.module.path}" if isinstance(other, Symbol) else other
                    raise symbol.module.refusal(
                        symbol.module.bindings[name][0], f"`{name}` is also {other}. Rename it."
                    )
                name = f"{symbol.module.name.rpartition('.')[2]}_{name}"
            names[symbol], taken[name] = name, origin
        return names

    def _import_of(self, target: Module | Symbol, as_name: str) -> str:
        if isinstance(target, Module):
            return f"import {_import_name(self._homes[target])} as {as_name}"
        home = self._homes[target.module]
        return f"from {_import_name(home)} import {self._names[home][target]} as {as_name}"

    def _imports(self, module: Module, node: Import) -> Iterator[str]:
        program, names = self._program, self._names[self._homes[module]]
        for alias in node.names:
            name = bound_name(alias)
            is_global = alias in module.bindings.get(name, ())
            symbol = Symbol(module, name)
            if node in module.body and symbol not in self._kept:
                continue
            as_name = names[symbol] if is_global else name
            if is_ours(node):
                target = program.origin(program.named_by(module, node, alias))
                yield self._import_of(target, as_name)
            elif isinstance(node, ast.ImportFrom):
                yield f"from {node.module} import {alias.name} as {as_name}"
            else:
                yield f"import {alias.name} as {as_name}"

    def _text_of(self, module: Module) -> str:
        names = self._names[self._homes[module]]
        edits: dict[Any, str] = {}
        for symbol, constant in self._program.constants.items():
            if symbol.module is module:
                kept = symbol in self._kept
                value = self._values[symbol]
                edits[constant.statement] = f"{names[symbol]} = {value!r}" if kept else "pass"
        folded = set(edits)
        left = {reference.node for reference in self._left[module]}
        for reference in self._program.references[module]:
            if reference.node in left:
                if isinstance(reference.node, ast.Attribute) or (
                    names[reference.symbol] != reference.use.name
                ):
                    edits[reference.node] = names[reference.symbol]
            elif list(module.ancestors(reference.node))[-1] not in folded:
                edits[reference.node] = f"({self._values[reference.symbol]!r})"
        for node in module.imports:
            edits[node] = "; ".join(self._imports(module, node)) or "pass"
        return module.edited(edits | self._short_names[module])

    def units(self) -> list[Unit]:
        needs = {
            unit: {self._homes[symbol.module] for symbol in names} - {unit}
            for unit, names in self._names.items()
        }
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            raise UserError(
                f"Cannot link the units {' and '.join(error.args[1][1:])}: they import each "
                "other. Move what they share into a module of `radfan.core`."
            ) from None
        return [self._unit(name) for name in self._units]

    def _unit(self, name: str) -> Unit:
        text = self._start() if name == CORE else ""
        for symbol, as_name in self._names[name].items():
            if self._homes[symbol.module] != name:
                text += self._import_of(symbol, as_name) + "\n"
        # A built-in is found only after a search of all the unit's globals, unless it is one.
        used = {use.name for module in self._members[name] for use in module.uses}
        text += "".join(f"{one} = {one}\n" for one in _OFTEN_IN_A_PASS if one in used)
        starts = {}
        for module in self._members[name]:
            starts[text.count("\n") + 1] = module.path
            text += self._text_of(module)
        return Unit(name, text, starts)

    def _start(self) -> str:
        imported = {
            getattr(node, "module", None) or alias.name
            for module in self._program.in_order
            for node in module.imports
            for alias in node.names
        }
        return _START.format(built_in=tuple(sorted(imported & _BUILT_IN)))


def link(sources: Mapping[str, str]) -> list[Unit]:
    """`sources` are by their paths, from `radfan/` on. Raises UserError."""
    return _Linker(Program(sources)).units()
