"""Breadth-first search of firmware objects, whose state is found by looking at them."""

from collections import deque
from collections.abc import Hashable, Iterable
from operator import attrgetter
from types import MappingProxyType
from typing import Any, NamedTuple

from radfan_proof.fake_board import FakeBoard

_PLAIN = (int, str, type(None))


class Breach(Exception):  # noqa: N818
    pass


def require(condition: object, rule: str) -> None:
    if not condition:
        raise Breach(rule)


class Outcome(NamedTuple):
    states: dict[Any, Any]  # Each with the state and the move that first led to it.
    steps: int
    breach: str = ""  # The rule, then the shortest run of moves that breaks it.


def _parts(value: Any, found: dict[int, Any]) -> list[Any]:
    """Each firmware object that it holds. Backup memory is left to a search's own resets."""
    kind = type(value)
    if kind.__module__.startswith("radfan.") and kind.__name__ != "Backup":
        if id(value) not in found:
            found[id(value)] = value
            _parts(vars(value), found)
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _parts(item, found)
    return list(found.values())


def _read_only(value: Any) -> Any:
    if isinstance(value, dict):
        return MappingProxyType(value)
    return tuple(map(_read_only, value)) if isinstance(value, list) else value


class Search:
    """Tries every move from every state.

    No list of the firmware's state is kept by hand. `restore` takes every plain attribute away,
    and makes lists read-only. One that a step then misses is state, and the search starts again.
    """

    def __init__(self, subject: object) -> None:
        self._parts = _parts(subject, {})
        self._restored: object = None
        self._fixed = [
            {name: _read_only(v) for name, v in vars(part).items() if not isinstance(v, _PLAIN)}
            for part in self._parts
        ]
        # One with a default in its class would never be missed, so it is state from the start.
        self._names = [
            [n for n in dir(type(p)) if n[:2] != "__" and isinstance(getattr(p, n), _PLAIN)]
            for p in self._parts
        ]

    def start(self) -> Hashable:
        raise NotImplementedError

    def moves(self, state: Any) -> Iterable[Any]:
        raise NotImplementedError

    def step(self, state: Any, move: Any) -> Hashable:
        """Raises Breach if a rule is broken on the way."""
        raise NotImplementedError

    def save(self, rebuilt: object = None) -> tuple[Any, ...]:
        """The subject's state, or that of a new one after a boot."""
        parts = _parts(rebuilt, {}) if rebuilt else self._parts
        return tuple([get(parts[index]) for index, get in self._getters])

    def restore(self, saved: tuple[Any, ...]) -> None:
        if saved is not self._restored:
            self._restored = saved
            self._thawed = [fixed.copy() for fixed in self._fixed]
            for (index, _), values in zip(self._getters, saved, strict=True):
                names = self._names[index]
                self._thawed[index].update(zip(names, values if names[1:] else [values]))  # noqa: B905
        for part, attributes in zip(self._parts, self._thawed):  # noqa: B905
            part.__dict__ = attributes.copy()

    def run(self) -> Outcome:
        while True:
            self._getters = [
                (i, attrgetter(*names)) for i, names in enumerate(self._names) if names
            ]
            self._restored = None
            try:
                return self._explore()
            except AttributeError as missed:
                if missed.obj not in self._parts:
                    raise
                self._names[self._parts.index(missed.obj)].append(str(missed.name))

    def _explore(self) -> Outcome:
        states: dict[Any, Any] = {self.start(): None}
        queue, steps = deque(states), 0
        while queue:
            state = queue.popleft()
            for move in self.moves(state):
                steps += 1
                try:
                    after = self.step(state, move)
                except Breach as breach:
                    trail = [move]
                    while states[state]:
                        state, move = states[state]
                        trail.append(move)
                    return Outcome(states, steps, "\n    ".join(map(str, [breach, *trail[::-1]])))
                if after not in states:
                    states[after] = state, move
                    queue.append(after)
        return Outcome(states, steps)


def idle_board(preset: str, *overrides: str) -> FakeBoard:
    """A board whose modules can be loaded and used without its loop running."""
    car = FakeBoard(preset, *overrides)
    car.source.power_up(car.modules)
    return car
