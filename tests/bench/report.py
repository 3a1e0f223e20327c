"""The figures as a Markdown table, with each target and whether it holds."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .phases import Figures
from .workloads import GO_DEFAULTS, GO_TUNED, ONE_CLOUD, OURS, PORTS, TEN_CLOUDS, Workload

LIMIT = "Limit"
_UNITS = {"seconds": "s", "cpu": "s", "memory": "MiB"}


@dataclass(frozen=True)
class Target:
    text: str
    bound: Callable[[dict[str, float]], float]
    """The most that we may take, given the other columns of the row. KeyError if one that it needs is missing."""


def _at_most(text: str, most: float) -> Target:
    return Target(text, lambda _: most)


def _share_of_go(text: str, divisor: int) -> Target:
    return Target(f"{text} of Go's", lambda row: min(row[GO_TUNED], row.get(GO_DEFAULTS, math.inf)) / divisor)


@dataclass(frozen=True)
class Row:
    label: str
    phase: str
    quantity: str
    targets: tuple[Target, ...] = ()
    charted: bool = False

    def values(self, results: dict[str, Figures]) -> dict[str, float]:
        found = {name: figures.get(self.phase, {}).get(self.quantity) for name, figures in results.items()}
        return {name: value for name, value in found.items() if value is not None}

    def format(self, value: float) -> str:
        if value == math.inf:
            return "not done"
        if self.quantity not in _UNITS:
            return f"{value:,.0f}"
        if value < 1:
            decimals = 2
        elif value < 100:
            decimals = 1
        else:
            decimals = 0
        return f"{value:,.{decimals}f} {_UNITS[self.quantity]}"


def _targets(workload: Workload) -> dict[str, tuple[Target, ...]]:
    """By "phase quantity"."""
    near_limit = Target("1.25× the limit", lambda row: 1.25 * row[LIMIT])
    twice_as_fast = Target("half of tuned Go's", lambda row: row[GO_TUNED] / 2)
    targets: dict[str, dict[str, tuple[Target, ...]]] = {
        "real": {
            "nodes seconds": (Target("tuned Go's", lambda row: row[GO_TUNED]),),
            "services seconds": (near_limit,),
            "services calls": (_share_of_go("half", 2),),
            "new_node seconds": (near_limit,),
            "new_node calls": (_share_of_go("a third", 3),),
            "idle calls": (_share_of_go("a fifth", 5),),
            "total memory": (_share_of_go("a third", 3),),
        },
        "simulated": {
            "services seconds": (near_limit, twice_as_fast),
            "new_node seconds": (near_limit, twice_as_fast),
            "busy seconds": (_at_most("1 s", 1),),
            "restart seconds": (_at_most("10 s", 10),),
            "restart cloud_writes": (_at_most("0", 0),),
            "restart kubernetes_writes": (_at_most("0", 0),),
            "idle calls": (_share_of_go("a twentieth", 20),),
        },
        "large": {"total memory": (_at_most("256 MiB", 256),), "heartbeats plans": (_at_most("0", 0),)},
        "clouds": {"total memory": (Target("twice one cloud's", lambda row: 2 * row[ONE_CLOUD]),)},
    }
    return targets[workload.name] | {"drift seconds": (_at_most("60 s", 60),)}


def rows(workload: Workload) -> list[Row]:
    targets = _targets(workload)

    def row(label: str, phase: str, quantity: str, charted: bool = False) -> Row:
        return Row(label, phase, quantity, targets.get(f"{phase} {quantity}", ()), charted)

    def phase(label: str, name: str) -> list[Row]:
        costs = [row("…OpenStack calls", name, "calls"), row("…Kubernetes writes", name, "kubernetes_writes")]
        return [row(label, name, "seconds", charted=True), *costs]

    return [
        *phase(f"{workload.nodes:,} Nodes are initialised and routed", "nodes"),
        *phase(f"{workload.services:,} Services have addresses", "services"),
        *phase(f"A new Node is in its {workload.services_of_a_new_node * len(PORTS):,} pools", "new_node"),
        row("A Node is initialised meanwhile, 99th percentile", "busy", "seconds"),
        row(f"OpenStack calls in the {workload.afterwards:g} s after the last change", "afterwards", "calls"),
        row(f"Idle OpenStack calls in {workload.idle:g} s", "idle", "calls", charted=True),
        *phase("A restart is settled", "restart"),
        row("…OpenStack writes", "restart", "cloud_writes"),
        row("…with `--openstack-api-qps=0`", "uncapped", "seconds"),
        row("A deleted member is put back", "drift", "seconds"),
        row("Plans caused by Node heartbeats", "heartbeats", "plans"),
        row("CPU in all", "total", "cpu"),
        row("Peak memory", "total", "memory", charted=True),
    ]


def _verdict(target: Target, values: dict[str, float], judged: str) -> str:
    try:
        is_met = values[judged] <= target.bound(values)
    except KeyError:
        return f"{target.text}: not compared"
    return f"{target.text}: {'met' if is_met else '**missed**'}"


def table(workload: Workload, results: dict[str, Figures]) -> str:
    judged = TEN_CLOUDS if workload.compares_layouts else OURS
    lines = [["", *results, "Target: at most"]]
    for row in rows(workload):
        values = row.values(results)
        if values:
            cells = [row.format(values[name]) if name in values else "" for name in results]
            lines.append([row.label, *cells, "; ".join(_verdict(target, values, judged) for target in row.targets)])
    return _markdown(lines)


def _markdown(lines: list[list[str]]) -> str:
    """The first line is the heading."""
    widths = [max(len(cell) for cell in column) for column in zip(*lines, strict=True)]
    heading, *body = lines
    rule = ["-" * width for width in widths]
    texts = []
    for line in (heading, rule, *body):
        padded = [cell.ljust(width) for cell, width in zip(line, widths, strict=True)]
        texts.append(f"| {' | '.join(padded)} |")
    return "\n".join(texts)


def splice(page: Path, name: str, text: str) -> None:
    """Replaces what lies between this workload's two comments."""
    section = re.compile(f"(<!-- {name}: begin -->\n).*(<!-- {name}: end -->)", re.DOTALL)
    updated, count = section.subn(lambda match: f"{match[1]}{text}\n{match[2]}", page.read_text())
    if count != 1:
        raise RuntimeError(f"{page} has no section for {name}")
    page.write_text(updated)
