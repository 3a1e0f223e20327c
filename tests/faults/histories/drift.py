"""The ways in which someone deletes or changes, by hand, a thing that the daemon made. Foreign resources are spared."""

from collections.abc import Callable
from typing import NamedTuple

from harness import Json

from ..scene import Scene
from ..snapshot import Snapshot


class Drift(NamedTuple):
    name: str
    candidates: list[Json]
    """What it can be done to at present."""
    apply: Callable[[Json], None]


class Drifts:
    def __init__(self, scene: Scene) -> None:
        self._project = scene.project
        self._octavia = scene.project.octavia
        self._neutron = scene.project.neutron
        self._foreign = scene.truth.foreign
        self._now = Snapshot.take(scene.site)

    def all(self) -> list[Drift]:
        """Always the same kinds in the same order, also those without candidates."""
        return [
            Drift("members", self._ours("pools"), self._delete_members),
            Drift("pool", self._ours("pools"), self._delete_pool),
            Drift("listener", self._ours("listeners"), self._delete_listener),
            Drift("limit", self._ours("listeners"), self._change_connection_limit),
            Drift("monitor", self._ours("healthmonitors"), self._delete_monitor),
            Drift("balancer", self._ours("loadbalancers"), self._delete_balancer),
            Drift("address", self._ours("floatingips"), self._delete_floating_ip),
            Drift("detach", self._ours("floatingips"), self._detach_floating_ip),
            Drift("rule", self._rules(), self._delete_rule),
            Drift("route", self._routes(), self._delete_route),
            Drift("pair", self._ours("ports", device_owner="compute:zone-a"), self._delete_address_pairs),
        ]

    def _ours(self, table: str, **wanted: object) -> list[Json]:
        return [record for record in self._now.where(table, **wanted) if record["id"] not in self._foreign.ids]

    def _rules(self) -> list[Json]:
        rules = []
        for group in self._ours("security_groups", project_id=self._project.id):
            rules += group["security_group_rules"]
        return rules

    def _routes(self) -> list[Json]:
        routes = self._now.routes() - {self._foreign.route}
        return [{"destination": destination, "nexthop": next_hop} for destination, next_hop in routes]

    def _delete_members(self, pool: Json) -> None:
        self._octavia.put(f"/pools/{pool['id']}/members", {"members": []})

    def _delete_pool(self, pool: Json) -> None:
        self._octavia.delete(f"/pools/{pool['id']}")

    def _delete_listener(self, listener: Json) -> None:
        self._octavia.delete(f"/listeners/{listener['id']}")

    def _change_connection_limit(self, listener: Json) -> None:
        self._octavia.put(f"/listeners/{listener['id']}", {"listener": {"connection_limit": 7}})

    def _delete_monitor(self, monitor: Json) -> None:
        self._octavia.delete(f"/healthmonitors/{monitor['id']}")

    def _delete_balancer(self, balancer: Json) -> None:
        self._octavia.delete(f"/loadbalancers/{balancer['id']}", cascade=True)

    def _delete_floating_ip(self, floating_ip: Json) -> None:
        self._neutron.delete(f"/floatingips/{floating_ip['id']}")

    def _detach_floating_ip(self, floating_ip: Json) -> None:
        self._neutron.put(f"/floatingips/{floating_ip['id']}", {"floatingip": {}})

    def _delete_rule(self, rule: Json) -> None:
        self._neutron.delete(f"/security-group-rules/{rule['id']}")

    def _delete_route(self, route: Json) -> None:
        self._neutron.put(f"/routers/{self._project.router_id}/remove_extraroutes", {"router": {"routes": [route]}})

    def _delete_address_pairs(self, port: Json) -> None:
        self._neutron.put(f"/ports/{port['id']}", {"port": {"allowed_address_pairs": []}})
