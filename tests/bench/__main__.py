"""Runs workloads on this controller, and on the Go controller if given one, and prints a table for each."""

import argparse
import os
import re
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from harness import Cluster, World, control_plane, rbac
from harness.cloud import Cloud, RealCloud, simulated
from harness.world import daemon_binary
from lab.openstack import lifecycle
from lab.openstack.layout import Lab

from . import chart, report
from .phases import Figures, Run
from .testbed import Testbed
from .workloads import GO_DEFAULTS, GO_TUNED, LAYOUTS, OURS, TUNING, WORKLOADS, Workload

_DOCS = Path(__file__).resolve().parents[2] / "docs"
_CONTENDERS = {"ours": OURS, "go-tuned": GO_TUNED, "go-defaults": GO_DEFAULTS}
_SIZES = ("nodes", "services", "other_servers", "pool_size", "probes")
_SECONDS = ("create_delay", "update_delay", "afterwards", "idle", "patience")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("workloads", nargs="+", choices=WORKLOADS)
    parser.add_argument("--go", type=Path, help="the Go controller's binary")
    parser.add_argument("--contenders", nargs="+", choices=_CONTENDERS, help="default: all that there is a binary for")
    parser.add_argument("--record", action="store_true", help="write the table and the chart into docs/")
    for name in _SIZES:
        parser.add_argument("--" + name.replace("_", "-"), type=int, metavar="N", help="instead of the workload's")
    for name in _SECONDS:
        parser.add_argument(
            "--" + name.replace("_", "-"), type=float, metavar="SECONDS", help="instead of the workload's"
        )
    arguments = parser.parse_args()
    if not arguments.contenders:
        arguments.contenders = list(_CONTENDERS) if arguments.go else ["ours"]
    if arguments.contenders != ["ours"] and not (arguments.go and arguments.go.is_file()):
        parser.error("--go must name the Go controller's binary")
    return arguments


def new_directory() -> Path:
    return Path(tempfile.mkdtemp(prefix="bench-"))


def open_cloud(workload: Workload, directory: Path, cleanup: ExitStack) -> Cloud:
    if not workload.real:
        return cleanup.enter_context(simulated(directory / "simulator.log"))
    running = os.environ.get("OCCM_LAB_DIR")
    if running:
        return RealCloud(Lab.load(Path(running)))
    (directory / "openstack").mkdir()
    return RealCloud(cleanup.enter_context(lifecycle.running(directory / "openstack")))


def measure(workload: Workload, contenders: list[str], go: Path | None, directory: Path) -> dict[str, Figures]:
    results: dict[str, Figures] = {}
    with ExitStack() as cleanup:
        # Each contender gets a new control plane, which ends with its turn.
        turn = cleanup.enter_context(ExitStack())

        def new_cluster() -> Cluster:
            plane_directory = Path(tempfile.mkdtemp(prefix="kube-", dir=directory))
            plane = turn.enter_context(control_plane.running(plane_directory))
            return Cluster(plane, rbac.GO)

        servers = workload.nodes + workload.other_servers
        print(f"{workload.name}: booting {servers:,} servers; logs in {directory}", file=sys.stderr)
        world = World(open_cloud(workload, directory, cleanup), new_cluster, directory, cleanup)
        testbed = Testbed(world, workload)
        limits = testbed.limits()
        for name in contenders:
            if results:
                testbed.clear()
            print(f"{workload.name}: {name}", file=sys.stderr)
            with turn:
                binary = go.resolve() if go and name != OURS else None
                flags = TUNING if name == GO_TUNED else ()
                results[name] = Run(testbed, new_cluster(), binary, flags).measure()
    results[report.LIMIT] = {phase: {"seconds": seconds} for phase, seconds in limits.items()}
    return results


def measure_layout(workload: Workload, layout: str, directory: Path) -> Figures:
    """On new clouds and a new control plane."""
    print(f"{workload.name}: {layout}; logs in {directory}", file=sys.stderr)
    with ExitStack() as cleanup:
        (directory / "kube").mkdir()
        cluster = Cluster(cleanup.enter_context(control_plane.running(directory / "kube")), rbac.GO)
        world = World(open_cloud(workload, directory, cleanup), lambda: cluster, directory, cleanup)
        return Run(Testbed(world, workload, LAYOUTS[layout]), cluster, None, ()).measure()


def conditions(workload: Workload, load: float) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    build = "a release" if "release" in daemon_binary().parts else "an unoptimised"
    others = f" and {workload.other_servers:,} other servers" if workload.other_servers else ""
    latency = f", {workload.latency * 1000:g} ms a call" if workload.latency else ""
    cores = f"{len(os.sched_getaffinity(0))} cores ({processor[1] if processor else os.uname().machine})"
    return (
        f"{workload.nodes:,} Nodes, {workload.services:,} Services{others}; "
        f"{workload.create_delay:g} s to create a load balancer, {workload.update_delay:g} s to change one{latency}.\n"
        f"One run of {build} build on {time.strftime('%Y-%m-%d')}: "
        f"{cores}, {memory:.0f} GiB, load average {load:.1f} at the start."
    )


def main() -> None:
    arguments = parse_arguments()
    # As an exception, so that a terminated run still ends what it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = vars(arguments)
    overrides = {name: options[name] for name in _SIZES + _SECONDS if options[name] is not None}
    for name in arguments.workloads:
        workload = replace(WORKLOADS[name], **overrides)
        load_in_last_minute, _, _ = os.getloadavg()
        setting = conditions(workload, load_in_last_minute)
        if workload.compares_layouts:
            results = {layout: measure_layout(workload, layout, new_directory()) for layout in LAYOUTS}
        else:
            contenders = [_CONTENDERS[contender] for contender in arguments.contenders]
            results = measure(workload, contenders, arguments.go, new_directory())
        text = f"{setting}\n\n{report.table(workload, results)}"
        print(f"\n{text}\n", flush=True)
        if arguments.record:
            picture = f"benchmark-{name}.svg"
            (_DOCS / picture).write_text(chart.svg(workload, results))
            report.splice(_DOCS / "benchmark.md", name, f"{text}\n\n![The main figures as bars]({picture})")


main()
