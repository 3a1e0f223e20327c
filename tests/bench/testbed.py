"""The project and its servers, which the contenders use in turn, and the best times that the cloud allows."""

import json
import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from harness import Cluster, Daemon, Json, Project, Server, World
from harness.cloud import SimulatedCloud
from harness.daemon import OPEN_METRICS

from .workloads import PORTS, Workload

T = TypeVar("T")


def in_parallel(work: Callable[[T], object], items: Iterable[T], threads: int = 8) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, items))


def pod_cidr(number: int) -> str:
    return f"10.{128 + number // 256}.{number % 256}.0/24"


class Testbed:
    def __init__(self, world: World, workload: Workload, clouds: int = 1) -> None:
        self.world = world
        self.workload = workload
        self.project = world.project
        self.named_clouds = {f"cloud-{number}": self._new_cloud(number) for number in range(1, clouds)}
        self.projects = [self.project, *self.named_clouds.values()]
        # One more than the cluster starts with: it is the Node that joins later.
        self.servers = [
            server
            for first, project in enumerate(self.projects)
            for server in project.boot_all([f"node-{number}" for number in range(first, workload.nodes + 1, clouds)])
        ]
        if workload.other_servers:
            network = self.project.add_network("others", "10.64.0.0/16", routed=False)
            self.project.boot("other", networks=[network], min_count=workload.other_servers)

    def _new_cloud(self, number: int) -> Project:
        project = self.world.new_project(self.world.new_cloud(f"Region{number}"))
        project.network = project.add_network("cluster", f"10.{number}.0.0/19", f"2001:db8:1:{number}::/64")
        return project

    def cloud_of(self, number: int) -> str | None:
        """Nodes and Services are dealt out in turn. None is the default cloud."""
        return [None, *self.named_clouds][number % len(self.projects)]

    def new_daemon(self, cluster: Cluster, go_binary: Path | None = None, flags: tuple[str, ...] = ()) -> Daemon:
        """It is not started yet, and has none of the flags that make scenarios quick."""
        is_ours = go_binary is None
        # On the real services, the many creates that tuned Go sends at once can outlast its timeout.
        conf = {"Metadata": {"request-timeout": "10m"}} if self.workload.real and not is_ours else None
        daemon = self.world.daemon(
            *((*flags, OPEN_METRICS) if is_ours else flags),
            conf=conf,
            cluster=cluster,
            clouds=self.named_clouds,
            go_binary=go_binary,
            secure_port=is_ours,
            start=False,
        )
        daemon.flags = [flag for flag in daemon.flags if not flag.startswith("--cloud-resync-period")]
        return daemon

    def simulators_cpu_seconds(self) -> float:
        simulators = [project.cloud for project in self.projects if isinstance(project.cloud, SimulatedCloud)]
        return sum(float(simulator.control.get("/cpu")["seconds"]) for simulator in simulators)

    def slow_down(self) -> None:
        workload = self.workload
        for project in self.projects:
            project.behave(create_delay=workload.create_delay, update_delay=workload.update_delay)
            if not workload.real:
                # As in 2023.2. Later releases refuse the Go controller's requests for pools of this size.
                project.behave(latency=workload.latency, octavia_version="2.27", max_body_size=None)
                project.behave(workers=workload.workers)

    def all_active(self) -> bool:
        fields = ["id", "provisioning_status"]
        balancers = (balancer for project in self.projects for balancer in project.load_balancers(fields=fields))
        return all(balancer["provisioning_status"] == "ACTIVE" for balancer in balancers)

    def clear(self) -> None:
        """Takes away what a contender made."""
        project = self.project
        world = self.world
        project.reset_behaviour()
        if not self.workload.real:
            project.behave(latency=0)
        world.until("the work under way is done", self.all_active, 600)
        in_parallel(self._delete_floating_ip, project.floating_ips())
        in_parallel(self._delete_balancer, project.load_balancers())
        world.until("the load balancers are gone", lambda: not project.load_balancers(fields="id"), 600)
        project.neutron.put(f"/routers/{project.router_id}", {"router": {"routes": []}})
        ports = project.neutron.list("/ports", project_id=project.id)
        in_parallel(self._delete_address_pairs, [port for port in ports if port["allowed_address_pairs"]])
        for server in project.nova.list("/servers", name="^late-"):
            project.nova.delete(f"/servers/{server['id']}")

    def _delete_floating_ip(self, floating_ip: Json) -> None:
        self.project.neutron.delete(f"/floatingips/{floating_ip['id']}")

    def _delete_balancer(self, balancer: Json) -> None:
        self.project.octavia.delete(f"/loadbalancers/{balancer['id']}", cascade="true")

    def _delete_address_pairs(self, port: Json) -> None:
        self.project.neutron.put(f"/ports/{port['id']}", {"port": {"allowed_address_pairs": []}})

    def limits(self) -> dict[str, float]:
        """The fewest seconds in which any controller could finish two of the phases."""
        return self._measured_limits() if self.workload.real else self._computed_limits()

    def _computed_limits(self) -> dict[str, float]:
        """What the delays and the simulator's capacity allow, counting the writes to Octavia alone."""
        workload = self.workload

        def until_accepted(writes: int) -> float:
            return workload.latency * math.ceil(writes / (workload.workers or writes))

        balancers = workload.services_of_a_new_node
        bound_by_workers = until_accepted(balancers * len(PORTS)) + workload.update_delay
        # The pools of one load balancer can only be updated one after the other.
        bound_by_locks = until_accepted(balancers) + len(PORTS) * workload.update_delay
        return {
            "services": self._seconds_to_accept_the_creates() + workload.create_delay,
            "new_node": max(bound_by_workers, bound_by_locks),
        }

    def _seconds_to_accept_the_creates(self) -> float:
        """They are sent directly. The simulator has one thread, and a create with all its members keeps that busy."""
        self.slow_down()
        bodies = [json.dumps({"loadbalancer": self._new_balancer(number)}) for number in range(self.workload.services)]

        def create(body: str) -> None:
            self.project.octavia.request("POST", "/loadbalancers", data=body).raise_for_status()

        began = time.time()
        in_parallel(create, bodies, threads=32)
        seconds = time.time() - began
        self.clear()
        return seconds

    def _measured_limits(self) -> dict[str, float]:
        """The same cloud work sent directly, all at once, with no Kubernetes."""
        self.slow_down()
        balancers: list[Json] = []

        def create(number: int) -> None:
            balancers.append(self._create_balancer(number))

        limits = {"services": self._seconds_for(create, range(self.workload.services))}
        # One round for each port, as polling each load balancer on its own would slow the lab.
        rounds = zip(*(balancer["pools"] for balancer in balancers), strict=True)
        limits["new_node"] = sum(self._seconds_for(self._add_last_server, pools) for pools in rounds)
        self.clear()
        return limits

    def _seconds_for(self, work: Callable[[T], None], items: Iterable[T]) -> float:
        began = time.time()
        in_parallel(work, items, threads=self.workload.services)
        self.world.until("every load balancer is ACTIVE", self.all_active, self.workload.patience)
        return time.time() - began

    def _new_balancer(self, number: int) -> Json:
        """Each pool is named after its listener's port."""
        group = self.workload.group_of_service(number)
        servers = self.servers[:-1] if group is None else self.servers[group : -1 : self.workload.groups]
        listeners = []
        for port in PORTS:
            members = self._members(port, servers)
            pool = {"name": str(port), "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN", "members": members}
            listeners.append({"protocol": "TCP", "protocol_port": port, "default_pool": pool})
        return {"name": f"direct-{number}", "vip_subnet_id": self.project.network.subnet_id, "listeners": listeners}

    def _create_balancer(self, number: int) -> Json:
        """With a floating IP."""
        balancer = self.project.octavia.create("/loadbalancers", "loadbalancer", **self._new_balancer(number))
        self.project.add_floating_ip(port_id=balancer["vip_port_id"])
        return balancer

    def _add_last_server(self, pool: Json) -> None:
        members = self._members(int(pool["name"]), self.servers)
        self.project.octavia.put(f"/pools/{pool['id']}/members", {"members": members})

    def _members(self, port: int, servers: list[Server]) -> list[Json]:
        common = {"protocol_port": 30000 + port, "subnet_id": self.project.network.subnet_id}
        return [{"name": server.name, "address": server.ipv4} | common for server in servers]
