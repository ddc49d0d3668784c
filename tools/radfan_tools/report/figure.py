"""The Plotly figure: panels one above another, on one time axis."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from radfan.core import reasons
from radfan_tools.presets.fans import stage_names
from radfan_tools.report.series import Line, Series
from radfan_tools.schema.fault_codes import describe_fault
from radfan_tools.schema.input_record import Chart
from radfan_tools.schema.inputs import SENSORS, SIGNALS
from radfan_tools.schema.units import convert

Json = dict[str, Any]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_RED, _BLUE, _GREEN, _ORANGE, _PINK, _SKY = (
    "#d55e00", "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"
)  # fmt: skip


def _lines(chart: Chart) -> dict[str, str]:
    return {name: sensor.label for name, sensor in SENSORS.items() if sensor.chart == chart}


_MODULES = _lines("module") | {
    "fan1_logic_c": "fan 1 logic",
    "fan1_power_c": "fan 1 power stage",
    "fan2_logic_c": "fan 2 logic",
    "fan2_power_c": "fan 2 power stage",
}
# Each panel's title, unit, height in pixels, and lines by column.
_ABOVE = (
    ("Temperature", "°C", 260, _lines("engine")),
    ("Fan module", "°C", 150, _MODULES),
    ("A/C pressure", "kPa", 130, _lines("pressure")),
    ("Road speed", "km/h", 70, _lines("road speed")),
)
_BELOW = (
    ("Fan current", "A", 100, {"current_a": "fan current"}),
    ("Battery", "V", 80, _lines("battery")),
)
_TURNING = {"fan1_pct": "fan 1 turns at", "fan2_pct": "fan 2 turns at"}
_MEASURED = [name for *_, lines in _ABOVE + _BELOW for name in lines]
COLUMNS = [*_MEASURED, *(f"true_{name}" for name in _MEASURED), *_TURNING]
_GAP_PX, _LANE_PX, _LINE_PX = 38, 28, 16
LINE_CHARS = 42  # Of a title, so that it fits a phone.


@dataclass
class _Panel:
    title: str
    height_px: int
    traces: list[Json]
    axis: Json = field(default_factory=dict)


def _minutes(time_ms: int) -> float:
    return round(time_ms / 60_000, 5)


def _shown(value: float, unit: str) -> float:
    return round(convert(value, unit)[0], 2)


def _trace(name: str, line: Line, colour: str, unit: str = "", **style: object) -> Json:
    points = line.points()
    return {
        "name": name,
        "x": [_minutes(time_ms) for time_ms, _ in points],
        "y": [None if value is None else _shown(value, unit) for _, value in points],
        "mode": "lines",
        "line": {"color": colour, "width": 1.8} | style,
    }


def _thresholds(series: Series, name: str, colour: str, unit: str) -> Iterator[Json]:
    installation = series.installation
    if name not in installation.inputs:
        return
    keys = defaultdict(list)
    for key, value in installation.preset.thresholds(installation.settings, name):
        if not key.startswith("broken_ignition"):
            keys[value / SIGNALS[name].per_unit].append(key)
    for metric, names in sorted(keys.items(), reverse=True):
        level, shown_unit = convert(metric, unit)
        yield {
            "name": f"{level if shown_unit == unit else round(level):g}: {', '.join(names)}",
            "x": [0, _minutes(series.duration_ms)],
            "y": [level, level],
            "mode": "lines",
            "line": {"color": colour, "width": 0.8, "dash": "dot"},
            "hoverinfo": "skip",
            "showlegend": False,
            "meta": f"{round(level, 1):g} {shown_unit}: {_in_words(names)}",
        }


def _in_words(keys: list[str]) -> str:
    return "; ".join(keys).replace("_", " ").replace(".", ", ")


def _measured(
    series: Series, title: str, unit: str, height_px: int, lines: dict[str, str]
) -> _Panel:
    traces: list[Json] = []
    limits: list[Json] = []
    colours = cycle((_RED, _BLUE, _GREEN, _PINK))
    for name, label in lines.items():
        read, true = series.lines.get(name), series.lines.get(f"true_{name}")
        if name.startswith("fan1_") and "logic_temp_c" in series.lines:
            continue
        if line := read or true:
            colour = next(colours)
            if read and true and any(value is None for _, value in read.points()):
                traces.append(_trace(f"{label}, really", true, colour, unit, dash="dash", width=1))
            traces.append(
                _trace(label, line, colour, unit, shape="hv" if name == "current_a" else "linear")
            )
            limits += _thresholds(series, name, colour, unit)
    return _Panel(f"{title}, {convert(0, unit)[1]}", height_px, traces + limits)


def _fans(series: Series) -> Iterator[_Panel]:
    names = stage_names(series.installation)
    axis: Json = {"range": [-5, 110]}
    if names:
        top = len(names) - 1
        axis = {"tickvals": list(range(len(names))), "ticktext": names, "range": [-0.1, top + 0.1]}
    for name, line in series.fans.items():
        trace = _trace(name, line, _GREEN, shape="hv") | {"fill": "tozeroy", "showlegend": False}
        title = f"{name.capitalize()}, as commanded{'' if names else ', %'}"
        yield _Panel(title, 26 * len(names) if names else 80, [trace], axis)
    turning = [
        _trace(label, series.lines[name], colour, dash=dash)
        for (name, label), colour, dash in zip(
            _TURNING.items(), (_GREEN, _PINK), ("solid", "dot"), strict=True
        )
        if name in series.lines
    ]
    yield _Panel("Fan speed, %", 70, turning, {"range": [-5, 115]})


def _lanes(title: str, lanes: dict[str, list[list[int]]], colours: tuple[str, ...]) -> _Panel:
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": [name] * len(spans),
            "base": [_minutes(start_ms) for start_ms, _ in spans],
            "x": [_minutes(end_ms - start_ms) for start_ms, end_ms in spans],
            "marker": {"color": colour, "line": {"color": colour, "width": 1}},
            "width": 0.3,
            "offset": 0,  # Under its label.
            "showlegend": False,
            "hoverinfo": "skip",
        }
        for (name, spans), colour in zip(lanes.items(), cycle(colours), strict=False)
    ]
    axis = {"type": "category", "range": [len(lanes) - 0.6, -0.6], "dtick": 1}
    axis |= {"ticklabelposition": "inside top", "ticklabeloverflow": "allow", "showgrid": False}
    return _Panel(title, _LANE_PX * len(lanes), traces, axis)


def _heading(panel: _Panel) -> list[str]:
    """Its title and its lines' names. A legend would take a narrow screen's whole width."""
    rows, length = [f"<b>{panel.title}</b>"], len(panel.title)
    named = [trace for trace in panel.traces if trace.get("showlegend", True)]
    for trace in named:
        if (length := length + len(trace["name"]) + 4) > LINE_CHARS:
            rows.append("")
            length = len(trace["name"]) + 4
        mark = "┅" if trace["line"].get("dash") in ("dash", "dot") else "━"
        rows[-1] += f'  <span style="color:{trace["line"]["color"]}">{mark}</span> {trace["name"]}'
    return rows


def figure(series: Series) -> Json:
    why = {name: spans for name, spans in series.reasons.items() if name != reasons.STARTING}
    faults = {describe_fault(code): spans for code, spans in series.faults.items()}
    panels = [
        *(_measured(series, *panel) for panel in _ABOVE),
        *_fans(series),
        _lanes("Reasons", why, (_BLUE, _ORANGE, _SKY, _PINK, _GREEN)),
        _lanes("Faults", faults, (_RED,)),
        *(_measured(series, *panel) for panel in _BELOW),
    ]
    panels = [panel for panel in panels if panel.traces]
    gaps_px = [_GAP_PX + _LINE_PX * (len(_heading(panel)) - 1) for panel in panels]
    total_px = sum(gaps_px) + sum(panel.height_px for panel in panels)
    dotted = [trace["meta"] for panel in panels for trace in panel.traces if "meta" in trace]
    grid = {"gridcolor": "#e8e8e8", "zeroline": False}
    layout: Json = {
        "height": total_px + 70,
        "margin": {"t": 20, "b": 50, "l": 52, "r": 10},
        "showlegend": False,
        "meta": dotted,  # For a key under the chart.
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "hovermode": "x",
        "hoversubplots": "axis",
        "barmode": "overlay",
        "annotations": [],
        "xaxis": grid
        | {
            "title": {"text": "Minutes"},
            "range": [0, _minutes(series.duration_ms) or 1],
            "anchor": "free",
            "position": 0,
            "showspikes": True,
            "spikemode": "across",
            "spikethickness": 1,
        },
    }
    data, top_px = [], total_px
    for number, (panel, gap_px) in enumerate(zip(panels, gaps_px, strict=True), 1):
        suffix = "" if number == 1 else str(number)
        top, top_px = (top_px - gap_px) / total_px, top_px - gap_px - panel.height_px
        placing = {"domain": [top_px / total_px, top], "fixedrange": True}
        layout[f"yaxis{suffix}"] = grid | placing | panel.axis
        layout["annotations"].append(
            {"text": "<br>".join(_heading(panel)), "x": 0, "y": top, "showarrow": False}
            | {
                "align": "left",
                "xref": "paper",
                "yref": "paper",
                "xanchor": "left",
                "yanchor": "bottom",
            }
        )
        data += [t | {"yaxis": f"y{suffix}"} for t in panel.traces]
    return {"data": data, "layout": layout}
