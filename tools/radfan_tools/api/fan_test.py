"""A fan's test, and what can be done with its result."""

from dataclasses import dataclass

from radfan_tools.api.common import Config, load_changed
from radfan_tools.fan_test import words
from radfan_tools.fan_test.profiles import changes_for
from radfan_tools.fan_test.result import FanResult, parse_result
from radfan_tools.protocol.script import Event, Script


@dataclass(frozen=True)
class FanVerdict:
    result: FanResult
    headline: str
    remarks: list[str]
    headings: list[str]
    rows: list[tuple[str, ...]]
    chart: dict[str, object] | None  # For plotly.js.


class FanTest:
    def __init__(self, script: Script[FanResult | None]) -> None:
        self._script = script
        self.result: FanResult | None = None  # Until it has run to its end.

    def next(self, answer: str | None = None) -> Event | None:
        """As a guided test's."""
        try:
            return self._script.send(answer)
        except StopIteration as end:
            self.result = self.result or end.value
            return None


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


def with_fan(config: Config, result: FanResult, fan: str | None = None) -> str:
    """A car's file, with this fan's signal and current. `fan` is "main" or "aux"."""
    installation = load_changed(config, {}, None)
    return load_changed(config, changes_for(result, installation, fan), None).source.text
