"""What the users of several namespaces do to their Services. Each method is a move, and returns what it did.

No draw depends on what the daemon has done so far, so that timing does not shift the later choices.
"""

from contextlib import suppress
from itertools import count
from random import Random
from typing import Any

from harness import ApiError, Json

from . import services
from .exposure import OFFICE, PARTNER
from .obstacles import Obstacles
from .scene import Scene
from .services import BALANCER_ID, GROUP, INTERNAL, KEEP, PORT_ID, PREFIX, SHARE_WITH
from .snapshot import Snapshot

NAMESPACES = ("default", "team-b", "team-c")
_PORTS: list[int | str | Json] = [25, 80, 443, 5432, 8080, 8443, "53/UDP"]
_RANGES = ([OFFICE], [PARTNER], [OFFICE, PARTNER])
_MISTYPED_ID = "11111111-2222-4333-8444-555555555555"
# Services whose names start like this are restricted from their first moment to their last.
_ALWAYS_INTERNAL = "internal"
_ALWAYS_GUARDED = "guarded"
_TIME_TO_SETTLE = 3


class Users:
    def __init__(self, scene: Scene, random: Random, is_ovn: bool) -> None:
        self.scene, self.cluster, self.random, self.is_ovn = scene, scene.cluster, random, is_ovn
        self.names: list[str] = []
        self._serials = count()
        self._unused_ports = count(9000)
        project = scene.project
        floating_ips = [project.add_floating_ip() for _ in range(2)]
        fixed_ips = [{"subnet_id": project.network.subnet_id}]
        self._spare_port = project.neutron.create("/ports", "port", network_id=project.network.id, fixed_ips=fixed_ips)
        self._spare_addresses: list[str] = [one["floating_ip_address"] for one in floating_ips]
        scene.facts.spares |= {one["id"] for one in (*floating_ips, self._spare_port)}

    # Services come, change and go

    def add_service(self) -> str:
        return self._add(self.random.choice(("app", "app", _ALWAYS_INTERNAL, _ALWAYS_GUARDED)))

    def add_sharers(self) -> str:
        host = self._add("app", "default", {GROUP: "edge", SHARE_WITH: "*"}, ports=[25, 80])
        return f"{host}; {self._add('app', None, {GROUP: 'default/edge'}, ports=[443])}"

    def delete_service(self) -> str:
        return self._delete(self._pick())

    def edit_ports(self) -> str:
        return self._edit(self._pick(), ports=self._ports())

    def edit_type(self) -> str:
        name, kind = self._pick(), self.random.choice(("NodePort", "LoadBalancer"))
        self.scene.facts.doubtful_ids.add(name)
        return self._edit(name, type=kind)

    def edit_setting(self) -> str:
        pick = self.random.choice
        edits: list[dict[str, Any]] = [
            {"sessionAffinity": pick(("ClientIP", "None"))},
            {"annotations": {PREFIX + "enable-health-monitor": pick(("true", None))}},
        ]
        if not self.is_ovn:
            edits.append({"annotations": {PREFIX + "proxy-protocol": pick(("v2", None))}})
            edits.append({"annotations": {PREFIX + "connection-limit": pick(("100", None))}})
        return self._edit(self._pick(), **pick(edits))

    # Exposure

    def edit_ranges(self) -> str:
        name = self._pick()
        ranges = self.random.choice(_RANGES if _ALWAYS_GUARDED in name else (*_RANGES, None))
        return self._edit(name, loadBalancerSourceRanges=ranges)

    def edit_internal(self) -> str:
        return self._edit(self._pick_changeable(), {INTERNAL: self.random.choice(("true", None))})

    def turn_internal_and_open_up(self) -> str:
        name = self._pick_changeable()
        self._let_settle(name, is_internal=False, ranges=[OFFICE])
        ranges = [OFFICE, PARTNER] if _ALWAYS_GUARDED in name else None
        return self._edit(name, {INTERNAL: "true"}, ports=self._ports(), loadBalancerSourceRanges=ranges)

    def turn_public_and_restrict(self) -> str:
        name, ranges = self._pick_changeable(), self.random.choice(_RANGES)
        self._let_settle(name, is_internal=True, ranges=[OFFICE, PARTNER] if _ALWAYS_GUARDED in name else None)
        return self._edit(name, {INTERNAL: None}, ports=self._ports(), loadBalancerSourceRanges=ranges)

    def _let_settle(self, name: str, *, is_internal: bool, ranges: list[str] | None) -> None:
        """A turn tests the order of the steps only if it starts from the opposite, so that is given time."""
        self._edit(name, {INTERNAL: "true" if is_internal else None}, loadBalancerSourceRanges=ranges)

        def is_settled() -> bool:
            balancer, published = self._balancer_of(name), services.published(self.cluster.service(name))
            is_active = balancer.get("provisioning_status") == "ACTIVE"
            return is_active and bool(published) and (balancer["vip_address"] in published) == is_internal

        # The Service may be refused, or the daemon may be in the wrong project.
        with suppress(TimeoutError):
            self.scene.world.until(f"{name} is settled", is_settled, _TIME_TO_SETTLE)

    # Addresses

    def edit_keep(self) -> str:
        return self._edit(self._pick(), {KEEP: self.random.choice(("true", "true", None))})

    def name_spare_address(self) -> str:
        return self._add_or_edit(loadBalancerIP=self.random.choice(self._spare_addresses))

    def name_anothers_address(self) -> str:
        return self._add_or_edit(loadBalancerIP=self._address_of(self._pick()))

    def hand_address_over(self) -> str:
        """A blue-green switch: the new Service waits for the address, and the old one goes."""
        blue = self._pick_changeable()
        return f"{self._add('app', loadBalancerIP=self._address_of(blue))}; {self._delete(blue)}"

    def exchange_addresses(self) -> str:
        first = self._pick_changeable()
        second = self._pick_changeable(other_than=first)
        wishes = {first: self._address_of(second), second: self._address_of(first)}
        return "; ".join(self._edit(name, loadBalancerIP=address) for name, address in wishes.items())

    def name_spare_port(self) -> str:
        return self._add("app", None, {PORT_ID: self._spare_port["id"]})

    def name_anothers_port(self) -> str:
        port_id = self._balancer_of(self._pick()).get("vip_port_id", self._spare_port["id"])
        return self._add_or_edit({PORT_ID: port_id})

    # Sharing

    def name_anothers_balancer(self) -> str:
        return self._add_or_edit({BALANCER_ID: self._balancer_of(self._pick()).get("id", _MISTYPED_ID)})

    def mistype_balancer_id(self) -> str:
        return self._add_or_edit({BALANCER_ID: _MISTYPED_ID})

    def edit_group(self) -> str:
        return self._add_or_edit({GROUP: self.random.choice(("edge", "default/edge", "default/edge", "core"))})

    def edit_consent(self) -> str:
        return self._edit(self._pick(), {SHARE_WITH: self.random.choice(("*", "team-b", "default,team-c", None))})

    def take_wish_back(self) -> str:
        name, key = self._pick(), self.random.choice((GROUP, BALANCER_ID, PORT_ID))
        return self._edit(name, {key: None}, loadBalancerIP=None)

    def give_in(self) -> list[str]:
        """Each Service that has a reason to be refused settles for what it can have."""
        now = Snapshot.take(self.scene.world)
        obstacles, edits = Obstacles(now, self.scene.facts), []
        for name in self.names:
            service = now.services[name]
            if not services.wants_balancer(service) or not (reasons := obstacles.of(service)):
                continue
            annotations: dict[str, str | None] = dict.fromkeys((GROUP, BALANCER_ID, PORT_ID))
            for home in obstacles.homes(service):
                annotations[BALANCER_ID] = home["id"]
                if sharers := [user for user in obstacles.users(home) if user is not service]:
                    is_private = not obstacles.is_public(home) and any(map(services.is_internal, sharers))
                    annotations[INTERNAL] = "true" if is_private else None
            edit = self._edit(name, annotations, ports=[next(self._unused_ports)], loadBalancerIP=None)
            edits.append(f"{edit}, because {' and '.join(reasons)}")
        return edits

    def _pick(self) -> str:
        if not self.names:
            self._add("app")
        return self.random.choice(self.names)

    def _pick_changeable(self, other_than: str = "") -> str:
        """A Service that may be public."""
        while not (names := [name for name in self.names if _ALWAYS_INTERNAL not in name and name != other_than]):
            self._add("app")
        return self.random.choice(names)

    def _ports(self) -> list[int | str | Json]:
        return self.random.sample(_PORTS, self.random.choice((1, 1, 2, 3)))

    def _address_of(self, name: str) -> str:
        return [*services.published(self.cluster.service(name)), self._spare_addresses[0]][0]

    def _balancer_of(self, name: str) -> Json:
        """Empty if the Service has none yet."""
        balancers = self.scene.project.load_balancers(tags=services.name_tag(self.cluster.service(name)))
        return balancers[0] if balancers else {}

    def _add_or_edit(self, annotations: dict[str, Any] | None = None, **spec: Any) -> str:
        if self.random.random() < 0.3:
            return self._add("app", None, annotations, **spec)
        return self._edit(self._pick(), annotations, **spec)

    def _add(self, kind: str, namespace: str | None = None, annotations: Json | None = None, **spec: Any) -> str:
        namespace = namespace or self.random.choice(("default", *NAMESPACES))
        self.names.append(name := f"{namespace}/{kind}-{next(self._serials)}".removeprefix("default/"))
        annotations = (annotations or {}) | ({INTERNAL: "true"} if kind == _ALWAYS_INTERNAL else {})
        spec = (
            {"ports": self._ports()}
            | spec
            | ({"loadBalancerSourceRanges": [OFFICE]} if kind == _ALWAYS_GUARDED else {})
        )
        if annotations.get(BALANCER_ID):
            self.scene.facts.doubtful_ids.add(name)
        self.cluster.add_service(name, annotations=annotations, **spec)
        return f"add {_describe(name, annotations, spec)}"

    def _edit(self, name: str, annotations: Json | None = None, **spec: Any) -> str:
        if annotations and annotations.get(BALANCER_ID):
            self.scene.facts.doubtful_ids.add(name)
        try:
            self.cluster.edit_service(name, annotations=annotations, **spec)
        except ApiError as error:
            # Kubernetes allows source ranges only on a Service of type LoadBalancer.
            if error.status != 422 or "sourceranges" not in str(error).lower():
                raise
            return f"{_describe(name, annotations, spec)}, which Kubernetes refuses"
        return _describe(name, annotations, spec)

    def _delete(self, name: str) -> str:
        self.names.remove(name)
        self.cluster.delete_service(name)
        return f"delete {name}"


def _describe(name: str, annotations: Json | None, spec: Json) -> str:
    settings = {key.rpartition("/")[2]: value for key, value in (annotations or {}).items()} | spec
    return f"{name} {settings}"
