"""A fan's result in plain words, and as a page."""

from html import escape
from typing import NamedTuple

from radfan_tools.diagram import page
from radfan_tools.fan_test.drag import DRAGS_FROM
from radfan_tools.fan_test.result import FanResult, Signal
from radfan_tools.protocol.script import FAIL, INCOMPLETE, PASS
from radfan_tools.report.charts import Chart, charts_figure
from radfan_tools.report.figure import Json
from radfan_tools.report.page import page_of
from radfan_tools.schema.fan_profiles import FAN_PROFILES


class Condition(NamedTuple):
    verdict: str
    title: str
    advice: str
    if_pwm: str = ""


_BY_HAND = "With its power off, turn it by hand."
_SUPPLY = "Check the tester's fuse, relay and leads first."
_WAKE = "A PWM fan may also need 12 V on a wake pin, or take LIN and not PWM."
CONDITIONS = {
    "healthy": Condition(PASS, "The fan is healthy", ""),
    "open": Condition(
        FAIL,
        "The fan draws no current",
        f"{_SUPPLY} If those are good, its motor or module is open.",
        _WAKE,
    ),
    "jammed": Condition(
        FAIL,
        "The fan is jammed",
        f"It takes current, but does not speed up. {_BY_HAND} Look for a blade on the shroud, "
        "or a seized bearing.",
    ),
    "still": Condition(
        FAIL,
        "The fan does not turn",
        f"It is open or jammed: a current sensor would tell which. {_SUPPLY} If it did turn, "
        "check the tachometer.",
        _WAKE,
    ),
    "drags": Condition(
        FAIL,
        "The fan drags",
        f"It stops too sharply for a free fan. {_BY_HAND} Look for a dry bearing, or a rubbing"
        " blade. A module that brakes its own motor looks the same.",
    ),
    "deaf": Condition(
        FAIL,
        "The fan runs, but its speed follows no signal",
        "Check its PWM wire and the driver. If those are good, its module is faulty, or it "
        "takes LIN or a frequency that was not tried. "
        "One that drags badly does the same, so turn it by hand.",
    ),
    "faulty": Condition(
        FAIL,
        "The fan reports a fault",
        f"It holds its PWM wire low. {_BY_HAND} If it is free, look for a short from that wire"
        " to ground.",
    ),
    "unsteady": Condition(
        FAIL,
        "The fan does not hold its speed",
        "Check the battery and every joint. If those are good, suspect its brushes or its module.",
    ),
    "unlike": Condition(
        FAIL,
        "The fan differs from the good one",
        "Make sure that both are the same part, and had the same battery voltage.",
    ),
    "too large": Condition(
        INCOMPLETE,
        "The fan draws more than the limit",
        "It may drag. If it is meant to draw this much, raise tester.current_limit or "
        "tester.inrush, and test it again.",
    ),
    "drag unknown": Condition(
        INCOMPLETE,
        "The fan runs, but was not checked for drag",
        "Wire a tachometer that keeps its power, or watch it stop when the test asks.",
    ),
    "slow": Condition(
        INCOMPLETE,
        "The test ran out of time",
        "The fan took too long to settle. Check the battery and the sensors, and try again.",
    ),
    "unknown": Condition(INCOMPLETE, "The test found no answer", ""),
}
HEADINGS = ("", "This fan", "The good fan")


def signal_words(signal: Signal) -> str:
    off = "No duty stops it" if signal.off_pct is None else f"{signal.off_pct} % is off"
    return f"{off}, {signal.min_pct} % is its slowest and {signal.max_pct} % is full."


def _figures(result: FanResult) -> dict[str, str]:
    def shown(value: float | None, form: str) -> str:
        return "not measured" if value is None else form.format(value)

    figures = {
        "Inrush": ("over " if result.inrush_clipped else "") + shown(result.inrush_a, "{:.0f} A"),
        "Running current": shown(result.running_a, "{:.1f} A"),
        "Full speed": shown(result.running_rpm, "{:.0f} rpm"),
        "Spin-up, to 90 %": shown(result.spin_up_s, "{:.1f} s"),
        "Coast-down, to 10 %": shown(result.coast_down_s, "{:.1f} s"),
        f"Friction, good under {100 * DRAGS_FROM:.0f} % of its load": shown(
            result.friction_share and 100 * result.friction_share, "{:.0f} %"
        ),
    }
    if signal := result.signal:
        profile = FAN_PROFILES.get(signal.profile or "")
        figures |= {
            "Frequency": f"{signal.frequency_hz} Hz",
            "Polarity": f"duties are the time that the wire is {signal.polarity}",
            "Off duty": "none stops it" if signal.off_pct is None else f"{signal.off_pct} %",
            "Window": f"{signal.min_pct} % to {signal.max_pct} %",
            "With no signal": f"it {signal.no_signal}",
            "Nearest profile": f"{signal.profile}: {profile.title}" if profile else "none fits",
        }
    if result.kind == "pwm":
        words = {True: "yes", False: "no", None: "not wired"}
        figures["Reports a fault"] = words[result.reports_fault]
    if result.fuse_a:
        figures |= {
            "Fuse": f"{result.fuse_a} A" + (", slow" if result.fuse_a > 15 else ""),
            "Relay": result.relay or "",
            "Wire": result.wire or "",
        }
    return figures


def rows(result: FanResult, good: FanResult | None) -> list[tuple[str, ...]]:
    others = [_figures(good)] if good else []
    return [
        (key, text, *(o.get(key, "") for o in others)) for key, text in _figures(result).items()
    ]


def headline(result: FanResult) -> str:
    how = ", by eye" if result.by_eye else ""
    return f"{result.verdict}. {CONDITIONS[result.condition].title}{how}."


def remarks(result: FanResult) -> list[str]:
    condition = CONDITIONS[result.condition]
    advice = f"{condition.advice} {'' if result.kind == 'plain' else condition.if_pwm}".strip()
    eye = (
        "This result is by eye, in whole or in part: it rests on your answers."
        if result.by_eye
        else ""
    )
    return list(filter(None, [advice, eye, *result.notes]))


def figure(result: FanResult, good: FanResult | None) -> Json | None:
    fans = dict(zip(HEADINGS[1:], filter(None, (result, good)), strict=False))
    duty = "Duty, %"
    amps = {
        n: [(p.duty_pct, p.amps) for p in f.curve if p.amps is not None] for n, f in fans.items()
    }
    rpm = {n: [(p.duty_pct, p.rpm) for p in f.curve if p.rpm is not None] for n, f in fans.items()}
    return charts_figure(
        [
            Chart("Current as it starts, A", "Seconds", {n: f.start_a for n, f in fans.items()}),
            Chart("Speed as it starts, rpm", "Seconds", {n: f.start_rpm for n, f in fans.items()}),
            Chart("Speed as it coasts, rpm", "Seconds", {n: f.coast_rpm for n, f in fans.items()}),
            Chart("Current against duty, A", duty, amps, "lines+markers"),
            Chart("Speed against duty, rpm", duty, rpm, "lines+markers"),
        ]
    )


def render_page(result: FanResult, good: FanResult | None, subtitle: str) -> str:
    body = [
        page.paragraph(f"Job or part: {result.job}. {subtitle}" if result.job else subtitle),
        f"<h2>{escape(headline(result))}</h2>",
        *map(page.paragraph, remarks(result)),
        page.table(HEADINGS[: 2 + bool(good)], rows(result, good)),
    ]
    return page_of("Fan test", "\n".join(body), figure(result, good), printed=True)
