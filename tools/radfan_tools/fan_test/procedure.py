"""The whole test, from the warning to the verdict."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from radfan_tools.errors import UserError
from radfan_tools.fan_test import by_eye, motion
from radfan_tools.fan_test.drag import DRAGS_FROM
from radfan_tools.fan_test.profiles import name_profile
from radfan_tools.fan_test.result import FORMAT, READY, FanResult, Kind
from radfan_tools.fan_test.signal_search import SignalSearch
from radfan_tools.fan_test.stand import (
    NO_SIGNAL_PCT,
    OutOfTime,
    OverLimit,
    ReportsFault,
    Stand,
)
from radfan_tools.fan_test.words import CONDITIONS, signal_words
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.meter import alike
from radfan_tools.protocol.script import PASS, Prompt, Script, Step
from radfan_tools.schema.sizes import MOST_A, gauge_for, relay_for
from radfan_tools.words import Message, Remedy

_WARNING = "The fan will start by itself, many times, and run at full speed."
_UNLIMITED = " With no current sensor, only the fuse protects it."
KIND_QUESTION = "Does the fan have a thin wire for a PWM signal, beside its two thick ones?"
_DONE = "DONE"
_LEAST_INRUSH = 1.5  # A plain motor that turns takes this many times its running current at first.
_TRIES_A = 1
_LONGEST_TRY_S = 6
_RESTS_S = 7
_HOLDS_S = 6
# Against a known good fan: the least and the most that each figure may be, as a share of its.
_LIKE_A_GOOD_ONE = {
    "running_a": ("current", 0.75, 1.2),
    "running_rpm": ("speed", 0.88, 2),
    "coast_down_s": ("coast-down time", 0.55, 4),
}


def require_a_tester(installation: AnyInstallation) -> None:
    if installation.preset.in_a_car:
        words = (
            "This board is set up as {}, and not as a fan tester. For a loose fan, put the "
            "fan-tester preset on a board. For the fans in a car, {}."
        )
        raise UserError(Message(words, installation.preset.name, Remedy.BENCH))


def _differences(result: FanResult, good: FanResult) -> Iterator[str]:
    for key, (title, least, most) in _LIKE_A_GOOD_ONE.items():
        own, usual = getattr(result, key), getattr(good, key)
        if own and usual and not least <= own / usual <= most:
            yield f"Its {title} is {100 * own / usual:.0f} % of the good fan's."


class Procedure:
    """However it ends, the board takes the fan's power away by itself."""

    def __init__(
        self,
        console: Console,
        installation: AnyInstallation,
        session: BenchSession,
        good: FanResult | None = None,
    ) -> None:
        require_a_tester(installation)
        if good and good.verdict != PASS:
            raise UserError("The fan to compare with did not pass its own test. Choose another.")
        self._stand, self._good = Stand(console, installation, session), good
        self._limit_a = installation.settings.tester.current_limit / 10
        self._full: tuple[int, int | None] = (NO_SIGNAL_PCT, None)  # Its wire's duty, and Hz.

    def run(self, kind: Kind | None = None) -> Script[FanResult | None]:
        """None if the user is not ready."""
        stand, good = self._stand, self._good
        kind = kind or ("pwm" if (yield Prompt(KIND_QUESTION, "yn")) == "y" else "plain")
        if good and good.kind != kind:
            raise UserError(f"The good fan is a {good.kind} one, and this is not. Choose another.")
        warning = _WARNING if stand.has_current else _WARNING + _UNLIMITED
        if (yield Prompt(Message("{}{}", warning, READY), "yn")) != "y":
            return None
        result = FanResult(
            FORMAT, kind, reports_fault=False if kind == "pwm" and stand.hears_feedback else None
        )
        try:
            result.condition = yield from self._condition(result)
        finally:
            with suppress(UserError):
                stand.cut_power()
        if stand.has_tachometer and not stand.has_turned and result.running_a:
            result.notes.append("The tachometer gave no pulses, so only the current was used.")
        if (
            result.running_a
            and result.running_a <= MOST_A
            and result.condition in ("healthy", "drag unknown")
        ):
            gauge = gauge_for(result.running_a)
            sized_a = min(max(result.running_a, (result.inrush_a or 0) / 4.5), MOST_A)
            result.fuse_a, result.wire, result.relay = (
                gauge.fuse_a,
                str(gauge),
                relay_for(sized_a).name,
            )
        result.verdict, result.took_s = CONDITIONS[result.condition].verdict, round(stand.now_s)
        return result

    def _condition(self, result: FanResult) -> Script[str]:
        stand = self._stand
        try:
            yield from stand.zero()
            if not (stand.has_current or stand.has_tachometer):
                return (yield from by_eye.test_by_eye(stand, result))
            test = self._pwm if result.kind == "pwm" else self._plain
            return (yield from test(result)) or (yield from self._rate_a_runner(result))
        except OverLimit:
            return self._over_the_limit(result)
        except ReportsFault:
            result.reports_fault = True
            return "faulty" if stand.has_turned or not stand.has_tachometer else "jammed"
        except OutOfTime:
            return "slow"

    def _over_the_limit(self, result: FanResult) -> str:
        start = motion.powered_since(self._stand, self._stand.now_s - 4)
        motion.note_inrush(self._stand, result, start)
        result.notes.append(f"The board cut its power at the limit of {self._limit_a:g} A.")
        last_a = abs(start[-1].amps) if start else 0
        eased = last_a < 0.85 * (result.inrush_a or 0)
        # A module limits its own current in a jam, so only a plain motor shows one this way.
        turns = eased or self._stand.has_turned or result.kind == "pwm"
        return "too large" if turns else "jammed"

    def _plain(self, result: FanResult) -> Script[str | None]:
        """Returns its condition, unless it runs."""
        stand, began_s = self._stand, self._stand.now_s
        level = yield from motion.start_up(stand, result, NO_SIGNAL_PCT, None)
        if not stand.speed(level):
            return "open" if stand.has_current else "still"
        if level.rpm is None and (result.inrush_a or 0) < _LEAST_INRUSH * (level.amps or 0):
            result.spin_up_s = result.running_a = None
            return "jammed"
        yield Step("It runs. Next: how it slows down", _DONE)
        if level.rpm is not None:
            stand.cut_power()
            yield from motion.coast(stand, result, level.rpm)
        elif level.amps:
            yield from motion.restart(
                stand, result, motion.powered_since(stand, began_s), level.amps
            )
        return None if level.steady else "unsteady"

    def _pwm(self, result: FanResult) -> Script[str | None]:
        """Likewise."""
        stand, search = self._stand, SignalSearch(self._stand)
        yield Step("Looking for a frequency that it follows", "")
        if not (yield from search.find_frequency()):
            return self._follows_nothing()
        yield Step(f"It follows {search.frequency_hz} Hz. Next: its duties", _DONE)
        signal = result.signal = yield from search.find_window()
        if not signal:
            return self._follows_nothing()
        result.curve = search.curve()
        name_profile(signal, search.works_at_hz, search.runs_away_at)
        yield Step(f"{signal_words(signal)} Next: how it stops and starts", _DONE)

        full_pct, hz = self._full = signal.wire_pct(signal.max_pct), signal.frequency_hz
        full = yield from stand.try_signal(full_pct, hz)
        if signal.off_pct is None:
            stand.cut_power()
        else:  # It keeps its power, which its tachometer may need.
            stand.drive(signal.wire_pct(signal.off_pct))
        yield from motion.coast(stand, result, full.rpm) if full.rpm else stand.watch(_RESTS_S)
        stand.cut_power()
        yield from stand.watch(1)
        level = yield from motion.start_up(stand, result, full_pct, hz)
        for _ in range(_HOLDS_S):
            yield from stand.watch(1)
            if not (stand.speed(level) and alike(stand.latest(), full, 3)):
                return "unsteady"
        return None

    def _follows_nothing(self) -> str:
        stand = self._stand
        if stand.has_turned:
            return "deaf"
        if not stand.has_current:
            return "still"
        seconds = range(3, int(stand.now_s))
        draws = [(stand.level(stand.between(s, s + 1)).amps or 0) > _TRIES_A for s in seconds]
        if not any(draws):
            return "open"
        # A jammed module tries, rests and tries again. One that turns draws without a break.
        longest_s = max(len(list(run)) for drawing, run in groupby(draws) if drawing)
        return "deaf" if longest_s > _LONGEST_TRY_S else "jammed"

    def _rate_a_runner(self, result: FanResult) -> Script[str]:
        self._stand.cut_power()
        good = self._good
        unlike = list(_differences(result, good)) if good else []
        result.notes += unlike
        if (result.friction_share or 0) >= DRAGS_FROM:
            return "drags"
        if unlike:
            return "unlike"
        # A dragging module holds its current by running slower, so likeness proves nothing.
        if result.friction_share is not None:
            return "healthy"
        return (yield from by_eye.ask_about_coasting(self._stand, result, *self._full))
