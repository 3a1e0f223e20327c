"""Runs workloads on this controller, and on the Go controller if given one, and prints a table for each."""

import argparse
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from harness import Cluster, World, control_plane, rbac
from harness.cloud import Cloud, RealCloud, simulated
from harness.world import daemon_binary
from lab.openstack import lifecycle
from lab.openstack.layout import Lab

from . import chart, markdown, readme, report, soak
from .phases import Figures, Run
from .testbed import Testbed
from .workloads import GO_DEFAULTS, GO_TUNED, LAYOUTS, OURS, TUNING, WORKLOADS, Workload

_CONTENDERS = {"ours": OURS, "go-tuned": GO_TUNED, "go-defaults": GO_DEFAULTS}
_SIZES = ("nodes", "services", "other_servers", "pool_size", "probes")
_SECONDS = ("create_delay", "update_delay", "afterwards", "idle", "soak", "patience")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("workloads", nargs="+", choices=WORKLOADS)
    parser.add_argument("--go", type=Path, help="the Go controller's binary")
    parser.add_argument("--contenders", nargs="+", choices=_CONTENDERS, help="default: all that there is a binary for")
    parser.add_argument(
        "--record", action="store_true", help="write the tables and the charts into docs/ and the README"
    )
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


@contextmanager
def new_testbed(workload: Workload, clouds: int = 1) -> Iterator[tuple[Testbed, Cluster]]:
    """On new clouds and a new control plane."""
    directory = new_directory()
    print(f"{workload.name}: logs in {directory}", file=sys.stderr)
    with ExitStack() as cleanup:
        (directory / "kube").mkdir()
        cluster = Cluster(cleanup.enter_context(control_plane.running(directory / "kube")), rbac.GO)
        world = World(open_cloud(workload, directory, cleanup), lambda: cluster, directory, cleanup)
        yield Testbed(world, workload, clouds), cluster


def measure_layout(workload: Workload, layout: str) -> Figures:
    with new_testbed(workload, LAYOUTS[layout]) as (testbed, cluster):
        return Run(testbed, cluster, None, ()).measure()


def measure_soak(workload: Workload) -> str:
    with new_testbed(workload) as (testbed, cluster):
        return soak.table(soak.Soak(testbed, cluster).run(), workload.soak)


def conditions(workload: Workload, load: float) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    build = "a release" if "release" in daemon_binary().parts else "an unoptimised"
    others = f" and {workload.other_servers:,} other servers" if workload.other_servers else ""
    latency = f", {workload.latency * 1000:g} ms a call" if workload.latency else ""
    workers = f" on each of a service's {workload.workers} workers" if workload.workers else ""
    cores = f"{len(os.sched_getaffinity(0))} cores ({processor[1] if processor else os.uname().machine})"
    return (
        f"{workload.nodes:,} Nodes, {workload.services:,} Services{others}; "
        f"{workload.create_delay:g} s to create a load balancer, {workload.update_delay:g} s to change one"
        f"{latency}{workers}.\n"
        f"One run of {build} build on {time.strftime('%Y-%m-%d')}: "
        f"{cores}, {memory:.0f} GiB, load average {load:.1f} at the start."
    )


def main() -> None:
    arguments = parse_arguments()
    # As an exception, so that a terminated run still ends what it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = vars(arguments)
    overrides = {name: options[name] for name in _SIZES + _SECONDS if options[name] is not None}
    contenders = [_CONTENDERS[contender] for contender in arguments.contenders]
    measured: dict[str, dict[str, Figures]] = {}
    for name in arguments.workloads:
        workload = replace(WORKLOADS[name], **overrides)
        load_in_last_minute, _, _ = os.getloadavg()
        setting = conditions(workload, load_in_last_minute)
        if workload.soak:
            publish(name, f"{setting}\n\n{measure_soak(workload)}", None, arguments.record)
            continue
        if workload.compares_layouts:
            results = {layout: measure_layout(workload, layout) for layout in LAYOUTS}
        else:
            # Go's defaults are compared on the real services alone, as they would take hours at the larger sizes.
            chosen = [it for it in contenders if workload.real or it != GO_DEFAULTS]
            results = measured[name] = measure(workload, chosen, arguments.go, new_directory())
        if name == "large" and OURS in measured.get("simulated", {}):
            results[report.SMALLER] = measured["simulated"][OURS]
        publish(name, f"{setting}\n\n{report.table(workload, results)}", chart.svg(workload, results), arguments.record)


def publish(name: str, text: str, picture: str | None, record: bool) -> None:
    print(f"\n{text}\n", flush=True)
    if not record:
        return
    if picture:
        file = readme.BENCHMARK.with_name(f"benchmark-{name}.svg")
        file.write_text(picture)
        text += f"\n\n![The main figures as bars]({file.name})"
    markdown.splice(readme.BENCHMARK, name, text)
    markdown.splice(readme.README, "speed", readme.table())


main()
