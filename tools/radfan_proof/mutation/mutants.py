"""mutmut's mutations, each as a change to a few lines of one file."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mutmut.mutation.file_mutation import create_mutations


@dataclass(frozen=True)
class Mutant:
    path: Path
    function: str  # With its class.
    line: int  # Where the statement that changes begins.
    replaces: range  # Of the file's lines, counted from 0.
    text: str
    name: str  # The function and the changed line, which is how survivors.toml lists it.


def mutants_of(path: Path) -> Iterator[Mutant]:
    text = path.read_text()
    places, lines = _places(ast.parse(text)), text.splitlines(keepends=True)
    module, mutations, _, _ = create_mutations(str(path), text)
    for mutation in mutations:
        span = mutation.source_span
        if not (span and mutation.contained_by_top_level_function):
            continue
        before = lines[span.start_line - 1][: span.start_column]
        after = lines[span.end_line - 1][span.end_column :]
        changed = before + _fitted(module.code_for_node(mutation.mutated_node), mutation) + after
        function, statement = places[span.start_line]
        name = f"{function}: {_difference(lines[span.start_line - 1 : span.end_line], changed)}"
        replaces = range(span.start_line - 1, span.end_line)
        yield Mutant(path, function, statement, replaces, changed, name)


def mutated(path: Path, mutants: Iterable[Mutant]) -> str:
    """The file's text with these changes, which must be to different lines."""
    lines = path.read_text().splitlines(keepends=True)
    for mutant in sorted(mutants, key=lambda mutant: -mutant.line):
        lines[mutant.replaces.start : mutant.replaces.stop] = [mutant.text]
    return "".join(lines)


def _fitted(code: str, mutation: object) -> str:
    """A node's span leaves out its own brackets and the spaces around an operator."""
    node = getattr(mutation, "original_node")  # noqa: B009 - mutmut ships no types.
    code = code.strip()
    for _ in getattr(node, "lpar", ()):
        code = code[1:-1].strip() if code.startswith("(") and code.endswith(")") else code
    return code


def _places(tree: ast.Module) -> dict[int, tuple[str, int]]:
    """By line: its function, and where its statement begins."""
    places: dict[int, tuple[str, int]] = {}
    for node in ast.walk(tree):  # From the outside in.
        if isinstance(node, ast.stmt):
            function = places.get(node.lineno, ("", 0))[0]
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                function = f"{function}.{node.name}".lstrip(".")
            lines = range(node.lineno, (node.end_lineno or 0) + 1)
            places |= dict.fromkeys(lines, (function, node.lineno))
    return places


def _difference(old_lines: list[str], changed: str) -> str:
    new_lines = [line for line in changed.splitlines(keepends=True) if line not in old_lines]
    gone = [line for line in old_lines if line not in changed]
    return _bare(new_lines) or f"without {_bare(gone)}"


def _bare(lines: list[str]) -> str:
    return " ".join(" ".join(line.partition("  # ")[0] for line in lines).split())
