"""The main figures as an SVG bar chart. Each group of bars has its own scale."""

import math
from html import escape

from .phases import Figures
from .report import LIMIT, SMALLER, rows
from .workloads import GO_DEFAULTS, GO_TUNED, ONE_CLOUD, OURS, TEN_CLOUDS, Workload

_COLOURS = {OURS: "#c8501e", GO_TUNED: "#3a87ad", GO_DEFAULTS: "#9cc3d6", LIMIT: "#b4b4b4"}
_COLOURS |= {TEN_CLOUDS: _COLOURS[OURS], ONE_CLOUD: _COLOURS[LIMIT]}
_WIDTH = 680
_BARS_AT = 130
_LONGEST_BAR = 460
_LINE = 20


def svg(workload: Workload, results: dict[str, Figures]) -> str:
    shapes = []
    y = 8
    for row in rows(workload):
        values = row.values(results)
        values.pop(SMALLER, None)
        if not row.charted or not values:
            continue
        y += _LINE
        shapes.append(f'<text x="12" y="{y}" font-weight="bold">{escape(row.label)}</text>')
        finite = [value for value in values.values() if value != math.inf]
        scale = _LONGEST_BAR / (max(finite, default=0) or 1)
        for name, value in values.items():
            y += _LINE
            length = 0 if value == math.inf else max(1, round(value * scale))
            shapes += [
                f'<text x="{_BARS_AT - 8}" y="{y}" text-anchor="end">{name}</text>',
                f'<rect x="{_BARS_AT}" y="{y - 12}" width="{length}" height="15" fill="{_COLOURS[name]}"/>',
                f'<text x="{_BARS_AT + length + 6}" y="{y}">{row.format(value)}</text>',
            ]
        y += _LINE // 2
    frame = f'width="{_WIDTH}" height="{y + 8}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {frame} font-family="sans-serif" font-size="13" fill="#222">'
    return "\n".join([opening, f'<rect {frame} fill="#fff"/>', *shapes, "</svg>", ""])
