"""The page around the figure."""

from collections.abc import Mapping
from html import escape

from radfan_tools.report.figure import Json, figure
from radfan_tools.report.series import Series
from radfan_tools.sim.summary import Summary

_STYLE = """
body { font-family: system-ui, sans-serif; margin: 1.5em auto; max-width: 85em; padding: 0 1em; }
h1 { font-size: 1.5em; margin-bottom: .2em; }
p, dt { color: #555; }
dl { display: flex; flex-wrap: wrap; gap: .6em; }
dl div { background: #f3f4f6; border-radius: .4em; padding: .6em .9em; }
dt { font-size: .8em; }
dd { font-weight: 600; margin: 0; }
"""
_PRINTED_STYLE = """
body { max-width: 175mm; }
th, td { text-align: left; padding: .15em 1em .15em 0; border-bottom: .5pt solid #bbb; }
table { border-collapse: collapse; width: 100%; }
#chart { break-inside: avoid; }
"""


def render_page(title: str, basis: str, summary: Summary, series: Series) -> str:
    """`basis` says where the figures come from."""
    words = f"<p>{escape(basis)} Drag across the chart to zoom, and double-click to go back.</p>"
    return page_of(title, words + tiles(summary.figures()), figure(series))


def tiles(figures: Mapping[str, str]) -> str:
    pairs = (f"<div><dt>{escape(n)}</dt><dd>{escape(v)}</dd></div>" for n, v in figures.items())
    return f"<dl>{''.join(pairs)}</dl>"


def page_of(title: str, body: str, drawn: Json | None, printed: bool = False) -> str:
    """`body` is HTML, which goes above the chart. A `printed` page is as narrow as paper."""
    import plotly.io  # Only a page needs it, and a browser has the library itself.

    chart = drawn and plotly.io.to_html(
        drawn,
        validate=False,
        full_html=False,
        include_plotlyjs=True,
        div_id="chart",
        config={
            "displaylogo": False,
            "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
        },
    )
    key = (
        "".join(f"<li>{escape(line)}</li>" for line in drawn["layout"].get("meta", ()))
        if drawn
        else ""
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>{_STYLE}{_PRINTED_STYLE * printed}</style>
<h1>{escape(title)}</h1>
{body}
{chart or ""}
{key and f"<p>The dotted lines:</p><ul>{key}</ul>"}
</html>
"""
