"""Breadth-first search, and saving and restoring a firmware object between steps."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from radfan_proof.fake_board import FakeBoard

State = TypeVar("State", bound=Hashable)


class Breach(Exception):  # noqa: N818
    pass


def require(condition: object, rule: str) -> None:
    if not condition:
        raise Breach(rule)


@dataclass
class Outcome(Generic[State]):
    states: set[State]
    steps: int = 0
    breaches: list[str] = field(default_factory=list)


def explore(
    starts: Iterable[State],
    moves: Callable[[State], Iterable[Any]],
    step: Callable[[State, Any], State],
) -> Outcome[State]:
    """Try every move from every state. `step` raises Breach if a rule is broken on the way."""
    outcome = Outcome(set(starts))
    queue = deque(outcome.states)
    while queue and len(outcome.breaches) < 5:
        state = queue.popleft()
        for move in moves(state):
            outcome.steps += 1
            try:
                after = step(state, move)
            except Breach as breach:
                outcome.breaches.append(f"{breach}: {move} from {state}")
                continue
            if after not in outcome.states:
                outcome.states.add(after)
                queue.append(after)
    return outcome


class Frozen:
    """Every plain attribute of an object, found by looking, so that new state cannot be missed."""

    def __init__(self, subject: object, caps: dict[str, int] | None = None) -> None:
        self._attributes = vars(subject)
        self._names = [n for n, v in self._attributes.items() if isinstance(v, int | str | None)]
        # A timer behaves alike at any value past the one that it is compared with.
        self._caps = caps or {}

    def save(self) -> tuple[Any, ...]:
        for name, cap in self._caps.items():
            self._attributes[name] = min(self._attributes[name], cap)
        return tuple(self._attributes[name] for name in self._names)

    def restore(self, values: tuple[Any, ...]) -> None:
        self._attributes.update(zip(self._names, values, strict=True))


def idle_board(preset: str, *overrides: str) -> FakeBoard:
    """A board whose modules can be loaded and used without its loop running."""
    car = FakeBoard(preset, *overrides)
    car.source.power_up(car.modules)
    return car
