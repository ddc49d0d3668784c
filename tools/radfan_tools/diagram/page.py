"""The wiring sheet as one web page, to print on A4 or Letter."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from radfan_tools.diagram.words import READY_MADE, Place

TICK = "\N{BALLOT BOX}"

_PRINTED_SCALE = 0.68
_NARROW_PT = 430  # As it is drawn. Half a page shrinks it a little further.
# The margins leave 180 mm, which fits both papers.
_STYLE = """
@page { margin: 14mm 15mm; }
body { font: 10pt/1.35 Arial, Helvetica, sans-serif; color: black; background: white;
       max-width: 180mm; margin: 0 auto; overflow-wrap: anywhere; }
@media screen { body { padding: 1em; } }
@media screen and (min-width: 1000px) { body { zoom: 1.3; } }
h1 { font-size: 17pt; margin: 0; }
h2 { font-size: 13pt; margin: 1.1em 0 .3em; border-bottom: 1.5pt solid; break-after: avoid; }
h3 { font-size: 10.5pt; margin: .7em 0 .15em; break-after: avoid; }
p, ul { margin: .25em 0; }
.warning { border: 1.5pt solid #b3261e; padding: .3em .6em; font-weight: bold; }
figure { margin: 0; break-inside: avoid; border-bottom: .5pt solid #bbb; padding-bottom: .3em; }
svg { max-width: 100%; height: auto; vertical-align: middle; overflow: visible; }
@media screen and (max-width: 700px) { figure { overflow-x: auto; } svg { max-width: none; } }
table { border-collapse: collapse; width: 100%; font-size: 9pt; }
th, td { text-align: left; vertical-align: top; padding: .15em .4em;
         border-bottom: .5pt solid #bbb; overflow-wrap: break-word; white-space: pre-line; }
tr { break-inside: avoid; }
td:first-child { width: 1%; white-space: nowrap; }
.short { font-size: 9pt; line-height: 1.25; }
.short h2 { font-size: 11.5pt; margin-top: .7em; }
.short h3 { font-size: 9.5pt; margin-top: .45em; }
.short table { font-size: 8.5pt; }
.short td, .short th { padding: .08em .4em; }
@media print, (min-width: 700px) {
  .short .narrow { display: inline-block; vertical-align: top; width: 48.5%; margin-right: 1%; }
}
"""


def heading(title: str, level: int = 2) -> str:
    return f"<h{level}>{escape(title)}</h{level}>"


def paragraph(words: str) -> str:
    return f"<p>{escape(words)}</p>" if words else ""


def _with_code(words: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(words))


def bullets(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{_with_code(line)}</li>' for line in lines)}</ul>"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>\n"

    return (
        f"<table><thead>{row('th', headings)}</thead>{''.join(row('td', r) for r in rows)}</table>"
    )


def _inline(svg: str) -> str:
    def scaled(match: re.Match[str]) -> str:
        return f'{match[1]}="{float(match[2]) * _PRINTED_SCALE:.0f}pt"'

    return re.sub(r'(width|height)="([\d.]+)pt"', scaled, svg[svg.index("<svg") :], count=2)


def figure(title: str, note: str, pictures: Sequence[str]) -> str:
    drawn = " ".join(map(_inline, pictures))
    widths_pt = [float(re.findall(r'width="([\d.]+)pt"', svg)[0]) for svg in pictures]
    kind = ' class="narrow"' if max(widths_pt) <= _NARROW_PT else ""
    return f"<figure{kind}>{heading(title, 3)}{paragraph(note)}{drawn}</figure>"


def page(title: str, subtitle: str, place: Place, sections: Iterable[str]) -> str:
    body = "\n".join(sections)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<body{' class="short"' if place is READY_MADE else ""}>
<h1>{escape(title)}</h1>
{paragraph(subtitle)}
<p class="warning">{escape(place.warning)}</p>
{paragraph(place.unbuilt)}
{body}
</html>
"""
