"""What the users of several namespaces do to their Services. Most methods are actions, and return what they did.

The users do not agree with each other: they ask for one another's addresses, ports and load balancers.
"""

from contextlib import suppress
from itertools import count
from random import Random
from typing import Any

from harness import ApiError, Json, tls_secrets
from harness import balancers as lb
from harness.cluster import Port

from .. import services
from ..checks.exposure import OFFICE, PARTNER
from ..checks.refusals import Refusals
from ..scene import Scene
from ..services import BALANCER_ID, CLOUD, GROUP, INTERNAL, KEEP, PORT_ID, PREFIX, SHARE_WITH
from ..sites import DEFAULT
from ..snapshot import Snapshot
from .actions import Action

OTHER_NAMESPACES = ("team-b", "team-c")
_PORTS: list[Port] = [25, 80, 443, 5432, 8080, 8443, "53/UDP"]
_RANGES = ([OFFICE], [PARTNER], [OFFICE, PARTNER])
_TAG_LISTS = ("cost=1", "cost=1, tier=front", "cost=2 tier=front", None)
_MISTYPED_ID = "11111111-2222-4333-8444-555555555555"
# Services whose names start like this are restricted from their first moment to their last.
_ALWAYS_INTERNAL = "internal"
_ALWAYS_GUARDED = "guarded"
_ZONES = ("a", "b")
_SECONDS_TO_SETTLE = 3


