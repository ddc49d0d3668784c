"""What was done to a board in one run, and what could be seen of it. The oracle gets only this."""

from collections import defaultdict
from dataclasses import dataclass, field

from radfan_proof.faults.oracle.user_file import UserFile
from radfan_proof.faults.spans import Track, at, span, union
from radfan_tools.fake.chip import POWER_ON
from radfan_tools.history.drives import DriveSummary
from radfan_tools.schema.input_record import Value

CTRL_C = "\x03"
SILENT = "silent"  # A CAN signal's value while no frame brings one.


@dataclass
class Boot:
    reset_ms: int
    cause: str  # As the fake chip names it.
    start_ms: int | None = None  # Of main.py. None while the board has no power.
    stop_ms: int | None = None  # If main.py ended, and left the board at its REPL.
    minimal: bool = False  # It ran in minimal mode. Whether it had the right to is judged.
    damaged: bool = False  # Its configuration file is.
    after_run: bool = False  # Its configuration has after-run.

    @property
    def powered_on(self) -> bool:
        return self.cause == POWER_ON


@dataclass
class Request:
    line: str
    sent_ms: int
    accepted_ms: int | None = None


@dataclass
class Sent:
    time_ms: int
    key: int
    data: bytes
    taken: bool  # Otherwise it ended in an error.


@dataclass
class Transcript:
    file: UserFile
    fans: dict[str, list[str]]  # The outputs of each.
    saturating: set[str]  # Sensors whose ADC reads a cut wire as its coldest value.
    end_ms: int = 0
    pwm_periods: int = 0  # For how many the chip may keep an old duty on its pin.
    truth: dict[str, Track[float]] = field(default_factory=lambda: defaultdict(Track))
    wires: dict[str, Track[Value]] = field(default_factory=lambda: defaultdict(Track))
    # When each trouble that no wire's value shows was present, by names such as "noise fuel_c".
    troubles: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    # Each "hang" and "crash"; and each raise in a part that is known to be "optional".
    failures: list[tuple[int, str]] = field(default_factory=list)
    boots: list[Boot] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    pins: list[tuple[int, dict[str, int]]] = field(default_factory=list)  # After every write.
    sent: list[Sent] = field(default_factory=list)  # By the board, on a CAN bus.
    drive_writes_ms: list[int] = field(default_factory=list)  # By the board's recorder.
    drives: list[DriveSummary] = field(default_factory=list)  # As `radfan history` reads them.
    recorded_fan_ms: int | None = None  # How long their rows show the first fan running, if whole.
    codes: Track[tuple[str, ...]] = field(default_factory=Track)

    def pin(self, output: str) -> Track[int]:
        return Track((time_ms, pins[output]) for time_ms, pins in self.pins)

    def on(self, output: str) -> int:
        return self.pin(output).where(bool)

    def closed(self, switch: str) -> int:
        return self.wires[switch].where(lambda value: value and value != SILENT)

    def shows(self, *codes: str) -> int:
        """When one of these codes was active; or with none named, any."""
        return self.codes.where(lambda active: {*active} & {*codes} if codes else active)

    def failed(self, *kinds: str) -> int:
        return union(at(time_ms) for time_ms, kind in self.failures if kind in kinds)

    def accepted(self, *verbs: str) -> int:
        """From the sending of each such request to its reply, if that said yes."""
        requests = (r for r in self.requests if r.line.startswith(verbs))
        return union(span(r.sent_ms, r.accepted_ms + 10) for r in requests if r.accepted_ms)

    def _lives(self) -> list[tuple[Boot, int | None]]:
        return [*zip(self.boots, [*(boot.reset_ms for boot in self.boots[1:]), None], strict=True)]

    def during(self, flag: str) -> int:
        """The boots that have this flag, each from its reset to the next."""
        return union(span(b.reset_ms, end_ms) for b, end_ms in self._lives() if getattr(b, flag))

    @property
    def dark(self) -> int:
        """From each reset until main.py starts."""
        ends = (
            (b, end_ms if b.start_ms is None else b.start_ms + 10) for b, end_ms in self._lives()
        )
        return union(span(boot.reset_ms, end_ms) for boot, end_ms in ends)

    @property
    def paused(self) -> int:
        """From main.py ending until the next reset."""
        return union(span(boot.stop_ms, end_ms) for boot, end_ms in self._lives() if boot.stop_ms)
