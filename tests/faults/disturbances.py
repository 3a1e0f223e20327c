"""A random history of edits, outside drift and faults. The seed fixes the choices, though not the daemon's timing."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from harness import ApiError, Json

from .api_proxy import OBJECT_WRITES, Rule
from .bystanders import MALFORMED_SERVICE
from .end_state import EXCLUDED, INTERNAL, PREFIX
from .invariants import ALWAYS_GUARDED, ALWAYS_INTERNAL
from .scene import Scene
from .snapshot import Snapshot

_PORTS: list[int | str | Json] = [80, 443, 8080, "53/UDP"]
_RANGES = (["192.0.2.0/24"], ["192.0.2.0/24", "198.51.100.0/24"])
_FAULTS: list[Json] = [
    {"status": 503},
    {"status": 500, "applied": True},
    {"status": 429, "headers": {"Retry-After": "1"}},
    {"action": "drop", "applied": True},
    {"action": "truncate"},
    {"action": "html", "status": 404},
]


class History:
    def __init__(self, scene: Scene, seed: int) -> None:
        self.scene, self.cluster, self.project = scene, scene.cluster, scene.project
        self.random = random.Random(seed)
        self.daemon = scene.daemon(proxied=True)
        self.services: list[str] = []
        self._serials = count()

    def play(self, steps: int) -> None:
        moves: dict[Callable[[], object], int] = {
            self.add_service: 3,
            self.edit_service: 8,
            self.delete_service: 2,
            self.join_node: 2,
            self.disturb_node: 3,
            self.drift: 5,
            self.cloud_fault: 3,
            self.kubernetes_fault: 1,
            self.crash: 2,
        }
        self.add_service()
        self.scene.converge()
        for step in range(steps):
            [move] = self.random.choices(list(moves), list(moves.values()))
            print(f"{time.strftime('%X')} {step} {move.__name__} {move() or ''}")
            # Short enough that most moves land in the middle of the work on earlier ones.
            time.sleep(self.random.choice((0, 0.05, 0.2, 0.6)))
        self.scene.heal()

    def _ports(self) -> list[int | str | Json]:
        return self.random.sample(_PORTS, self.random.randint(1, 3))

    def add_service(self) -> object:
        kind = self.random.choice(("app", "app", ALWAYS_INTERNAL, ALWAYS_GUARDED))
        self.services.append(name := f"{kind}-{next(self._serials)}")
        ranges = _RANGES[0] if kind == ALWAYS_GUARDED else None
        annotations = {INTERNAL: "true"} if kind == ALWAYS_INTERNAL else None
        self.cluster.add_service(name, self._ports(), annotations, loadBalancerSourceRanges=ranges)
        return name

    def edit_service(self) -> object:
        if not self.services:
            return self.add_service()
        pick, name = self.random.choice, self.random.choice(self.services)
        edits: list[dict[str, Any]] = [
            {"ports": self._ports()},
            {"ports": self._ports()},
            {"sessionAffinity": pick(("ClientIP", "None"))},
            {"type": pick(("NodePort", "LoadBalancer", "LoadBalancer"))},
            {"loadBalancerSourceRanges": pick(_RANGES if name.startswith(ALWAYS_GUARDED) else (*_RANGES, None))},
            {"annotations": {PREFIX + "proxy-protocol": pick(("v2", None))}},
            {"annotations": {PREFIX + "enable-health-monitor": pick(("true", None))}},
            {"annotations": {PREFIX + "connection-limit": pick(("100", None))}},
            {"annotations": {INTERNAL: "true" if name.startswith(ALWAYS_INTERNAL) else pick(("true", None))}},
        ]
        edit = pick(edits)
        self.scene.facts.address_changes[name] += "type" in edit or INTERNAL in edit.get("annotations", {})
        try:
            self.cluster.edit_service(name, **edit)
        except ApiError as error:
            # Kubernetes allows source ranges only on a Service of type LoadBalancer.
            if error.status != 422:
                raise
            return f"{name} {edit}, refused"
        return f"{name} {edit}"

    def delete_service(self) -> object:
        if not self.services:
            return None
        self.services.remove(name := self.random.choice(self.services))
        self.scene.delete_service(name)
        return name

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
            self.cluster.delete_node(scene.workers.pop(name).name)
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
        if kind in ("balancer", "address"):
            for name in now.services.keys() - {MALFORMED_SERVICE}:
                self.scene.facts.address_changes[name] += f"default/{name} " in target["description"]
        with suppress(ApiError):
            apply(target)
            return f"{kind} {target.get('name') or target.get('description') or target}"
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

    def crash(self) -> None:
        self.daemon.kill()
        self.daemon.start()
