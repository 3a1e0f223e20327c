"""The figures as a Markdown table, with each target and whether it holds."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from . import markdown
from .phases import Figures
from .workloads import GO_DEFAULTS, GO_TUNED, ONE_CLOUD, OURS, PORTS, TEN_CLOUDS, Workload

LIMIT = "Limit"
# The figures of the workload `simulated`, beside those of `large` from the same run.
SMALLER = "Ours with 500 Nodes"
_UNITS = {
    "seconds": "s",
    "cpu": "s",
    "simulator_cpu": "s",
    "memory": "MiB",
    "median_slowdown": "×",
    "tail_slowdown": "×",
}
_PHASES = ("nodes", "services", "new_node", "busy", "afterwards", "idle", "restart")


@dataclass(frozen=True)
class Target:
    text: str
    bound: Callable[[dict[str, float]], float]
    """The most that we may take, given the other columns of the row. KeyError if one that it needs is missing."""


def _at_most(text: str, most: float) -> Target:
    return Target(text, lambda _: most)


def _share_of_go(text: str, divisor: int) -> Target:
    return Target(f"{text} of Go's", lambda row: min(row[GO_TUNED], row.get(GO_DEFAULTS, math.inf)) / divisor)


def _times(factor: float, column: str, name: str) -> Target:
    return Target(f"{factor:g}× {name}", lambda row: factor * row[column])


def _times_go(factor: float) -> Target:
    return _times(factor, GO_TUNED, "Go's")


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
        if math.isnan(value):
            return "no burst"
        if self.quantity not in _UNITS:
            return f"{value:,.0f}"
        if value < 1 or _UNITS[self.quantity] == "×":
            decimals = 2
        elif value < 100:
            decimals = 1
        else:
            decimals = 0
        return f"{value:,.{decimals}f} {_UNITS[self.quantity]}"


def _targets(workload: Workload) -> dict[str, tuple[Target, ...]]:
    """By "phase quantity"."""
    near_limit = _times(1.25, LIMIT, "the limit")
    in_proportion = _times(12, SMALLER, "the smaller size")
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
            "nodes seconds": (_times_go(0.6),),
            "services seconds": (_times_go(0.22), _times(1.15, LIMIT, "the limit")),
            "new_node seconds": (_times_go(0.2),),
            "busy seconds": (_at_most("1 s", 1),),
            "idle calls": (_times_go(0.02),),
            "restart seconds": (_times_go(0.15),),
            "restart cloud_writes": (_at_most("0", 0),),
            "restart kubernetes_writes": (_at_most("0", 0),),
            "total cpu": (_times_go(0.1),),
            "total memory": (_times_go(0.33),),
        },
        "large": {
            **{f"{phase} {cost}": (in_proportion,) for phase in _PHASES for cost in ("seconds", "calls", "cpu")},
            "total memory": (_at_most("192 MiB", 192),),
            "heartbeats plans": (_at_most("0", 0),),
        },
        "neighbour": {
            f"{phase} {quantity}": (_at_most("2×", 2),)
            for phase in _PHASES
            for quantity in ("median_slowdown", "tail_slowdown")
        },
        "clouds": {"total memory": (Target("twice one cloud's", lambda row: 2 * row[ONE_CLOUD]),)},
    }
    return targets[workload.name] | {"drift seconds": (_at_most("60 s", 60),)}


def rows(workload: Workload) -> list[Row]:
    targets = _targets(workload)

    def row(label: str, phase: str, quantity: str, charted: bool = False) -> Row:
        return Row(label, phase, quantity, targets.get(f"{phase} {quantity}", ()), charted)

    def phase(label: str, name: str) -> list[Row]:
        if workload.workers:
            details = {
                "median_slowdown": "the other tenant's latency, median",
                "tail_slowdown": "the other tenant's latency, 95th percentile",
            }
        else:
            details = {"calls": "OpenStack calls", "kubernetes_writes": "Kubernetes writes", "cpu": "CPU"}
        if workload.name in ("simulated", "large"):
            details["simulator_cpu"] = "the simulator's CPU"
        return [row(label, name, "seconds", charted=True), *(row(f"…{it}", name, key) for key, it in details.items())]

    bursts = [
        *phase(f"{workload.nodes:,} Nodes are initialised and routed", "nodes"),
        *phase(f"{workload.services:,} Services have addresses", "services"),
        *phase(f"A new Node is in its {workload.services_of_a_new_node * len(PORTS):,} pools", "new_node"),
    ]
    restart = phase("A restart is settled", "restart")
    if workload.workers:
        return [*bursts, *restart]
    return [
        *bursts,
        row("A Node is initialised meanwhile, 99th percentile", "busy", "seconds"),
        row("…OpenStack calls", "busy", "calls"),
        row("…CPU", "busy", "cpu"),
        row(f"OpenStack calls in the {workload.afterwards:g} s after the last change", "afterwards", "calls"),
        row("…CPU", "afterwards", "cpu"),
        row(f"Idle OpenStack calls in {workload.idle:g} s", "idle", "calls", charted=True),
        row("…CPU", "idle", "cpu"),
        *restart,
        row("…OpenStack writes", "restart", "cloud_writes"),
        row("A deleted member is put back", "drift", "seconds"),
        row("Plans caused by Node heartbeats", "heartbeats", "plans"),
        row("CPU in all", "total", "cpu"),
        row("Peak memory", "total", "memory", charted=True),
    ]


def _verdict(target: Target, values: dict[str, float], judged: str) -> str:
    if math.isnan(values.get(judged, 0)):
        return f"{target.text}: not compared"
    try:
        is_met = math.isfinite(values[judged]) and values[judged] <= target.bound(values)
    except KeyError:
        return f"{target.text}: not compared"
    return f"{target.text}: {markdown.verdict(is_met)}"


def table(workload: Workload, results: dict[str, Figures]) -> str:
    judged = TEN_CLOUDS if workload.compares_layouts else OURS
    lines = [["", *results, "Target: at most"]]
    for row in rows(workload):
        values = row.values(results)
        if values:
            cells = [row.format(values[name]) if name in values else "" for name in results]
            lines.append([row.label, *cells, "; ".join(_verdict(target, values, judged) for target in row.targets)])
    return markdown.table(lines)
