"""The trends, drive by drive."""

from collections.abc import Iterable

from radfan_tools.history.trends import Trend
from radfan_tools.report.charts import Chart, charts_figure
from radfan_tools.report.figure import Json


def trends_figure(trends: Iterable[Trend]) -> Json | None:
    return charts_figure(
        [Chart(f"{t.title}, {t.unit}", "Drive", {t.title: t.points}, "markers") for t in trends]
    )
