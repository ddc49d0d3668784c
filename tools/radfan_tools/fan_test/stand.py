"""The test stand: a fan tester's relay, its PWM wire and its raw samples."""

from collections.abc import Sequence
from statistics import pstdev

from radfan_tools.errors import UserError
from radfan_tools.presets.fan_tester import FAN
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.meter import Level, Meter, Sample
from radfan_tools.protocol.script import Prompt, Script
from radfan_tools.schema.wires import PulseInput

MOST_S = 285  # It leaves some of the five minutes for the board to answer in.
NO_SIGNAL_PCT = 100  # The driver has let go of the wire.
_LEAST_A = 0.12
_TURNS_RPM = 60
_MOST_IN_A_REPLY = 60
_MOST_ZERO_A = 5
_FEEDBACK_CLEARS_S = 1.5
# A module can take this long to start, or to notice a signal that it does not like.
_ANSWERS_S = 5
_COASTS_S = 7.5  # One that is asked to slow down draws nothing until it has.
_SETTLES_S = 13


class Interruption(Exception):  # noqa: N818
    """Something that ends the test early, and has a verdict of its own."""


class OverLimit(Interruption):
    pass


class ReportsFault(Interruption):
    pass


class OutOfTime(Interruption):
    pass


class Stand(Meter):
    def __init__(
        self, console: Console, installation: AnyInstallation, session: BenchSession
    ) -> None:
        tachometer = installation.wired_inputs.get("fan_rpm")
        super().__init__("fan_current_a" in installation.inputs, False)
        self._console, self.session = console, session
        self._pulses_per_turn = (
            tachometer.pulses_hz(60) if isinstance(tachometer, PulseInput) else 0
        )
        self.has_tachometer = tachometer is not None
        self.has_turned = False
        self.hears_feedback = "feedback_main" in installation.inputs
        channel = installation.channels.get("fan_current_a")
        self.clips_at_a = 0.97 * channel.measurable()[1] / 10 if channel else float("inf")
        self._zero_a = 0.0
        self.least_a = _LEAST_A  # Less than this is lost in the sensor's noise.
        self._frequency_hz: int | None = None
        self._grounded_s = -_FEEDBACK_CLEARS_S
        self.duty_pct: float | None = None  # None with the power off.
        self.was_driven = False

    def poll(self) -> None:
        while True:
            reply = self._console.ask("probe")
            numbers = iter(reply["samples"])
            for elapsed_ms, current_da, pulses in zip(numbers, numbers, numbers, strict=True):
                turns = self.samples[-1].turns if self.samples else 0
                turns += pulses / (self._pulses_per_turn or 1)
                time_s = self.now_s + max(abs(elapsed_ms), 1) / 1000
                self.samples.append(
                    Sample(time_s, current_da / 10 - self._zero_a, turns, elapsed_ms > 0)
                )
            if len(reply["samples"]) < 3 * _MOST_IN_A_REPLY:
                break
        self.has_turned = self.has_turned or (self.samples != [] and self.samples[-1].turns > 5)
        # Many fans have no pulses to give, so a silent tachometer yields to the current.
        self.has_speed = self.has_turned or (self.has_tachometer and not self.has_current)
        if self.duty_pct is not None:
            self._check(reply["held"], reply["faults"])

    def _check(self, held: bool, faults: list[str]) -> None:
        if not held:
            raise UserError(
                "The board cut the fan's power, because it heard nothing for a while or has "
                "restarted. Check the USB cable and the board's supply, then try again."
            )
        if "P0484" in faults:
            raise OverLimit
        if self.duty_pct == 0:  # Our own driver then holds the wire low.
            self._grounded_s = self.now_s
        elif "P0480" in faults and self.now_s - self._grounded_s > _FEEDBACK_CLEARS_S:
            raise ReportsFault
        if self.now_s > MOST_S:
            raise OutOfTime

    def zero(self) -> Script[None]:
        """With the power off. A Hall sensor is never quite at zero."""
        self.cut_power()
        self.poll()
        self.samples, self.has_turned = [], False
        yield from self.watch(4.5)
        self.require_slower_than(_TURNS_RPM)
        level = super().level(self.between(0.5))
        if abs(level.amps or 0) > _MOST_ZERO_A:
            raise UserError(
                f"With the fan's power off, the current sensor reads {level.amps:.0f} A. Check its "
                "three wires, and its points under inputs.fan_current_a. If the fan is running, "
                "its relay is welded or set the wrong way round."
            )
        self._zero_a = level.amps or 0
        noise_a = pstdev(sample.amps for sample in self.between(0.5))
        self.least_a = max(_LEAST_A, noise_a / 2)  # Four standard errors of a mean.

    def require_slower_than(self, rpm: float) -> None:
        """With the power off."""
        if (self.level(self.between(self.now_s - 1)).rpm or 0) > rpm:
            raise UserError(
                "The fan is still turning, with its relay switched off. If it does not stop, "
                "disconnect the battery: the relay is welded, or set the wrong way round."
            )

    def ask(self, question: str, choices: str = "yn") -> Script[str | None]:
        """With the power off, since an answer can take any time."""
        self.cut_power()
        answer = yield Prompt(question, choices)
        self.poll()  # What came in meanwhile must not count towards the next run.
        return answer

    def drive(self, duty_pct: float, frequency_hz: int | None = None) -> None:
        """Give the fan power, and this share of time with its wire high."""
        if frequency_hz not in (None, self._frequency_hz):
            self.session.frequency(FAN, frequency_hz or 0)
            self._frequency_hz = frequency_hz
        self.session.duty(FAN, round(10 * duty_pct))
        self.duty_pct = duty_pct

    def cut_power(self) -> None:
        self.duty_pct = self._frequency_hz = None
        self.was_driven = False
        self.session.release()

    def level(self, samples: Sequence[Sample]) -> Level:
        level = super().level(samples)
        # The sensor may be in the wire either way round.
        return level if level.amps is None else level._replace(amps=abs(level.amps))

    def speed(self, level: Level) -> float:
        """In no unit, and about in proportion to the real one. 0 unless it is being driven."""
        if level.rpm is not None:
            return level.rpm if level.rpm > _TURNS_RPM else 0
        return level.amps ** (1 / 3) if level.amps and level.amps > self.least_a else 0

    def try_signal(
        self, duty_pct: float, frequency_hz: int | None = None, least_s: float = _ANSWERS_S
    ) -> Script[Level]:
        """What the fan settles to."""
        self.drive(duty_pct, frequency_hz)
        began_s = self.now_s
        level = yield from self.settle(least_s, _SETTLES_S)
        while (
            self.was_driven
            and level.amps is not None
            and level.amps <= self.least_a
            and level.rpm is None
            and self.now_s < began_s + _COASTS_S
        ):
            yield from self.watch(0.5)
            level = yield from self.settle(0, began_s + _SETTLES_S - self.now_s)
        self.was_driven = self.speed(level) > 0
        return level
