"""What befalls the Nodes, the cloud and the daemon. Each method is a move, and returns what it did."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from random import Random

from harness import ApiError, Daemon, Json, Worker

from .api_proxy import OBJECT_WRITES, Rule
from .end_state import EXCLUDED
from .scene import Scene
from .snapshot import Snapshot

_FAULTS: list[Json] = [
    {"status": 503},
    {"status": 500, "applied": True},
    {"status": 429, "headers": {"Retry-After": "1"}},
    {"action": "drop", "applied": True},
    {"action": "truncate"},
    {"action": "html", "status": 404},
]


class Disturbances:
    def __init__(self, scene: Scene, random: Random, daemon: Daemon) -> None:
        self.scene, self.cluster, self.project = scene, scene.cluster, scene.project
        self.random, self.daemon = random, daemon
        self._departed: list[Worker] = []
        self._serials = count()

    def end(self) -> None:
        """The running server of a Node that the daemon did not see leave rightly keeps its route, so those go too."""
        self.scene.heal()
        self.project.delete(*(worker.server for worker in self._departed))

    def join_node(self) -> object:
        self.scene.join(name := f"node-{next(self._serials)}")
        return name

    def disturb_node(self) -> object:
        """Spares worker-0, so that no pool is ever rightly empty."""
        scene = self.scene
        if not (names := [name for name in scene.workers if name != "worker-0"]):
            return self.join_node()
        name, how = self.random.choice(names), self.random.choice(("exclude", "include", "delete", "lose server"))
        if how == "delete":
            self._departed.append(scene.workers.pop(name))
            self.cluster.delete_node(name)
        elif how == "lose server":
            # A Node that was never matched to its server is rightly kept for ever.
            scene.world.until(f"{name} is initialised", lambda: self.cluster.initialised(name))
            scene.lose_server(name)
        else:
            self.cluster.patch_node(name, {"metadata": {"labels": {EXCLUDED: "" if how == "exclude" else None}}})
        return f"{how} {name}"

    def drift(self) -> object:
        """Someone deletes or changes a thing that the daemon made. Octavia may refuse, if it is busy."""
        now, octavia, neutron = Snapshot.take(self.scene.world), self.project.octavia, self.project.neutron
        ours = {
            table: [one for one in now.where(table) if one["id"] not in self.scene.facts.bystanders.ids]
            for table in now.cloud
        }
        groups = [group for group in ours["security_groups"] if group["project_id"] == self.project.id]
        routes = [{"destination": to, "nexthop": by} for to, by in now.routes() - {self.scene.facts.bystanders.route}]
        router = f"/routers/{self.project.router_id}/remove_extraroutes"
        paired = [port for port in ours["ports"] if port["device_owner"] == "compute:zone-a"]
        drifts: dict[str, tuple[list[Json], Callable[[Json], object]]] = {
            "members": (ours["pools"], lambda one: octavia.put(f"/pools/{one['id']}/members", {"members": []})),
            "pool": (ours["pools"], lambda one: octavia.delete(f"/pools/{one['id']}")),
            "listener": (ours["listeners"], lambda one: octavia.delete(f"/listeners/{one['id']}")),
            "limit": (
                ours["listeners"],
                lambda one: octavia.put(f"/listeners/{one['id']}", {"listener": {"connection_limit": 7}}),
            ),
            "monitor": (ours["healthmonitors"], lambda one: octavia.delete(f"/healthmonitors/{one['id']}")),
            "balancer": (
                ours["loadbalancers"],
                lambda one: octavia.delete(f"/loadbalancers/{one['id']}", cascade=True),
            ),
            "address": (ours["floatingips"], lambda one: neutron.delete(f"/floatingips/{one['id']}")),
            "detach": (ours["floatingips"], lambda one: neutron.put(f"/floatingips/{one['id']}", {"floatingip": {}})),
            "rule": (
                [rule for group in groups for rule in group["security_group_rules"]],
                lambda one: neutron.delete(f"/security-group-rules/{one['id']}"),
            ),
            "route": (routes, lambda one: neutron.put(router, {"router": {"routes": [one]}})),
            "pair": (paired, lambda one: neutron.put(f"/ports/{one['id']}", {"port": {"allowed_address_pairs": []}})),
        }
        # Both draws are made whatever exists, so that timing does not shift the later choices.
        kind, position = self.random.choice(list(drifts)), self.random.random()
        candidates, apply = drifts[kind]
        if not candidates:
            return f"{kind}, of which there is none"
        target = candidates[int(position * len(candidates))]
        with suppress(ApiError):
            apply(target)
            return f"{kind} {target.get('floating_ip_address') or target.get('name') or target.get('id') or target}"
        return f"{kind}, refused"

    def cloud_fault(self) -> object:
        pick = self.random.choice
        fault = pick(_FAULTS) | pick(({"writes": True}, {"service": pick(("nova", "neutron", "octavia"))}))
        self.scene.inject(skip=self.random.randrange(3), times=self.random.randint(1, 3), **fault)
        return fault

    def kubernetes_fault(self) -> object:
        proxy = self.scene.proxies[self.daemon]
        if self.random.random() < 0.3:
            return f"{proxy.expire_watches()} watches expire"
        return proxy.add(Rule(OBJECT_WRITES, "error", applied=self.random.random() < 0.5, times=2))

    def crash(self) -> object:
        self.daemon.kill()
        self.daemon.start()
        return self.daemon.name
