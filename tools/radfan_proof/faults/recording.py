"""What was done to a board in one run, and what could be seen of it. The oracle gets only this."""

from collections import defaultdict
from dataclasses import dataclass, field

from radfan_proof.faults.spans import Track
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value

CTRL_C = "\x03"
SILENT = "silent"  # A CAN signal's value while no frame of it can arrive.


@dataclass
class Boot:
    reset_ms: int
    cause: str  # As the fake chip names it.
    start_ms: int | None = None  # Of main.py. None while the board has no power.
    stop_ms: int | None = None  # If main.py ended, and left the board at its REPL.
    minimal: bool = False  # It loaded minimal mode. Whether it had the right to is judged.
    damaged: bool = False  # Its configuration file is.
    after_run: bool = False  # Its configuration has after-run.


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
class Recording:
    installation: AnyInstallation
    end_ms: int = 0
    pwm_waits_for_period: bool = False
    truth: dict[str, Track[float]] = field(default_factory=lambda: defaultdict(Track))
    wires: dict[str, Track[Value]] = field(default_factory=lambda: defaultdict(Track))
    # When each trouble that no wire's value shows was present, by names such as "noise fuel_c".
    troubles: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    failures: list[tuple[int, str]] = field(default_factory=list)  # Each "hang" and "crash".
    boots: list[Boot] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    pins: list[tuple[int, dict[str, int]]] = field(default_factory=list)  # After every write.
    sent: list[Sent] = field(default_factory=list)  # By the board, on a CAN bus.
    drive_writes_ms: list[int] = field(default_factory=list)  # By the board's recorder.
    # Its first drive, as `radfan history` reads it: at each time in it, which fans ran.
    first_drive: list[tuple[int, list[bool]]] = field(default_factory=list)
    first_drive_thinned: bool = False  # It owns to leaving out some of a wire's chatter.
    codes: Track[tuple[str, ...]] = field(default_factory=Track)

    def pin(self, output: str) -> Track[int]:
        return Track((time_ms, pins[output]) for time_ms, pins in self.pins)
