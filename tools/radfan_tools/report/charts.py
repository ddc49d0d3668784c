"""Small charts, one above another, each with axes of its own."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from radfan_tools.report.figure import LINE_CHARS, Json

_COLOURS = ("#0072b2", "#d55e00")
_DASHES = ("solid", "dot")  # So that colour is never the only signal.
_HEIGHT_PX, _GAP_PX = 105, 85


class Chart(NamedTuple):
    title: str
    across: str
    lines: Mapping[str, Sequence[tuple[float, float]]]  # Two at most, by name.
    mode: str = "lines"


def charts_figure(charts: Sequence[Chart]) -> Json | None:
    """None if no chart has a point."""
    charts = [chart for chart in charts if any(chart.lines.values())]
    total_px = len(charts) * (_HEIGHT_PX + _GAP_PX)
    grid = {"gridcolor": "#e8e8e8", "zeroline": False}
    data: list[Json] = []
    layout: Json = {
        "height": total_px + 20,
        "margin": {"t": 20, "b": 10, "l": 60, "r": 20},
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "annotations": [],
    }
    for index, chart in enumerate(charts):
        suffix = str(index + 1) if index else ""
        top = 1 - (index * (_HEIGHT_PX + _GAP_PX) + 25) / total_px
        domain = [top - _HEIGHT_PX / total_px, top]
        across = {"title": {"text": chart.across, "standoff": 4}, "anchor": f"y{suffix}"}
        layout[f"xaxis{suffix}"] = grid | across
        layout[f"yaxis{suffix}"] = grid | {
            "domain": domain,
            "anchor": f"x{suffix}",
            "rangemode": "tozero",
        }
        layout["annotations"].append(
            {"text": f"<b>{'<br>'.join(wrap(chart.title, LINE_CHARS))}</b>", "showarrow": False}
            | {"x": 0, "y": top, "align": "left"}
            | {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        )
        for (name, points), colour, dash in zip(
            chart.lines.items(), _COLOURS, _DASHES, strict=False
        ):
            is_new = name not in (trace["name"] for trace in data)
            data.append(
                {"name": name, "x": [x for x, _ in points], "y": [y for _, y in points]}
                | {"mode": chart.mode, "line": {"color": colour, "dash": dash, "width": 1.8}}
                | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "legendgroup": name}
                | {"showlegend": is_new and len(chart.lines) > 1}
            )
    return {"data": data, "layout": layout} if charts else None
