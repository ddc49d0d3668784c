"""What the oracle finds in one run."""

from typing import NamedTuple

from radfan_proof.faults.spans import Maybe, first_ms, span


class Breach(NamedTuple):
    time_ms: int
    rule: str
    detail: str

    def __str__(self) -> str:
        return f"{self.rule}{f' ({self.detail})' * bool(self.detail)} at {self.time_ms / 1000} s"


class Verdict:
    def __init__(self, end_ms: int) -> None:
        self.end_ms = end_ms
        self.whole_run = span(0, end_ms)
        self.breaches: list[Breach] = []
        self.judged: set[str] = set()
        self.notes: dict[str, Maybe] = {}  # For the timeline.
        self.worst_uncooled_ms = 0
        self.decided_share = 0.0

    def note_decided(self, when: int) -> None:
        """Each fan then had to run, or had to be off."""
        self.decided_share = (when & self.whole_run).bit_count() / self.whole_run.bit_count()

    def require(self, rule: str, whenever: int, holds: int, detail: str = "") -> None:
        """A rule counts as judged only if `whenever` came about."""
        if whenever := whenever & self.whole_run:
            self.judged.add(rule)
            if broken := whenever & ~holds:
                self.breaches.append(Breach(first_ms(broken), rule, detail))
                self.breaches.sort()

    def require_at(self, rule: str, time_ms: int, holds: bool, detail: str = "") -> None:
        self.judged.add(rule)
        if not holds:
            self.breaches.append(Breach(time_ms, rule, detail))
            self.breaches.sort()
