"""The page around the figure."""

from html import escape

from radfan_tools.report.figure import figure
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


def render_page(title: str, basis: str, summary: Summary, series: Series) -> str:
    """`basis` says where the figures come from."""
    import plotly.io  # Only a page needs it, and a browser has the library itself.

    chart = plotly.io.to_html(
        figure(series),
        validate=False,
        full_html=False,
        include_plotlyjs=True,
        div_id="chart",
        config={
            "displaylogo": False,
            "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
        },
    )
    figures = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>"
        for name, value in summary.figures().items()
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
<p>{escape(basis)} Drag across the chart to zoom, and double-click to go back.</p>
<dl>{figures}</dl>
{chart}
</html>
"""
