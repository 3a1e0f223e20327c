"""Network namespaces that play servers, Nodes, pods and clients."""

import ipaddress
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from harness import Project, Server, World
from harness.world import CLUSTER_CIDR
from lab import dataplane
from lab.dataplane.openstack import EXTERNAL_V4, EXTERNAL_V6

from .client import FIRST_PORT
from .connections import Traffic

POD_PORT = 8080
_HERE = Path(__file__).resolve().parent
_SWITCH = dataplane.SOURCE / "switch"
_client_numbers = count(16, 16)

# The API server listens on the sandbox's loopback. This makes it answer on a Node's loopback too.
_API_RELAY = """
global
    maxconn 100
    nbthread 1
defaults
    timeout connect 5s
    timeout client 1h
    timeout server 1h
listen api
    bind {address} namespace {namespace}
    server api {address}
"""


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, timeout=60)


class Host:
    def __init__(self, namespace: str, ipv4: str, ipv6: str, cleanup: ExitStack) -> None:
        self.namespace = namespace
        self.ipv4 = ipv4
        self.ipv6 = ipv6
        self.inside = ["ip", "netns", "exec", namespace]
        self._runs = count()
        run("ip", "netns", "add", namespace)
        cleanup.callback(run, "ip", "netns", "delete", namespace)
        self.ip("link set lo up")
        self.sysctl("ipv4/ip_local_port_range", f"1024 {FIRST_PORT - 1}")
        self.sysctl("ipv6/conf/default/accept_dad", "0")
        self.sysctl("ipv6/conf/default/accept_ra", "0")

    def ip(self, arguments: str) -> None:
        run("ip", "-n", self.namespace, *arguments.split())

    def sysctl(self, name: str, value: str) -> None:
        run(*self.inside, "sh", "-c", f"echo {value} >/proc/sys/net/{name}")

    @contextmanager
    def connecting(
        self, address: str, port: int = 80, *, udp: bool = False, server_name: str = "", long: int = 0
    ) -> Iterator[Traffic]:
        """Connects while the body runs. With `server_name` it speaks TLS."""
        options = [f"--long={long}", f"--number={next(self._runs)}"]
        if udp:
            options.append("--udp")
        if server_name:
            options.append(f"--server-name={server_name}")
        command = [*self.inside, sys.executable, "-P", str(_HERE / "client.py"), address, str(port), *options]
        traffic = Traffic(command, long)
        try:
            yield traffic
        finally:
            traffic.stop()


class ExternalClient(Host):
    """A client on the external network. Each has a /28 and a /124 to itself."""

    def __init__(self, project: Project, cleanup: ExitStack) -> None:
        number = next(_client_numbers)
        external = [ipaddress.ip_network(cidr) for cidr in (EXTERNAL_V4, EXTERNAL_V6)]
        ipv4, ipv6 = (str(network[number]) for network in external)
        super().__init__(f"client-{number}", ipv4, ipv6, cleanup)
        run(_SWITCH, "outside", self.namespace)
        for network in external:
            self.ip(f"address add {network[number]}/{network.prefixlen} dev eth0")
        self.ip("link set eth0 up")
        # IPv6 has no floating IPs: a cloud announces its projects' prefixes instead.
        gateway = project.neutron.get(f"/routers/{project.router_id}")["router"]["external_gateway_info"]
        [router] = [fixed["ip_address"] for fixed in gateway["external_fixed_ips"] if ":" in fixed["ip_address"]]
        self.ip(f"route add default via {router}")


class Guest(Host):
    """What would run in a server, on its Neutron port."""

    def __init__(self, project: Project, server: Server, cleanup: ExitStack) -> None:
        super().__init__(f"server-{server.id[:8]}", server.ipv4, server.ipv6, cleanup)
        self.server = server
        port = project.port(server)
        run(_SWITCH, "plug", self.namespace, "eth0", port["id"], port["mac_address"])
        self._subnet_by_address = {
            fixed["ip_address"]: project.neutron.get(f"/subnets/{fixed['subnet_id']}")["subnet"]
            for fixed in port["fixed_ips"]
        }
        self.link_up()

    def link_up(self) -> None:
        self.ip("link set eth0 up")
        for address, subnet in self._subnet_by_address.items():
            self.ip(f"address replace {address}/{ipaddress.ip_network(subnet['cidr']).prefixlen} dev eth0")
            self.ip(f"route replace default via {subnet['gateway_ip']}")

    def link_down(self) -> None:
        self.ip("link set eth0 down")


