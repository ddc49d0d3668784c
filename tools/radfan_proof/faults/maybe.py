"""A condition that the rules leave open for some of the time, such as just after a change."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from radfan_proof.faults.spans import held, latch, within


@dataclass(frozen=True, slots=True)
class Maybe:
    """When it surely holds, and when it possibly does. A plain integer counts as both."""

    surely: int
    possibly: int

    def __and__(self, other: "Maybe | int") -> "Maybe":
        other = exactly(other)
        return Maybe(self.surely & other.surely, self.possibly & other.possibly)

    def __or__(self, other: "Maybe | int") -> "Maybe":
        other = exactly(other)
        return Maybe(self.surely | other.surely, self.possibly | other.possibly)

    def __invert__(self) -> "Maybe":
        return Maybe(~self.possibly, ~self.surely)

    def until(self, ends: "Maybe | int") -> "Maybe":
        ends = exactly(ends)
        return Maybe(latch(self.surely, ends.possibly), latch(self.possibly, ends.surely))

    def lasted(self, for_ms: int, slack_ms: int) -> "Maybe":
        least_ms = max(for_ms - slack_ms, 0)
        return Maybe(held(self.surely, for_ms + slack_ms), held(self.possibly, least_ms))

    def lingers(self, for_ms: int, slack_ms: int) -> "Maybe":
        surely = within(self.surely, for_ms - slack_ms)
        return Maybe(surely, within(self.possibly, for_ms + slack_ms))

    def doubted(self, when: int) -> "Maybe":
        return Maybe(self.surely & ~when, self.possibly | when)

    def sure_only(self, when: int) -> "Maybe":
        return Maybe(self.surely & when, self.possibly)


NEVER, UNSURE, ALWAYS = Maybe(0, 0), Maybe(0, -1), Maybe(-1, -1)


def exactly(when: Maybe | int) -> Maybe:
    return when if isinstance(when, Maybe) else Maybe(when, when)


def perhaps(when: Maybe | int) -> Maybe:
    return Maybe(0, exactly(when).possibly)


def any_of(conditions: Iterable[Maybe]) -> Maybe:
    return reduce(or_, conditions, NEVER)
