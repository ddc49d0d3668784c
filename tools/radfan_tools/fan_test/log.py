"""A workshop's log of its fans, as CSV: one row for each test."""

import csv
import io
import re

from radfan_tools.errors import UserError
from radfan_tools.fan_test.result import FanResult
from radfan_tools.fan_test.words import CONDITIONS

_HEADINGS = (
    *("Tested", "Job or part", "Verdict", "Condition", "Kind", "Running (A)", "Inrush (A)"),
    *("Speed (rpm)", "Spin-up (s)", "Coast-down (s)", "Signal", "By eye"),
)
# What a spreadsheet would take for a formula, or would change by reading it as a number or a date.
_NOT_LEFT_ALONE = re.compile(r"[=+\-@].*|0\d+|\d{12,}|\d+[-/.,:eE][-/.,:\d]+", re.DOTALL)


def _as_text(text: str) -> str:
    return f"'{text}" if _NOT_LEFT_ALONE.fullmatch(text) else text


def separator_of(log: str, name: str) -> str:
    """A spreadsheet may have saved it with its own. Raises UserError if it is no log of fans."""
    if found := re.search(r'(?im)^"?tested"?([,;\t])"?job or part', log):
        return found[1]
    if log.strip():
        raise UserError(f"{name} is not a log of fan tests. Choose another name for the log.")
    return ","


def with_row(log: str, result: FanResult, tested: str, name: str) -> str:
    separator, signal = separator_of(log, name), result.signal
    figures = (
        *(result.running_a, result.inrush_a, result.running_rpm),
        *(result.spin_up_s, result.coast_down_s),
    )
    point = "," if separator == ";" else "."  # Such a spreadsheet has decimal commas.
    row = (
        *(tested, _as_text(result.job), result.verdict, CONDITIONS[result.condition].title),
        result.kind,
        *("" if x is None else f"{round(x, 1):g}".replace(".", point) for x in figures),
        (signal.profile or f"{signal.frequency_hz} Hz") if signal else "",
        "yes" if result.by_eye else "no",
    )
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([row] if log.strip() else [_HEADINGS, row])
    before = log.rstrip("\r\n") + "\r\n" if log.strip() else ""
    return before + text.getvalue()
