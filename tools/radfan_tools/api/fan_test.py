"""A fan's test, and what can be done with its result."""

from dataclasses import dataclass, replace

from radfan_tools.api.common import Config, load_changed, plain_text
from radfan_tools.fan_test import words
from radfan_tools.fan_test.log import with_row
from radfan_tools.fan_test.profiles import changes_for
from radfan_tools.fan_test.result import FanResult, parse_result


@dataclass(frozen=True)
class FanVerdict:
    result: FanResult
    headline: str
    remarks: list[str]
    headings: list[str]
    rows: list[tuple[str, ...]]
    chart: dict[str, object] | None  # For plotly.js.


def fan_result(text: str, name: str = "That") -> FanResult:
    """From the JSON that its `to_json` gave."""
    return parse_result(text, name)


def fan_verdict(result: FanResult, good: FanResult | None = None) -> FanVerdict:
    return FanVerdict(
        result,
        words.headline(result),
        words.remarks(result),
        list(words.HEADINGS[: 2 + bool(good)]),
        words.rows(result, good),
        words.figure(result, good),
    )


def fan_sheet(result: FanResult, good: FanResult | None, note: str) -> str:
    """A web page, to print."""
    return words.render_page(result, good, note)


def with_job(result: FanResult, job: str) -> FanResult:
    """With the workshop's job or part number, which its sheet and its row then have."""
    return replace(result, job=" ".join(job.split()))


def fan_log(log: str, result: FanResult, tested: str, name: str = "That") -> str:
    """A CSV log of fans, or an empty text, with a row for this one. `tested` says when."""
    return with_row(plain_text(log), result, tested, name)


def with_fan(config: Config, result: FanResult, fan: str | None = None) -> str:
    """A car's file, with this fan's signal and current. `fan` is "main" or "aux"."""
    installation = load_changed(config, {}, None)
    return load_changed(config, changes_for(result, installation, fan), None).source.text
