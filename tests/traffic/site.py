"""The `site` fixture: a cluster of three Nodes that carry packets, and three clients outside the cloud.

It is slow to build, so the scenarios of a run use it in turn, and `reset` must undo all that one has changed. In
scenarios about source ranges, the `friend` is always let in, the `partner` at times, and the `stranger` never.
"""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from harness import Daemon, Json, Network, World, pods
from harness import balancers as lb
from harness.cluster import EXCLUDED, Port
from harness.world import CLUSTER_CIDR

from .connections import Traffic
from .endpoints import SLICES, place_pods
from .hosts import ExternalClient, Guest, Node
from .results import Results

_LONG_CONNECTIONS = 6


class Site:
    """`go_binary` is the Go controller if that is what is being measured."""

    def __init__(self, world: World, results: Results, go_binary: Path | None, cleanup: ExitStack) -> None:
        self.world = world
        self.cluster = world.cluster
        self.project = world.project
        self.results = results
        self.go_binary = go_binary
        self._cleanup = cleanup
        self.provider = "ovn"
        self.undo = ExitStack()
        """What a scenario has changed, beyond its Services and controllers."""
        self._node_count = 0
        self.cluster.grant(*pods.PERMISSIONS)
        self.nodes = self.boot_nodes(["worker-1", "worker-2", "worker-3"])
        self.friend = ExternalClient(self.project, cleanup)
        self.partner = ExternalClient(self.project, cleanup)
        self.stranger = ExternalClient(self.project, cleanup)
        # As installers do. The node ports stay closed until the controller opens them.
        for cidr in CLUSTER_CIDR.split(","):
            self.open_to(cidr)
        self._register_first_nodes()

    def _register_first_nodes(self) -> None:
        # Always ours, so that both controllers are measured on a cluster that works.
        daemon = self.start(go_binary=None)
        for node in self.nodes:
            self.cluster.add_node(node.name, pod_cidrs=node.pod_cidrs)
        names = [node.name for node in self.nodes]
        self.world.until("the Nodes are initialised", lambda: self.cluster.initialised(*names))
        for node in self.nodes:
            node.start_kube_proxy()
        self.world.until("they are routed", lambda: all(self._is_routed(node) for node in self.nodes))
        daemon.stop()

    # Servers

    def boot_nodes(self, names: Sequence[str], network: Network | None = None) -> list[Node]:
        """They are not registered yet."""
        nodes = []
        for server in self.project.boot_all(names, networks=[network or self.project.network]):
            self._node_count += 1
            pod_cidrs = [f"10.128.{self._node_count}.0/24"]
            if server.ipv6:
                pod_cidrs.append(f"fd00:10:244:{self._node_count}::/64")
            nodes.append(Node(self.world, server, server.name, pod_cidrs, self._cleanup))
        return nodes

    @cached_property
    def other_network(self) -> Network:
        """It is on the same router."""
        return self.project.add_network("other", "10.1.0.0/24")

    @cached_property
    def neighbour(self) -> Guest:
        """A server on the Nodes' network that is not in the cluster."""
        return Guest(self.project, self.project.boot("neighbour"), self._cleanup)

    def join(self, *nodes: Node) -> None:
        """Registers Nodes for this scenario. They become members together, once their kube-proxy is at work."""
        self.register(*nodes, labels={EXCLUDED: ""})
        self.start_kube_proxy(*nodes)
        for node in nodes:
            self.cluster.patch_node(node.name, {"metadata": {"labels": {EXCLUDED: None}}})

    def register(self, *nodes: Node, **fields: Any) -> None:
        for node in nodes:
            self.cluster.add_node(node.name, pod_cidrs=node.pod_cidrs, **fields)
            self.undo.callback(self._leave, node)
        self.world.until("they are initialised", lambda: self.cluster.initialised(*(node.name for node in nodes)))

    def start_kube_proxy(self, *nodes: Node) -> None:
        for node in nodes:
            node.start_kube_proxy()
        self.world.until("kube-proxy is at work", lambda: all(node.has_rules_for("service-ips") for node in nodes))
        self.world.until("they are routed", lambda: all(self._is_routed(node) for node in nodes))

    def _leave(self, node: Node) -> None:
        node.stop_kube_proxy()
        self.project.delete(node.server)
        self.cluster.delete_node(node.name)
        self.world.until("its routes are gone", lambda: all(hop != node.ipv4 for _, hop in self.project.routes()))

    def _is_routed(self, node: Node) -> bool:
        """By the controller's own word, on which Kubernetes gives the Node pods."""
        return self.cluster.condition(self.cluster.node(node.name), "NetworkUnavailable").get("status") == "False"

    def open_to(self, cidr: str, **rule: Any) -> Json:
        """Adds a rule to the group that all servers are in."""
        [group] = self.project.neutron.list("/security-groups", name="default", project_id=self.project.id)
        rule |= {"direction": "ingress", "ethertype": "IPv6" if ":" in cidr else "IPv4", "remote_ip_prefix": cidr}
        rules = "/security-group-rules"
        return self.project.neutron.create(rules, "security_group_rule", security_group_id=group["id"], **rule)

    # Controllers and Services

    def start(self, settings: Json | None = None, *flags: str, **options: Any) -> Daemon:
        """With its default periods, and `settings` under `[LoadBalancer]`. Groups are managed unless they say not."""
        defaults = {"lb-provider": self.provider, "manage-security-groups": True}
        if self.provider == "ovn":
            # The Go controller's default is one that `ovn` refuses.
            defaults["lb-method"] = "SOURCE_IP_PORT"
        conf = {"LoadBalancer": defaults | (settings or {})}
        options = {"go_binary": self.go_binary} | options
        return self.world.daemon("--v=2", *flags, conf=conf, default_periods=True, **options)

    def add_service(
        self,
        name: str = "web",
        ports: Sequence[Port] = (80,),
        annotations: Json | None = None,
        pods_on: Sequence[Node] | None = None,
        **spec: Any,
    ) -> str:
        """Returns its address as soon as that is published."""
        self.cluster.add_service(name, ports, annotations, **spec)
        place_pods(self.cluster, name, pods_on or self.nodes)
        return self.world.address(name)

    def serve(self, *arguments: Any, **options: Any) -> str:
        """Like `add_service`, but waits until port 80 answers and Octavia is idle."""
        address = self.add_service("web", *arguments, **options)
        with self.friend.connecting(address) as traffic:
            traffic.await_run("the Service answers")
        lb.active(self.world)
        return address

    def members(self, service: str = "web") -> set[str]:
        return {member["address"] for member in lb.pool(self.world, service)["members"]}

    # Measuring

    @contextmanager
    def measuring(self, title: str, address: str, port: int = 80, **options: Any) -> Iterator[Traffic]:
        """The friend connects before, during and after the body, and the result is reported under `title`."""
        long = 0 if options.get("udp") else _LONG_CONNECTIONS
        with self.friend.connecting(address, port, long=long, **options) as traffic:
            traffic.await_run("connections are being made", lambda _: True, count=10)
            finished = False
            try:
                yield traffic
                traffic.await_run("connections are being made", lambda _: True, count=30)
                finished = True
            finally:
                traffic.stop()
                for connection in traffic.failed[:50]:
                    print(f"failed at {datetime.fromtimestamp(connection.time, UTC).time()}: {connection.error}")
                self.results.add(title, self.provider, traffic, finished=finished)
        # A switch that has died must not pass for a controller's fault.
        subprocess.run(["ovs-appctl", "--timeout=10", "version"], stdout=subprocess.DEVNULL, check=True)

    def reset(self) -> None:
        """Undoes a scenario. Our controller clears up, as it also finds what the Go controller leaves behind."""
        for daemon in self.world.daemons:
            daemon.kill()
        cleaner = self.start(go_binary=None)
        try:
            services = self.cluster.api.get("/api/v1/namespaces/default/services")["items"]
            names = [service["metadata"]["name"] for service in services if service["spec"]["type"] == "LoadBalancer"]
            lb.delete_services(self.world, *names)
            self.cluster.api.delete(SLICES, labelSelector=f"kubernetes.io/service-name in ({','.join(names)})")
        finally:
            self.undo.close()
            cleaner.kill()
