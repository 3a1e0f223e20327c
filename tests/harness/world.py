"""Ties a cloud, clusters and daemons together for one scenario. All that it starts ends with the scenario.

Time is counted in the daemon's inventory refreshes, not in seconds, so a slow machine only makes a scenario slower.
"""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_network
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from lab import ports

from . import chart, rbac, waiting
from .account import Account
from .cloud import Cloud, SimulatedCloud, simulated
from .cloud_conf import Sections
from .cluster import PROBLEM, Cluster
from .daemon import Daemon
from .project import Project, Server
from .records import annotations_in_effect
from .relay import Relay
from .rest import Json, Rest

T = TypeVar("T")

CLUSTER_CIDR = "10.128.0.0/11,fd00:10:244::/48"
LOAD_BALANCER_ID = "loadbalancer.openstack.org/load-balancer-id"


def daemon_binary() -> Path:
    target = Path(os.environ.get("CARGO_TARGET_DIR") or chart.REPOSITORY / "target")
    binary = Path(os.environ.get("OCCM_BINARY") or target / "debug/openstack-cloud-controller-manager").resolve()
    if not binary.exists():
        raise RuntimeError(f"{binary} does not exist; run `cargo build`, or set OCCM_BINARY")
    return binary


@dataclass(frozen=True)
class Worker:
    """A server and its Node."""

    name: str
    server: Server
    pod_cidr: str


