"""The test with no sensor: the user says what the fan does."""

from typing import Literal

from radfan_tools.errors import UserError
from radfan_tools.fan_test.profiles import name_profile
from radfan_tools.fan_test.result import FanResult, Signal
from radfan_tools.fan_test.signal_search import FREQUENCIES_HZ
from radfan_tools.fan_test.stand import NO_SIGNAL_PCT, Stand
from radfan_tools.presets.fan_tester import FAN
from radfan_tools.protocol.script import Script
from radfan_tools.protocol.sweep import find_window, rate_each_duty


def _says_yes(stand: Stand, question: str) -> Script[bool]:
    return (yield from stand.ask(question)) == "y"


def ask_about_coasting(
    stand: Stand, result: FanResult, duty_pct: int, hz: int | None
) -> Script[str]:
    """Runs it and lets it go. Returns its condition."""
    question = "Next it runs at full, and then its power is cut. Will you watch how it stops?"
    if (yield from stand.ask(question, "ys")) != "y":
        return "drag unknown"
    stand.drive(duty_pct, hz)
    yield from stand.watch(7)
    question = "Did it coast on for some seconds, ever more gently, with no scraping or rumble?"
    answer = yield from stand.ask(question, "yns")
    result.by_eye = result.by_eye or answer != "s"
    return {"y": "healthy", "n": "drags"}.get(answer or "", "drag unknown")


def _find_signal(stand: Stand, runs_unsignalled: bool) -> Script[Signal | None]:
    for hz in FREQUENCIES_HZ:
        for duty_pct in (38, 62):
            stand.drive(duty_pct, hz)
            yield from stand.watch(6)
        if (
            yield from _says_yes(
                stand, f"That was {hz} Hz, at two duties. Did it run at two speeds?"
            )
        ):
            break
    else:
        return None
    stand.drive(0, hz)
    speeds = yield from rate_each_duty(stand.session, FAN)
    stand.cut_power()
    stand.poll()
    window = find_window(speeds)
    duties = [window.off_pct, window.min_pct, window.max_pct]
    polarity: Literal["high", "low"] = "high" if window.max_pct > window.min_pct else "low"
    off_pct, min_pct, max_pct = (duty if polarity == "high" else 100 - duty for duty in duties)
    signal = Signal(
        hz, polarity, off_pct, min_pct, max_pct, "runs at full" if runs_unsignalled else "stops"
    )
    name_profile(signal, {hz}, -1)
    return signal


def test_by_eye(stand: Stand, result: FanResult) -> Script[str]:
    """Returns its condition."""
    result.by_eye = True
    stand.drive(NO_SIGNAL_PCT)
    yield from stand.watch(5 if result.kind == "pwm" else 2)
    turned = yield from _says_yes(stand, "It has just had power. Did it turn?")
    if result.kind == "plain":
        if turned:
            return (yield from ask_about_coasting(stand, result, NO_SIGNAL_PCT, None))
        return "jammed" if (yield from _says_yes(stand, "Did it hum, or twitch?")) else "open"
    try:
        signal = result.signal = yield from _find_signal(stand, turned)
    except UserError as error:
        if stand.session.lost:
            raise
        result.notes.append(str(error))
        return "unknown"
    if not signal:
        return "deaf" if turned else "still"
    return (
        yield from ask_about_coasting(
            stand, result, signal.wire_pct(signal.max_pct), signal.frequency_hz
        )
    )
