"""The project and its servers, which all contenders use in turn."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from harness import Json, World

from .workloads import PORTS, RATE_CAP, Workload

T = TypeVar("T")


def in_parallel(work: Callable[[T], object], items: Iterable[T], threads: int = 8) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, items))


class Ground:
    def __init__(self, world: World, workload: Workload) -> None:
        self.world, self.workload, self.project = world, workload, world.project
        # One more than the cluster starts with: it is the Node that joins later.
        self.servers = self.project.boot_all([f"node-{number}" for number in range(workload.nodes + 1)])
        if workload.other_servers:
            network = self.project.add_network("others", "10.64.0.0/16", routed=False)
            self.project.boot("other", networks=[network], min_count=workload.other_servers)

    def slow_down(self) -> None:
        workload = self.workload
        self.project.behave(create_delay=workload.create_delay, update_delay=workload.update_delay)
        if not workload.real:
            self.project.behave(latency=workload.latency)

    def all_active(self) -> bool:
        balancers = self.project.load_balancers(fields=["id", "provisioning_status"])
        return all(balancer["provisioning_status"] == "ACTIVE" for balancer in balancers)

    def clear(self) -> None:
        """Takes away what a contender made."""
        project, world = self.project, self.world
        project.reset_behaviour()
        if not self.workload.real:
            project.behave(latency=0)
        world.until("the work under way is done", self.all_active, 600)
        in_parallel(lambda one: project.neutron.delete(f"/floatingips/{one['id']}"), project.floating_ips())
        balancers = project.load_balancers()
        in_parallel(lambda one: project.octavia.delete(f"/loadbalancers/{one['id']}", cascade="true"), balancers)
        world.until("the load balancers are gone", lambda: not project.load_balancers(fields="id"), 600)
        project.neutron.put(f"/routers/{project.router_id}", {"router": {"routes": []}})
        paired = [
            port for port in project.neutron.list("/ports", project_id=project.id) if port["allowed_address_pairs"]
        ]
        in_parallel(
            lambda one: project.neutron.put(f"/ports/{one['id']}", {"port": {"allowed_address_pairs": []}}), paired
        )
        for server in project.nova.list("/servers", name="^late-"):
            project.nova.delete(f"/servers/{server['id']}")

    def limits(self) -> dict[str, float]:
        """The fewest seconds in which any controller could finish two of the phases."""
        return self._measured_limits() if self.workload.real else self._computed_limits()

    def _computed_limits(self) -> dict[str, float]:
        """What the delays and the rate cap allow, counting the writes alone."""
        work = self.workload
        balancers, step = work.services_of_a_new_node, work.latency + work.update_delay
        paced = (balancers * len(PORTS) - 1) / RATE_CAP + step
        return {
            "services": (work.services - 1) / RATE_CAP + work.latency + work.create_delay,
            "new_node": max(paced, (balancers - 1) / RATE_CAP + len(PORTS) * step),
        }

    def _measured_limits(self) -> dict[str, float]:
        """The same cloud work sent directly, all at once, with no Kubernetes."""
        project, count = self.project, self.workload.services
        self.slow_down()

        def members(port: int, nodes: int) -> list[Json]:
            common = {"protocol_port": 30000 + port, "subnet_id": project.network.subnet_id}
            return [{"name": server.name, "address": server.ipv4} | common for server in self.servers[:nodes]]

        def create(number: int) -> None:
            pool = {"protocol": "TCP", "lb_algorithm": "ROUND_ROBIN"}
            pools = {port: pool | {"name": str(port), "members": members(port, self.workload.nodes)} for port in PORTS}
            listeners = [{"protocol": "TCP", "protocol_port": port, "default_pool": pools[port]} for port in PORTS]
            fields = {"name": f"direct-{number}", "vip_subnet_id": project.network.subnet_id, "listeners": listeners}
            created.append(balancer := project.octavia.create("/loadbalancers", "loadbalancer", **fields))
            project.add_floating_ip(port_id=balancer["vip_port_id"])

        def extend(pool: Json) -> None:
            batch = members(int(pool["name"]), self.workload.nodes + 1)
            project.octavia.put(f"/pools/{pool['id']}/members", {"members": batch})

        def timed(work: Callable[[T], None], items: Iterable[T]) -> float:
            began = time.time()
            in_parallel(work, items, count)
            self.world.until("every load balancer is ACTIVE", self.all_active, self.workload.patience)
            return time.time() - began

        created: list[Json] = []
        limits = {"services": timed(create, range(count))}
        # One round for each port, as polling each load balancer on its own would slow the lab.
        rounds = zip(*(balancer["pools"] for balancer in created), strict=True)
        limits["new_node"] = sum(timed(extend, pools) for pools in rounds)
        self.clear()
        return limits
