"""The README's table: the benchmark's main rows, and every row in which the Go controller is ahead."""

import math
from pathlib import Path

from . import markdown
from .workloads import GO_TUNED, OURS

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
BENCHMARK = ROOT / "docs/explanation/benchmark.md"
_HEADINGS = {
    "simulated": "On the simulator",
    "real": "On the real services",
    "large": "With 5,000 Nodes and 1,000 Services",
    "neighbour": "In a cloud with few workers",
}
_MAIN_ROWS = ("are initialised and routed", "have addresses", "A new Node", "A restart", "Idle", "CPU in", "Peak")
_WITH_MAIN_ROWS = ("simulated", "real")


def _figure(cell: str) -> float:
    return math.inf if cell.startswith("not done") else float(cell.split()[0].replace(",", ""))


def _label_of_a_detail(phase: str, detail: str) -> str:
    return phase.replace("OpenStack calls", detail) if "OpenStack calls" in phase else f"{phase}: {detail}"


def rows(section: str, with_main_rows: bool) -> list[list[str]]:
    heading, *body = markdown.lines_of_table(section)
    if GO_TUNED not in heading:
        return []
    chosen = []
    phase = ""
    for line in body:
        label, ours, go = line[0], line[heading.index(OURS)], line[heading.index(GO_TUNED)]
        is_a_detail = label.startswith("…")
        if not is_a_detail:
            phase = label
        # The simulator's own cost is there to be checked, and is no result.
        if {ours, go} & {"", "no burst"} or "simulator" in label:
            continue
        if _figure(go) < _figure(ours):
            chosen.append([_label_of_a_detail(phase, label[1:]) if is_a_detail else label, ours, f"**{go}**"])
        elif with_main_rows and not is_a_detail and any(words in label for words in _MAIN_ROWS):
            chosen.append([label, ours, go])
    return chosen


def table() -> str:
    lines = [["", OURS, GO_TUNED]]
    for name, heading in _HEADINGS.items():
        if chosen := rows(markdown.section(BENCHMARK, name), name in _WITH_MAIN_ROWS):
            lines += [[f"*{heading}*", "", ""], *chosen]
    return markdown.table(lines)
