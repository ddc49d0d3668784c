"""What a test of a fan found. As JSON, it is format 1."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import ConfigDict, TypeAdapter, ValidationError

from radfan_tools.errors import UserError
from radfan_tools.protocol.script import INCOMPLETE
from radfan_tools.words import Message, Remedy

FORMAT = 1
READY = " Is it clamped down behind a guard, with hands, tools and leads clear?"
LIMIT_MB = 1
Kind = Literal["pwm", "plain"]
Points = list[tuple[float, float]]  # Seconds, and a figure.


@dataclass
class Signal:
    frequency_hz: int
    polarity: Literal["high", "low"]  # The level of the wire that the duties measure.
    off_pct: int | None  # None if no duty stops it.
    min_pct: int
    max_pct: int
    no_signal: str  # What it does with its wire left open.
    profile: str | None = None  # The nearest that fits.

    def wire_pct(self, duty_pct: int) -> int:
        """The share of time that the wire is high."""
        return duty_pct if self.polarity == "high" else 100 - duty_pct


class CurvePoint(NamedTuple):
    duty_pct: int
    amps: float | None
    rpm: float | None


@dataclass
class FanResult:
    """A figure is None if it was not measured."""

    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    format: int
    kind: Kind
    verdict: str = INCOMPLETE  # Or PASS, or FAIL.
    condition: str = "unknown"  # A key of `words.CONDITIONS`.
    by_eye: bool = False  # Some of it is the user's word.
    notes: list[str] = field(default_factory=list)
    inrush_a: float | None = None
    inrush_clipped: bool = False  # It was at least that.
    running_a: float | None = None
    running_rpm: float | None = None
    spin_up_s: float | None = None  # From power to 90 % of full speed.
    coast_down_s: float | None = None  # From full speed to 10 %.
    friction_share: float | None = None  # Of its load at full speed.
    reports_fault: bool | None = None
    signal: Signal | None = None
    curve: list[CurvePoint] = field(default_factory=list)
    start_a: Points = field(default_factory=list)
    start_rpm: Points = field(default_factory=list)
    coast_rpm: Points = field(default_factory=list)
    fuse_a: int | None = None
    relay: str | None = None
    wire: str | None = None
    took_s: float = 0
    job: str = ""  # The workshop's own job or part number.

    def to_json(self) -> str:
        return TypeAdapter(FanResult).dump_json(self, indent=1).decode() + "\n"


def parse_result(text: str, name: str) -> FanResult:
    try:
        result = TypeAdapter(FanResult).validate_json(text)
    except ValidationError:
        words = "{} is not a fan's result. Give the file that {}."
        raise UserError(Message(words, name, Remedy.FAN_RESULT)) from None
    if result.format > FORMAT:
        raise UserError(f"A newer radfan wrote {name}. Upgrade this one.")
    return result
