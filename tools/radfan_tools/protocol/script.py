"""A test as a script, which never waits or asks by itself. So it can be stopped at any moment."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

PASS, FAIL, SKIPPED, INCOMPLETE = "PASS", "FAIL", "SKIPPED", "INCOMPLETE"

# Given the question and its choices, such as "yns", it returns the one chosen.
Ask = Callable[[str, str], str]
ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Step:
    title: str
    verdict: str
    remedy: str = ""


@dataclass(frozen=True)
class Prompt:
    """It is answered with one letter of `choices`: y for yes, n for no, s for skip."""

    text: str
    choices: str


@dataclass(frozen=True)
class Wait:
    seconds: float


Event = Step | Prompt | Wait
Script = Generator[Event, str | None, ResultT]  # It is sent the answer to each prompt.


def play(
    script: Script[ResultT],
    ask: Ask,
    tell: Callable[[Step], object],
    sleep: Callable[[float], object],
) -> ResultT:
    """Runs a script, for a caller that can wait."""
    answer = None
    while True:
        try:
            event, answer = script.send(answer), None
        except StopIteration as end:
            result: ResultT = end.value
            return result
        if isinstance(event, Prompt):
            answer = ask(event.text, event.choices)
        elif isinstance(event, Wait):
            sleep(event.seconds)
        else:
            tell(event)