class Users:
    def __init__(self, scene: Scene, random: Random) -> None:
        self.scene = scene
        self.cluster = scene.cluster
        self.random = random
        self.names: list[str] = []
        """The Services that they have added and not deleted."""
        self._cloud = None if scene.site.name == DEFAULT else scene.site.name
        self._serials = count()
        self._unused_ports = count(9000)

        project = scene.project
        floating_ips = [project.add_floating_ip() for _ in range(2)]
        fixed_ips = [{"subnet_id": project.network.subnet_id}]
        self._spare_port = project.neutron.create("/ports", "port", network_id=project.network.id, fixed_ips=fixed_ips)
        self._spare_addresses: list[str] = [floating_ip["floating_ip_address"] for floating_ip in floating_ips]
        self._secret = f"{scene.prefix}shop"
        self.renew_certificate()
        for zone in _ZONES:
            lb.add_zone(project, zone)
        scene.truth.user_provided |= {record["id"] for record in (*floating_ips, self._spare_port)}

    def all_edits(self) -> list[Action]:
        return [
            self.add_service,
            self.delete_service,
            self.edit_ports,
            self.edit_type,
            self.edit_setting,
            self.edit_tags,
            self.edit_ranges,
            self.edit_internal,
            self.turn_internal_and_open_up,
            self.turn_public_and_restrict,
            self.edit_keep,
            self.name_spare_address,
            self.name_anothers_address,
            self.hand_address_over,
            self.exchange_addresses,
            self.name_spare_port,
            self.name_anothers_port,
            self.withdraw_request,
            self.name_anothers_balancer,
            self.mistype_balancer_id,
            self.edit_group,
            self.edit_consent,
            self.edit_tls,
            self.renew_certificate,
            self.edit_zone,
        ]

    # Services come, change and go

    def add_service(self) -> str:
        return self._add(self.random.choice(("app", "app", _ALWAYS_INTERNAL, _ALWAYS_GUARDED)))

    def add_sharers(self) -> str:
        owner = self._add(namespace="default", annotations={GROUP: "edge", SHARE_WITH: "*"}, ports=[25, 80])
        sharer = self._add(annotations={GROUP: "default/edge"}, ports=[443])
        return f"{owner}; {sharer}"

    def delete_service(self) -> str:
        return self._delete(self.pick())

    def edit_ports(self) -> str:
        return self._edit(self.pick(), ports=self._pick_ports())

    def edit_type(self) -> str:
        name = self.pick()
        service_type = self.random.choice(("NodePort", "LoadBalancer"))
        self.scene.truth.services_with_unverified_id.add(name)
        # Without a load balancer it would follow an annotation that has not been applied so far.
        annotations = None if self.scene.site.is_alone else {CLOUD: self._cloud}
        return self._edit(name, annotations, type=service_type)

    def edit_setting(self) -> str:
        choice = self.random.choice
        edits: list[dict[str, Any]] = [
            {"sessionAffinity": choice(("ClientIP", "None"))},
            {"annotations": {PREFIX + "enable-health-monitor": choice(("true", None))}},
        ]
        if not self.scene.truth.is_ovn:
            edits.append({"annotations": {PREFIX + "proxy-protocol": choice(("v2", None))}})
            edits.append({"annotations": {PREFIX + "connection-limit": choice(("100", None))}})
        name = self.pick()
        return self._edit(name, **choice(edits))

    def edit_tags(self) -> str:
        keys = (services.BALANCER_TAGS, services.LISTENER_TAGS, services.POOL_TAGS)
        return self._add_or_edit({key: self.random.choice(_TAG_LISTS) for key in keys})

    def edit_tls(self) -> str:
        """`ovn` has no TLS, and a Service with it needs a TCP port."""
        if self.scene.truth.is_ovn:
            return self.edit_setting()
        secret = self.random.choice((self._secret, self._secret, None))
        return self._add_or_edit({services.TLS_SECRET: secret}, ports=[self.random.choice((443, 8443))])

    def renew_certificate(self) -> str:
        self.scene.put_certificate(self._secret, tls_secrets.issue("shop.example"), ("default", *OTHER_NAMESPACES))
        return self.scene.truth.certificate_digest

    def edit_zone(self) -> str:
        replace = {services.REPLACE: "true"} | lb.QUICK_PROBES
        return self._edit(self.pick(), {services.ZONE: self.random.choice(_ZONES)} | replace)

    # Exposure

    def edit_ranges(self) -> str:
        name = self.pick()
        ranges = self.random.choice(_RANGES if _ALWAYS_GUARDED in name else (*_RANGES, None))
        return self._edit(name, loadBalancerSourceRanges=ranges)

    def edit_internal(self) -> str:
        name = self._pick_possibly_public()
        return self._edit(name, {INTERNAL: self.random.choice(("true", None))})

    def turn_internal_and_open_up(self) -> str:
        name = self._pick_possibly_public()
        self._start_from(name, is_internal=False, ranges=[OFFICE])
        ports = self._pick_ports()
        return self._edit(name, {INTERNAL: "true"}, ports=ports, loadBalancerSourceRanges=_widest_ranges(name))

    def turn_public_and_restrict(self) -> str:
        name = self._pick_possibly_public()
        ranges = self.random.choice(_RANGES)
        self._start_from(name, is_internal=True, ranges=_widest_ranges(name))
        return self._edit(name, {INTERNAL: None}, ports=self._pick_ports(), loadBalancerSourceRanges=ranges)

    def _start_from(self, name: str, *, is_internal: bool, ranges: list[str] | None) -> None:
        """A turn tests the order of the steps only if it starts from the opposite, so that is given time."""
        self._edit(name, {INTERNAL: "true" if is_internal else None}, loadBalancerSourceRanges=ranges)

        def is_settled() -> bool:
            balancer = self._balancer_of(name)
            published = services.published(self.cluster.service(name))
            if balancer.get("provisioning_status") != "ACTIVE" or not published:
                return False
            publishes_vip = balancer["vip_address"] in published
            return publishes_vip == is_internal

        if self.scene.site.is_cut_off:
            return
        # The Service may be refused, or the daemon may be in the wrong project.
        with suppress(TimeoutError):
            self.scene.world.until(f"{name} is settled", is_settled, _SECONDS_TO_SETTLE)

    # Addresses

    def edit_keep(self) -> str:
        name = self.pick()
        return self._edit(name, {KEEP: self.random.choice(("true", "true", None))})

    def name_spare_address(self) -> str:
        return self._add_or_edit(loadBalancerIP=self.random.choice(self._spare_addresses))

    def name_anothers_address(self) -> str:
        return self._add_or_edit(loadBalancerIP=self._address_of(self.pick()))

    def hand_address_over(self) -> str:
        """A blue-green switch: the new Service waits for the address, and the old one goes."""
        old = self._pick_possibly_public()
        added = self._add(loadBalancerIP=self._address_of(old))
        deleted = self._delete(old)
        return f"{added}; {deleted}"

    def exchange_addresses(self) -> str:
        first = self._pick_possibly_public()
        second = self._pick_possibly_public(other_than=first)
        exchanged = {first: self._address_of(second), second: self._address_of(first)}
        edits = [self._edit(name, loadBalancerIP=address) for name, address in exchanged.items()]
        return "; ".join(edits)

    def name_spare_port(self) -> str:
        return self._add(annotations={PORT_ID: self._spare_port["id"]})

    def name_anothers_port(self) -> str:
        balancer = self._balancer_of(self.pick())
        return self._add_or_edit({PORT_ID: balancer.get("vip_port_id", self._spare_port["id"])})

    # Sharing

    def name_anothers_balancer(self) -> str:
        balancer = self._balancer_of(self.pick())
        return self._add_or_edit({BALANCER_ID: balancer.get("id", _MISTYPED_ID)})

    def mistype_balancer_id(self) -> str:
        return self._add_or_edit({BALANCER_ID: _MISTYPED_ID})

    def edit_group(self) -> str:
        return self._add_or_edit({GROUP: self.random.choice(("edge", "default/edge", "default/edge", "core"))})

    def edit_consent(self) -> str:
        name = self.pick()
        return self._edit(name, {SHARE_WITH: self.random.choice(("*", "team-b", "default,team-c", None))})

    def withdraw_request(self) -> str:
        name = self.pick()
        key = self.random.choice((GROUP, BALANCER_ID, PORT_ID))
        return self._edit(name, {key: None}, loadBalancerIP=None)

    # The end of a history

    def withdraw_conflicting_requests(self) -> list[str]:
        """Each Service that has a reason to be refused settles for what it can have. Returns the edits."""
        now = Snapshot.take(self.scene.site)
        refusals = Refusals(now, self.scene.truth)
        edits = []
        for name in self.names:
            service = now.services[name]
            reasons = refusals.reasons(service) if services.wants_balancer(service) else []
            if reasons:
                annotations = _annotations_to_stay_put(service, now, refusals)
                edit = self._edit(name, annotations, ports=[next(self._unused_ports)], loadBalancerIP=None)
                edits.append(f"{edit}, because {' and '.join(reasons)}")
        return edits

    # Choosing and looking up

    def pick(self) -> str:
        if not self.names:
            self._add()
        return self.random.choice(self.names)

    def _pick_possibly_public(self, other_than: str = "") -> str:
        while True:
            names = [name for name in self.names if _ALWAYS_INTERNAL not in name and name != other_than]
            if names:
                return self.random.choice(names)
            self._add()

    def _pick_ports(self) -> list[Port]:
        how_many = self.random.choice((1, 1, 2, 3))
        return self.random.sample(_PORTS, how_many)

    def _address_of(self, name: str) -> str:
        """A spare one if the Service has none yet."""
        published = services.published(self.cluster.service(name))
        return published[0] if published else self._spare_addresses[0]

    def _balancer_of(self, name: str) -> Json:
        """Empty if the Service has none yet."""
        balancers = self.scene.project.load_balancers(tags=services.name_tag(self.cluster.service(name)))
        return balancers[0] if balancers else {}

    # Writing

    def _add_or_edit(self, annotations: Json | None = None, **spec: Any) -> str:
        if self.random.random() < 0.3:
            return self._add(annotations=annotations, **spec)
        return self._edit(self.pick(), annotations, **spec)

    def _add(self, kind: str = "app", namespace: str = "", annotations: Json | None = None, **spec: Any) -> str:
        if not namespace:
            namespace = self.random.choice(("default", "default", *OTHER_NAMESPACES))
        name = f"{namespace}/{self.scene.prefix}{kind}-{next(self._serials)}".removeprefix("default/")
        self.names.append(name)
        self.scene.site.placement.services[name] = self.scene.site.name
        annotations = {CLOUD: self._cloud} | (annotations or {})
        spec = {"ports": self._pick_ports()} | spec
        if self.random.random() < 0.3:
            annotations.setdefault(services.BALANCER_TAGS, self.random.choice(_TAG_LISTS))
        annotations = {key: value for key, value in annotations.items() if value is not None}
        if kind == _ALWAYS_INTERNAL:
            annotations[INTERNAL] = "true"
        if kind == _ALWAYS_GUARDED:
            spec["loadBalancerSourceRanges"] = [OFFICE]
        if annotations.get(BALANCER_ID):
            self.scene.truth.services_with_unverified_id.add(name)
        self.cluster.add_service(name, annotations=annotations, **spec)
        return f"add {_describe(name, annotations, spec)}"

    def _edit(self, name: str, annotations: Json | None = None, **spec: Any) -> str:
        if annotations and annotations.get(BALANCER_ID):
            self.scene.truth.services_with_unverified_id.add(name)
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


def _widest_ranges(name: str) -> list[str] | None:
    return [OFFICE, PARTNER] if _ALWAYS_GUARDED in name else None


def _annotations_to_stay_put(service: Json, now: Snapshot, refusals: Refusals) -> Json:
    """They ask only for the load balancer that the Service is on, as public or internal as its sharers have it."""
    annotations: Json = {GROUP: None, BALANCER_ID: None, PORT_ID: None, services.ZONE: None}
    for balancer in refusals.balancers_of(service):
        annotations[BALANCER_ID] = balancer["id"]
        sharers = [other for other in refusals.services_on(balancer) if other is not service]
        if sharers:
            is_internal = not now.is_public(balancer) and any(services.is_internal(sharer) for sharer in sharers)
            annotations[INTERNAL] = "true" if is_internal else None
    return annotations


def _describe(name: str, annotations: Json | None, spec: Json) -> str:
    short_annotations = {key.rpartition("/")[2]: value for key, value in (annotations or {}).items()}
    return f"{name} {short_annotations | spec}"
