"""Prints measured figures against their targets, and fails if one falls short."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from radfan_tools.errors import UserError


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool:
        """Written so that NaN, which fails every comparison, meets no target."""
        low_enough = self.at_most is None or self.value <= self.at_most
        return low_enough and (self.at_least is None or self.value >= self.at_least)

    def __str__(self) -> str:
        target = ""
        if self.at_most is not None and self.at_least is not None:
            target = f"{self.at_least:g} to {self.at_most:g}"
        elif self.at_most is not None:
            target = f"at most {self.at_most:g}"
        elif self.at_least is not None:
            target = f"at least {self.at_least:g}"
        verdict = "" if not target else "ok" if self.met else "FALLS SHORT"
        value = f"{round(self.value, 1):,}".removesuffix(".0")
        return f"  {self.name:<62}{value:>11}  {target:<16}{verdict}".rstrip()


def report(*sections: tuple[str, Callable[[], Iterable[Figure]]]) -> None:
    verdicts = []
    try:
        for title, measure in sections:
            print(title, flush=True)
            for figure in measure():
                print(figure, flush=True)
                if figure.at_most is not None or figure.at_least is not None:
                    verdicts.append(figure.met)
    except UserError as error:
        sys.exit(str(error))
    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    sys.exit(not (verdicts and all(verdicts)))
