"""A pytest plugin that tries each mutant against the tests most likely to notice it.

mutmut's own runner tries every test that enters a function, and nearly all of ours enter every
function, which would take a day. Here a mutant meets only tests that run its line, likely ones
first. One that survivors.toml explains gets a time limit, which can only let it survive.
"""

import ast
import builtins
import gc
import json
import math
import multiprocessing
import os
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from types import CodeType

import pytest
from _pytest.runner import runtestprotocol

from radfan_proof.mutation.mutants import Mutant
from radfan_tools.sim import on_cpython

_EXPLAINED_S = 0.5  # A known survivor gets only a brief look.
_UNEXPLAINED_S = 600.0
_HUNG_S = 8

_NOTE = "_note_statement"

Line = str  # A file, a colon, and where one of its statements begins.


def _noting_statements(path: Path) -> CodeType:
    """The file, with a call before each statement. A tracer would be several times slower."""
    tree = ast.parse(path.read_bytes())
    for node in list(ast.walk(tree)):
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                setattr(node, field, [each for one in block for each in (_note(path, one), one)])
    return compile(tree, str(path), "exec")


def _note(path: Path, statement: ast.stmt) -> ast.stmt:
    return ast.parse(f"{_NOTE}({f'{path}:{statement.lineno}'!r})").body[0]


class Hunt:
    """After `pytest.main`, `killers` has each mutant's test by index, or None for a survivor."""

    def __init__(self, mutants: list[Mutant], explained: Collection[str], hints: Path) -> None:
        """`hints` keeps which test killed what, so that the next run tries that one first."""
        self._mutants = mutants
        self._explained = explained
        self._hints_path = hints
        self._hints: dict[str, str] = json.loads(hints.read_text()) if hints.exists() else {}
        self._items: dict[str, pytest.Item] = {}
        self._seconds: dict[str, float] = {}
        self._tests_by_line: dict[Line, set[str]] = defaultdict(set)
        self._kills: dict[object, Counter[str]] = defaultdict(Counter)
        self._in_fork = False
        self.killers: dict[int, str | None] = {}

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._items = {item.nodeid: item for item in session.items}
        self._map_lines()
        paths = sorted({mutant.path for mutant in self._mutants}, key=lambda p: -p.stat().st_size)
        gc.freeze()  # A collection in a fork would copy every page.
        global _hunt
        _hunt = self
        with multiprocessing.get_context("fork").Pool() as pool:
            for killers in pool.imap_unordered(_hunt_file, paths):
                self.killers |= killers
                self._hints |= {self._mutants[i].name: k for i, k in killers.items() if k}
                self._hints_path.write_text(json.dumps(self._hints, indent=0))
                print(f"    {len(self.killers)} of {len(self._mutants)} tried", flush=True)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if self._in_fork and call.excinfo:
            os._exit(1)  # Writing the failure up would take longer than finding it.

    def _map_lines(self) -> None:
        """Run every test unmutated. It also fills the caches that each fork then inherits."""
        reached: set[Line] = set()
        for path in {mutant.path for mutant in self._mutants}:
            on_cpython.REPLACED[path] = _noting_statements(path)
        vars(builtins)[_NOTE] = reached.add
        for name in self._items:
            started = time.process_time()
            if not self._passes(name):
                pytest.exit(f"{name} fails with no mutant at all.", 1)
            self._seconds[name] = time.process_time() - started
            for line in reached:
                self._tests_by_line[line].add(name)
            reached.clear()
        on_cpython.REPLACED.clear()

    def _passes(self, name: str) -> bool:
        return not any(report.failed for report in runtestprotocol(self._items[name], log=False))

    @cache  # noqa: B019 - there is one Hunt.
    def _focus(self, path: Path) -> Counter[str]:
        """How much of each test goes on lines of this file that few others reach."""
        focus: Counter[str] = Counter()
        for line, names in self._tests_by_line.items():
            if names and line.startswith(f"{path}:"):
                focus.update(dict.fromkeys(names, len(self._items) // len(names)))
        return focus

    def _likely_tests(self, mutant: Mutant) -> Iterator[str]:
        names = self._tests_by_line[f"{mutant.path}:{mutant.line}"]
        if (hint := self._hints.get(mutant.name)) in names:
            yield hint
        yield from sorted(names, key=self._seconds.__getitem__)[:1]  # Many break any test at all.
        near, far = self._kills[mutant.path, mutant.function], self._kills[mutant.path]
        focus = self._focus(mutant.path)
        usual = sorted(focus.values())[len(focus) // 2] if focus else 1
        # The cases of one test are much alike, so each one tried makes the next less likely.
        cases: Counter[str] = Counter()
        scores = {}
        for name in sorted(names, key=lambda name: (-focus[name], self._seconds[name], name)):
            cases[test := name.partition("[")[0]] += 1
            promise = (focus[name] / usual) ** 2 / cases[test]
            promise += 300 * bool(near[name]) + 30 * bool(far[name])
            scores[name] = promise / math.sqrt(self._seconds[name] + 0.02)
        yield from sorted(scores, key=lambda name: -scores[name])

    def hunt_file(self, path: Path) -> dict[int, str | None]:
        mutants = {i: mutant for i, mutant in enumerate(self._mutants) if mutant.path == path}
        for mutant in mutants.values():
            self._note_kill(mutant, self._hints.get(mutant.name))
        killers = {}
        for i, mutant in mutants.items():
            killers[i] = self._killer(mutant)
            self._note_kill(mutant, killers[i])
        return killers

    def _note_kill(self, mutant: Mutant, killer: str | None) -> None:
        if killer:
            self._kills[mutant.path, mutant.function][killer] += 1
            self._kills[mutant.path][killer] += 1

    def _killer(self, mutant: Mutant) -> str | None:
        """In a fork, which names each test before it runs it, since the mutant may hang it."""
        names = list(self._likely_tests(mutant))
        code = compile(mutant.source, str(mutant.path), "exec")
        budget_s = _EXPLAINED_S if mutant.name in self._explained else _UNEXPLAINED_S
        reader, writer = os.pipe()
        if child := os.fork():
            os.close(writer)
            with open(reader) as tried:
                last = tried.read().splitlines()[-1:]
            return last[0] if os.waitpid(child, 0)[1] and last else None
        on_cpython.REPLACED[mutant.path] = code
        self._in_fork = True
        for name in names:
            os.write(writer, f"{name}\n".encode())
            signal.setitimer(signal.ITIMER_PROF, _HUNG_S + 3 * self._seconds[name])
            self._passes(name)
            if time.process_time() > budget_s:
                break
        os._exit(0)


_hunt: Hunt


def _hunt_file(path: Path) -> dict[int, str | None]:
    return _hunt.hunt_file(path)