class World:
    def __init__(self, cloud: Cloud, new_cluster: Callable[[], Cluster], directory: Path, cleanup: ExitStack) -> None:
        self.cloud = cloud
        self.dir = directory
        self.daemons: list[Daemon] = []
        self.under_chart_rbac = False
        self._rate_limit_flags: list[str] = []
        self._new_cluster = new_cluster
        self._cleanup = cleanup
        self._pod_cidrs = (str(subnet) for subnet in ip_network("10.128.0.0/11").subnets(new_prefix=24))
        # The first is that of the first cloud.
        self._public_cidrs = map(str, islice(ip_network("172.24.0.0/13").subnets(new_prefix=22), 1, None))

    # The cloud and the cluster

    @cached_property
    def cluster(self) -> Cluster:
        return self.new_cluster()

    @cached_property
    def project(self) -> Project:
        return self.new_project()

    @property
    def admin(self) -> Account:
        return self.cloud.admin

    @property
    def simulator(self) -> Rest:
        """The simulator's control API, for scenarios marked `simulator_only`."""
        if not isinstance(self.cloud, SimulatedCloud):
            raise RuntimeError("mark this scenario simulator_only")
        return self.cloud.control

    def new_cluster(self) -> Cluster:
        return self._new_cluster()

    def new_cloud(self, region: str = "RegionTwo") -> SimulatedCloud:
        """Another simulator, with its own Keystone. It has the first one's profile until it `become`s another."""
        public_cidr = next(self._public_cidrs)
        log = self.dir / f"simulator-{public_cidr.partition('/')[0]}.log"
        cloud = self._cleanup.enter_context(simulated(log, region, public_cidr))
        cloud.take_on(self.cloud.profile)
        return cloud

    def new_region(self, project: Project, region: str = "RegionTwo") -> Project:
        """The project in a further region of its Keystone. Only later logins have that region in their catalog."""
        if not isinstance(project.cloud, SimulatedCloud):
            raise RuntimeError("mark this scenario simulator_only")
        return project.in_region(project.cloud.add_region(region, next(self._public_cidrs)))

    def new_project(self, cloud: Cloud | None = None) -> Project:
        project = Project(cloud or self.cloud)
        if project.cloud.is_real:
            # Releases Octavia's threads from any long delay.
            self._cleanup.callback(project.reset_behaviour)
        return project

    def relay(self, url: str) -> Relay:
        relay = Relay(url)
        self._cleanup.callback(relay.close)
        return relay

    def free_port(self) -> int:
        return self._cleanup.enter_context(ports.reserved())

    def join(
        self, *names: str, cluster: Cluster | None = None, project: Project | None = None, **node: Any
    ) -> list[Worker]:
        """Boots a server for each name and registers its Node, uninitialized, with an IPv4 pod CIDR."""
        servers = (project or self.project).boot_all(names)
        return [self.register(server, cluster=cluster, **node) for server in servers]

    def register(self, server: Server, cluster: Cluster | None = None, **node: Any) -> Worker:
        """The same for a server that has been booted."""
        worker = Worker(server.name, server, next(self._pod_cidrs))
        (cluster or self.cluster).add_node(worker.name, pod_cidrs=[worker.pod_cidr], **node)
        return worker

    def address(self, service: str, cluster: Cluster | None = None) -> str:
        """Waits until the Service has an address, and returns it."""
        __tracebackhide__ = True
        ingress = self.until(f"Service {service} has an address", lambda: (cluster or self.cluster).ingress(service))
        return str(ingress[0].get("ip") or ingress[0]["hostname"])

    def node_problem(self, name: str, reason: str) -> str:
        """Waits for the Event and for the condition, without which a restart repeats the Event. Returns the message."""
        __tracebackhide__ = True

        def reported() -> str:
            message = str(self.cluster.events(name, reason)[0]["message"])
            assert message in self.cluster.condition(self.cluster.node(name), PROBLEM)["message"]
            return message

        return self.until(f"Node {name} has the problem {reason}", reported)

    def load_balancer(self, service: str, cluster: Cluster | None = None, project: Project | None = None) -> Json:
        """The tree of the load balancer that the Service records. See `Project.load_balancer`."""
        annotations = annotations_in_effect((cluster or self.cluster).service(service))
        return (project or self.project).load_balancer(annotations[LOAD_BALANCER_ID])

    # Daemons

    @property
    def quick_refresh(self) -> str:
        """The flag. A refresh costs the real services half a second, and more of them starve the writes."""
        return f"--cloud-resync-period={8 if self.cloud.is_real else 2}s"

    def slow_down_writes(self) -> None:
        """Leaves more time between two writes than between two polls, so a test that awaits the wrong one fails."""
        self.simulator.put("/behaviour", {"write_latency": 0.3})
        self._rate_limit_flags = ["--kube-api-qps=3", "--kube-api-burst=1"]

    def daemon(
        self,
        *flags: str,
        conf: Sections | str | None = None,
        cluster: Cluster | None = None,
        project: Project | None = None,
        clouds: Mapping[str, Project] | None = None,
        leader_elect: bool = False,
        secure_port: bool = False,
        api_server: str | None = None,
        env: Mapping[str, str] | None = None,
        go_binary: Path | None = None,
        default_periods: bool = False,
        start: bool = True,
    ) -> Daemon:
        """`flags` follow the defaults, and so win. `conf` overrides the project's cloud.conf, or is its whole text.

        Each of `clouds` gets its sections and its `--cloud-name`.
        """
        defaults = ["--cluster-name=kubernetes", f"--cluster-cidr={CLUSTER_CIDR}"]
        if not leader_elect:
            defaults.append("--leader-elect=false")
        if not go_binary and not default_periods:
            defaults += [self.quick_refresh, *self._rate_limit_flags]
        daemon = Daemon(
            binary=go_binary or daemon_binary(),
            directory=self.dir / f"daemon-{len(self.daemons)}",
            cloud=project.cloud if project else self.cloud,
            cluster=cluster or self.cluster,
            flags=[*defaults, *flags],
            env=env or {},
            port=self.free_port() if secure_port else 0,
            api_server=api_server,
            named_clouds=clouds or {},
        )
        if not isinstance(conf, str):
            conf = (project or self.project).cloud_conf(conf, clouds)
        daemon.write_cloud_conf(conf)
        if self.under_chart_rbac:
            daemon.before_start = lambda: daemon.cluster.authorise(rbac.GO if go_binary else _chart_permissions(daemon))
        self.daemons.append(daemon)
        self._cleanup.callback(daemon.kill)
        if start:
            daemon.start()
        return daemon

    def check_daemons(self) -> None:
        __tracebackhide__ = True
        for daemon in self.daemons:
            if daemon.expected_to_run and not daemon.running:
                raise RuntimeError(f"{daemon.name} exited with {daemon.wait()}")

    # Waiting

    def until(self, what: str, check: Callable[[], T | None], timeout: float = waiting.PATIENCE) -> T:
        """Returns the first true value of `check`. A failed assertion or lookup in it means "not yet"."""
        __tracebackhide__ = True

        def attempt() -> T | None:
            __tracebackhide__ = True
            self.check_daemons()
            return check()

        return waiting.until(what, attempt, timeout, pause=1.5 if self.cloud.is_real else 0.2)

    def until_equal(
        self, what: str, read: Callable[[], object], expected: object, timeout: float = waiting.PATIENCE
    ) -> None:
        __tracebackhide__ = True

        def equal() -> bool:
            value = read()
            assert value == expected, f"expected {expected!r}, got {value!r}"
            return True

        self.until(what, equal, timeout)

    def await_refreshes(self, count: int = 1, *daemons: Daemon) -> None:
        """Waits for whole inventory refreshes that begin after this call: the way to show that nothing happens.

        Each named daemon must make them; by default, one daemon of each cluster, as standbys make none.
        """
        __tracebackhide__ = True
        self._await_refresh_starts(count + 1, daemons)

    def assert_settled(self, *daemons: Daemon, denied: Sequence[str] = ()) -> None:
        """Settled means no writes (INV-6): two refreshes in a row change nothing in the cloud or in Kubernetes.

        The work that the scenario waited for may still have a last write or Event to come, so two
        refreshes with writes are tolerated first. Also fails if Kubernetes has ever refused a daemon
        a permission, except on reviews and on the `denied` resources.
        """
        __tracebackhide__ = True
        self._assert_writes_stop(daemons)
        self._assert_nothing_forbidden(denied)

    def _assert_writes_stop(self, daemons: Sequence[Daemon]) -> None:
        __tracebackhide__ = True
        at_first = self._writes()
        self._await_refresh_starts(1, daemons)
        before = self._writes()
        quiet_in_a_row = 0
        with_writes = 0
        while quiet_in_a_row < 2:
            self._await_refresh_starts(1, daemons)
            after = self._writes()
            if _new_writes(before, after):
                quiet_in_a_row = 0
                with_writes += 1
            else:
                quiet_in_a_row += 1
            assert with_writes <= 2, f"not settled; the writes go on:\n{_new_writes(at_first, after)}"
            before = after

    def _assert_nothing_forbidden(self, denied: Sequence[str]) -> None:
        __tracebackhide__ = True
        refused = set()
        for cluster in self._clusters():
            for call in cluster.calls():
                if call.status == 403 and not call.is_review and call.resource not in denied:
                    refused.add(f"{call.verb} {call.resource}")
        assert not refused, f"Kubernetes refused: {sorted(refused)}; see `Cluster.grant` and `denied`"

    def assert_quiet_for(self, seconds: float) -> None:
        """For the Go controller, which has no refreshes to count."""
        __tracebackhide__ = True
        before = self._writes()
        time.sleep(seconds)
        self.check_daemons()
        after = self._writes()
        assert not _new_writes(before, after), f"not quiet:\n{_new_writes(before, after)}"

    def _await_refresh_starts(self, count: int, daemons: Sequence[Daemon]) -> None:
        """Waits until each named daemon, or else one of each cluster, has begun `count` more refreshes."""
        __tracebackhide__ = True
        groups = [[daemon] for daemon in daemons] if daemons else self._running_daemons_by_cluster()
        if not groups:
            raise RuntimeError("no daemon is running")
        goals = {daemon: daemon.refreshes() + count for daemon in chain.from_iterable(groups)}

        def is_done(group: list[Daemon]) -> bool:
            return any(daemon.refreshes() >= goals[daemon] for daemon in group)

        self.until(f"{count} more inventory refreshes begin", lambda: all(is_done(group) for group in groups))

    def _running_daemons_by_cluster(self) -> list[list[Daemon]]:
        groups: dict[Cluster, list[Daemon]] = {}
        for daemon in self.daemons:
            if daemon.expected_to_run:
                groups.setdefault(daemon.cluster, []).append(daemon)
        return list(groups.values())

    def _clusters(self) -> list[Cluster]:
        return list(dict.fromkeys(daemon.cluster for daemon in self.daemons))

    def _writes(self) -> list[Sequence[object]]:
        """One growing list for each daemon's cloud writes, and one for each cluster."""
        to_cloud = [daemon.cloud_writes() for daemon in self.daemons]
        to_kubernetes = [cluster.writes() for cluster in self._clusters()]
        return [*to_cloud, *to_kubernetes]


def _chart_permissions(daemon: Daemon) -> list[Json]:
    text = daemon.cloud_conf.read_text(errors="ignore") if daemon.cloud_conf.is_file() else ""
    return chart.permissions_for(daemon.flags, text)


def _new_writes(before: Sequence[Sequence[object]], after: Sequence[Sequence[object]]) -> str:
    """The last few of those by which each list has grown, one on each line."""
    lines = []
    for old, new in zip(before, after, strict=True):
        added = new[len(old) :]
        lines += [f"  {write!r}" for write in added[-20:]]
    return "\n".join(lines)
