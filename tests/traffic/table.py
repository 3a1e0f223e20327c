"""Writes the benchmark's table of lost connections: `python -m traffic.table OURS.json GO.json`."""

import json
import sys
from pathlib import Path

from bench.markdown import splice
from harness.chart import REPOSITORY

from .results import Result

_COLUMNS = [("ovn", "ours"), ("ovn", "Go"), ("amphora", "ours"), ("amphora", "Go")]


def cell(result: Result | None) -> str:
    if not result:
        return ""
    parts = [f"{result.failed}/{result.opened}"]
    if result.failed:
        parts.append(f"{result.longest_gap:.1f} s")
    if result.broken:
        parts.append(f"{result.broken} long")
    if not result.finished:
        parts.append("unfinished")
    return ", ".join(parts)


def table(ours: list[Result], go: list[Result]) -> str:
    results = {(result.title, result.provider, "ours"): result for result in ours}
    results |= {(result.title, result.provider, "Go"): result for result in go}
    rows = [["Scenario", *(f"`{provider}`, {controller}" for provider, controller in _COLUMNS)], ["---"] * 5]
    for title in dict.fromkeys(result.title for result in ours):
        cells = [cell(results.get((title, provider, controller))) for provider, controller in _COLUMNS]
        rows.append([title, *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def load(path: str) -> list[Result]:
    return [Result(**fields) for fields in json.loads(Path(path).read_text())]


if __name__ == "__main__":
    splice(REPOSITORY / "docs/explanation/benchmark.md", "traffic", table(load(sys.argv[1]), load(sys.argv[2])))