class Node(Guest):
    """A server with kube-proxy and one pod, which has the Node's name and runs backend.py."""

    def __init__(self, world: World, server: Server, name: str, pod_cidrs: list[str], cleanup: ExitStack) -> None:
        super().__init__(world.project, server, cleanup)
        self.world = world
        self.name = name
        self.pod_cidrs = pod_cidrs
        self._kube_proxy = cleanup.enter_context(ExitStack())
        self.sysctl("ipv4/ip_forward", "1")
        self.sysctl("ipv6/conf/all/forwarding", "1")
        self.pod = self._make_pod(cleanup)
        backend = [*self.pod.inside, sys.executable, "-P", str(_HERE / "backend.py"), name, str(POD_PORT)]
        self._spawn(cleanup, "pod", backend)

    def _make_pod(self, cleanup: ExitStack) -> Host:
        networks = [ipaddress.ip_network(cidr) for cidr in self.pod_cidrs]
        addresses = {network.version: str(network[10]) for network in networks}
        pod = Host(f"{self.namespace}-pod", addresses[4], addresses.get(6, ""), cleanup)
        self.ip(f"link add pod mtu 1442 up type veth peer name eth0 mtu 1442 netns {pod.namespace}")
        pod.ip("link set eth0 up")
        for network in networks:
            self.ip(f"address add {network[1]}/{network.prefixlen} dev pod")
            pod.ip(f"address add {network[10]}/{network.prefixlen} dev eth0")
            pod.ip(f"route add default via {network[1]}")
        # As CNI plugins do: the router translates only its subnets' addresses, so a pod leaves the cluster as its Node.
        leaving = f"ip saddr {networks[0]} ip daddr != {CLUSTER_CIDR.split(',')[0]}"
        chain = f"chain leaving {{ type nat hook postrouting priority 110; {leaving} masquerade; }}"
        run(*self.inside, "nft", f"table ip pods {{ {chain}; }}")
        return pod

    def start_kube_proxy(self) -> None:
        """Call once the Node has its addresses: kube-proxy exits when they change."""
        plane = self.world.cluster.plane
        relay = self.world.dir / f"{self.name}-relay.cfg"
        relay.write_text(_API_RELAY.format(address=urlsplit(plane.url).netloc, namespace=self.namespace))
        self._spawn(self._kube_proxy, "relay", ["haproxy", "-db", "-f", relay])
        flags = [
            f"--kubeconfig={plane.admin_kubeconfig}",
            f"--hostname-override={self.name}",
            f"--cluster-cidr={CLUSTER_CIDR}",
            "--proxy-mode=nftables",
            # These two are the whole machine's.
            "--conntrack-max-per-core=0",
            "--oom-score-adj=0",
        ]
        self._spawn(self._kube_proxy, "kube-proxy", [*self.inside, "kube-proxy", *flags])

    def stop_kube_proxy(self) -> None:
        self._kube_proxy.close()
        run(*self.inside, "nft", "flush", "ruleset")

    def stop_pod(self) -> None:
        run(*self.pod.inside, "nft", "table inet stopped { chain input { type filter hook input priority 0; drop; }; }")

    def start_pod(self) -> None:
        run(*self.pod.inside, "nft", "flush", "ruleset")

    def has_rules_for(self, text: str) -> bool:
        return text in subprocess.check_output([*self.inside, "nft", "list", "ruleset"], text=True)

    def _spawn(self, cleanup: ExitStack, name: str, command: Sequence[str | Path]) -> None:
        with (self.world.dir / f"{self.name}-{name}.log").open("ab") as log:
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        cleanup.callback(child.wait)
        cleanup.callback(child.kill)


def addresses(hosts: Iterable[Host]) -> set[str]:
    return {host.ipv4 for host in hosts}
