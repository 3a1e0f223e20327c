"""A long run in which Nodes and Services keep coming and going, to see that memory and open files stay flat."""

import itertools
import statistics
import sys
import time
from collections import deque
from dataclasses import dataclass

from harness import Cluster, Server
from harness.balancers import notes

from . import markdown, observers
from .testbed import Testbed, in_parallel, pod_cidr
from .workloads import PORTS

_PERIODS = 12
_SECONDS_IN_A_ROUND = 10
# The allocator keeps some of what was freed.
_MOST_MEMORY_GROWTH = 1.05
# Connections come and go with the limit on calls.
_MOST_FILE_GROWTH = 1.25


@dataclass(frozen=True)
class Sample:
    seconds: float
    mebibytes: float
    open_files: int


class Soak:
    """Each round replaces the oldest Node and its server and the oldest Service, and edits another Service."""

    def __init__(self, testbed: Testbed, cluster: Cluster) -> None:
        self.testbed = testbed
        self.cluster = cluster
        self.world = testbed.world
        self.workload = testbed.workload
        self.daemon = testbed.new_daemon(cluster)
        self.servers = deque(testbed.servers[: self.workload.nodes])
        self.services = deque(f"app-{number}" for number in range(self.workload.services))
        self.samples: list[Sample] = []

    def run(self) -> list[Sample]:
        self.testbed.slow_down()
        self.daemon.start()
        in_parallel(lambda entry: self._register(*entry), enumerate(self.servers))
        in_parallel(lambda name: self.cluster.add_service(name, PORTS), self.services)
        self._await_addresses()
        began = time.time()
        for number in itertools.count():
            if time.time() - began >= self.workload.soak:
                break
            self._churn(number)
            time.sleep(max(0, began + (number + 1) * _SECONDS_IN_A_ROUND - time.time()))
            memory = observers.allocated_mebibytes(self.daemon)
            sample = Sample(time.time() - began, memory, observers.open_files(self.daemon))
            self.samples.append(sample)
            print(f"  {sample}", file=sys.stderr)
        # A controller that had stopped working would be flat too.
        self._await_addresses()
        self.world.until_equal("the routes are the Nodes'", self._next_hops, {server.ipv4 for server in self.servers})
        self.world.until_equal("no load balancer is left over", self._count_load_balancers, len(self.services))
        return self.samples

    def _register(self, number: int, server: Server) -> None:
        self.cluster.add_node(server.name, pod_cidrs=[pod_cidr(number)], system_uuid=server.id)

    def _churn(self, number: int) -> None:
        oldest = self.servers.popleft()
        self.cluster.set_ready(oldest.name, False)
        self.testbed.project.delete(oldest)
        self.servers.append(self.testbed.project.boot(f"later-{number}"))
        self._register(self.workload.nodes + number, self.servers[-1])

        self.cluster.delete_service(self.services.popleft())
        self.services.append(f"later-{number}")
        self.cluster.add_service(self.services[-1], PORTS)
        self.cluster.edit_service(self.services[0], annotations=notes({"connection-limit": str(1000 + number)}))

    def _await_addresses(self) -> None:
        self.world.until("each Service has an address", lambda: all(map(self.cluster.ingress, self.services)))

    def _next_hops(self) -> set[str]:
        return {next_hop for _, next_hop in self.testbed.project.routes()}

    def _count_load_balancers(self) -> int:
        return len(self.testbed.project.load_balancers(fields="id"))


def table(samples: list[Sample], seconds: float) -> str:
    """Only the second half is judged, because the controller remembers each deleted Node for an hour."""
    length = seconds / _PERIODS
    periods = [[it for it in samples if start < it.seconds / length <= start + 1] for start in range(_PERIODS)]
    names = [f"{start * length / 60:g} to {(start + 1) * length / 60:g}" for start in range(_PERIODS)]
    memory = [statistics.median(sample.mebibytes for sample in period) for period in periods]
    files = [statistics.median(sample.open_files for sample in period) for period in periods]
    middle = _PERIODS // 2

    def verdict(figures: list[float], most_growth: float) -> str:
        is_flat = max(figures[middle:]) <= most_growth * figures[middle]
        return f"{most_growth}× minutes {names[middle]}: {markdown.verdict(is_flat)}"

    lines = [["Minutes", "Allocated memory", "Open files"]]
    for name, mebibytes, open_files in zip(names, memory, files, strict=True):
        lines.append([name, f"{mebibytes:.1f} MiB", f"{open_files:.0f}"])
    lines.append(["Target: at most", verdict(memory, _MOST_MEMORY_GROWTH), verdict(files, _MOST_FILE_GROWTH)])
    return markdown.table(lines)
