"""Writes the table of lost connections into docs/benchmark.md: `python -m traffic.table OURS.json GO.json`."""

import json
import sys
from pathlib import Path

from bench.report import splice
from harness.chart import REPOSITORY

from .results import Result

_COLUMNS = [(provider, controller) for provider in ("ovn", "amphora") for controller in ("ours", "Go")]


def cell(result: Result | None) -> str:
    if not result:
        return ""
    lost = f"{result.failed}/{result.opened}" + (f", {result.longest_gap:.1f} s" if result.failed else "")
    return lost + (f", {result.broken} long" if result.broken else "") + ("" if result.finished else ", unfinished")


def table(ours: list[Result], go: list[Result]) -> str:
    results = {(one.title, one.provider, "ours"): one for one in ours}
    results |= {(one.title, one.provider, "Go"): one for one in go}
    rows = [["Scenario", *(f"`{provider}`, {controller}" for provider, controller in _COLUMNS)], ["---"] * 5]
    for title in dict.fromkeys(one.title for one in ours):
        rows.append([title, *(cell(results.get((title, *column))) for column in _COLUMNS)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def load(path: str) -> list[Result]:
    return [Result(**fields) for fields in json.loads(Path(path).read_text())]


if __name__ == "__main__":
    splice(REPOSITORY / "docs/benchmark.md", "traffic", table(load(sys.argv[1]), load(sys.argv[2])))
