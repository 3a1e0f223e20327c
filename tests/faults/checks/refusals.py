"""The documented reasons for which a Service may be refused what it asks for, read from one snapshot.

A reason permits a refusal and does not demand one. Each excuses a Service from the exact end state, so add one only for
behaviour that docs/reference/services.md describes.

A Service's `current` load balancer is the one that it is on, and its `target` the one that it asks to be on.
"""

from collections.abc import Iterator

from harness import Json

from .. import services
from ..ground_truth import GroundTruth
from ..services import annotation, is_internal, requested_address
from ..snapshot import Snapshot

# The default of max-shared-lb.
_MAX_SHARED = 2
_ID_NAMES_NOTHING = "its load-balancer-id names nothing"


class Refusals:
    def __init__(self, now: Snapshot, truth: GroundTruth) -> None:
        self._now = now
        self._truth = truth
        self._balancers = [
            balancer for balancer in now.where("loadbalancers") if balancer["id"] not in truth.foreign.ids
        ]
        self._services = [service for service in now.services.values() if services.wants_balancer(service)]

    def balancers_of(self, service: Json) -> list[Json]:
        """The load balancers that the Service is on, which its annotation need not name. Two during a move."""
        return [balancer for balancer in self._balancers if services.name_tag(service) in balancer["tags"]]

    def services_on(self, balancer: Json) -> list[Json]:
        return [service for service in self._services if services.name_tag(service) in balancer["tags"]]

    def reasons(self, service: Json) -> list[str]:
        """Empty if the Service must get all that it asks for."""
        balancers = self.balancers_of(service)
        current = balancers[0] if balancers else None
        return [
            *self._against_target(service, current),
            *self._against_address(service, current),
            *self._against_vip_port(service, current),
            *self._among_sharers(service, current),
            *self._against_replacing(service, current),
            *_against_tls(service),
        ]

    # Moves that cannot be finished

    def is_held_in_a_move(self, service: Json) -> bool:
        """Whether the Service has a reason to stay on both its old and its new load balancer."""
        balancers = self.balancers_of(service)
        if len(balancers) != 2:
            return False
        return (
            self._awaits_its_address(service, balancers)
            or self._awaits_a_correct_id(service, balancers)
            or self._awaits_a_port(service, balancers)
            or self._is_replaced_while_it_may_not_join(service, balancers)
        )

    def _is_replaced_while_it_may_not_join(self, service: Json, balancers: list[Json]) -> bool:
        """A Service whose request for another load balancer is refused gives up none, not even a replaced one."""
        old, new = balancers
        return f"occm.replaces={old['id']}" in new["tags"] and _reports(service, "cannot join")

    def _awaits_its_address(self, service: Json, balancers: list[Json]) -> bool:
        """A Service that moves keeps its old load balancer until the new one has the address that it names."""
        address = requested_address(service)
        if not address or not _reports(service, address):
            return False
        # The new one may have got another address just before the Service named this one.
        unpublished = [balancer for balancer in balancers if not self._publishes_address_of(service, balancer)]
        return len(unpublished) == 1 and any(self._against_address(service, unpublished[0]))

    def _awaits_a_correct_id(self, service: Json, balancers: list[Json]) -> bool:
        """A Service whose id is mistyped in the middle of a move gives up neither load balancer."""
        return _ID_NAMES_NOTHING in self._against_target(service, balancers[0])

    def _awaits_a_port(self, service: Json, balancers: list[Json]) -> bool:
        """A Service that moves keeps its old load balancer while one of its ports is taken on the new one."""
        if not _reports(service, "is not served"):
            return False
        by_group = [balancer for balancer in balancers if services.group_tag(service) in balancer["tags"]]
        by_id = [balancer for balancer in balancers if balancer["id"] == annotation(service, services.BALANCER_ID)]
        return any(self._taken_ports(service, target) for target in by_group or by_id)

    # Sharing

    def _against_target(self, service: Json, current: Json | None) -> Iterator[str]:
        """Why the Service cannot be on the load balancer that its share group or its id names."""
        namespace = service["metadata"]["namespace"]
        group_tag = services.group_tag(service)
        balancer_id = annotation(service, services.BALANCER_ID)

        targets = self._named_by_group(group_tag) if group_tag else []
        if group_tag and not targets and not group_tag.startswith(f"occm.group={namespace}/"):
            yield "no Service of that namespace has started its share group"
        if balancer_id and not targets:
            targets = self._named_by_id(balancer_id)
            if not targets and services.name_of(service) in self._truth.services_with_unverified_id:
                yield _ID_NAMES_NOTHING
        for target in targets:
            if target is not current:
                yield from self._against_joining(service, target)

    def _named_by_group(self, group_tag: str) -> list[Json]:
        """At most one.

        A start with the wrong identity can give a group a second load balancer. The older one counts, and within one
        second the lower id.
        """
        tagged = [balancer for balancer in self._balancers if group_tag in balancer["tags"]]
        tagged.sort(key=lambda balancer: (balancer["created_at"], balancer["id"]))
        return tagged[:1]

    def _named_by_id(self, balancer_id: str) -> list[Json]:
        return [
            balancer
            for balancer in self._balancers
            if balancer["id"] == balancer_id or f"occm.replaces={balancer_id}" in balancer["tags"]
        ]

    def _against_joining(self, service: Json, target: Json) -> Iterator[str]:
        if len(self.services_on(target)) >= _MAX_SHARED:
            yield "max-shared-lb is reached"
        if not self._is_shared_with(target, service["metadata"]["namespace"]):
            yield "the other namespace does not consent"
        if self._has_wrong_exposure(service, target) or self._has_sharer_of_other_exposure(service, target):
            yield "one of them is internal and the other public"
        yield from self._taken_ports(service, target)

    def _among_sharers(self, service: Json, current: Json | None) -> Iterator[str]:
        if not current:
            return
        if self._has_wrong_exposure(service, current) and self._has_sharer_of_other_exposure(service, current):
            yield "a sharer keeps the load balancer public or private"
        yield from self._taken_ports(service, current)

    def _has_wrong_exposure(self, service: Json, balancer: Json) -> bool:
        wants_public = not is_internal(service)
        return self._now.is_public(balancer) != wants_public

    def _has_sharer_of_other_exposure(self, service: Json, balancer: Json) -> bool:
        return any(is_internal(sharer) != is_internal(service) for sharer in self.services_on(balancer))

    def _is_shared_with(self, balancer: Json, namespace: str) -> bool:
        """Only the Services of the namespace in the load balancer's name can invite other namespaces."""
        owning_namespace, _, _ = balancer["name"].removeprefix(services.NAME_TAG).partition("_")
        invited = set()
        for service in self.services_on(balancer):
            if service["metadata"]["namespace"] == owning_namespace:
                invitation = annotation(service, services.SHARE_WITH) or ""
                invited.update(invitation.split(","))
        return namespace == owning_namespace or namespace in invited or "*" in invited

    def _taken_ports(self, service: Json, balancer: Json) -> list[str]:
        reasons = []
        for listener in self._now.linked(balancer, "listeners"):
            is_wanted = services.port_of(listener) in services.ports(service)
            if is_wanted and services.name_tag(service) not in listener["tags"]:
                reasons.append(f"port {listener['protocol_port']} is taken")
        return reasons

    # replace-on-change

    def _against_replacing(self, service: Json, current: Json | None) -> Iterator[str]:
        zone = annotation(service, services.ZONE)
        if not current or zone in (None, current["availability_zone"]):
            return
        if self._truth.is_ovn:
            yield "ovn has no availability zones"
        if is_internal(service) or annotation(service, services.PORT_ID):
            yield "a replacement would have another address"
        if services.group_tag(service) or self._is_shared(service, current):
            yield "a shared load balancer is not replaced"

    # The port-id annotation

    def _against_vip_port(self, service: Json, current: Json | None) -> Iterator[str]:
        port_id = annotation(service, services.PORT_ID)
        if not port_id:
            return
        if self._truth.is_ovn and not is_internal(service):
            yield "ovn balances no floating IP on a port that was brought"
        if current:
            return
        if port_id not in self._now.cloud["ports"] or self._now.where("loadbalancers", vip_port_id=port_id):
            yield "its port is gone or another load balancer's"
        elif self._now.where("floatingips", port_id=port_id):
            yield "its port has a floating IP"

    # spec.loadBalancerIP

    def _against_address(self, service: Json, current: Json | None) -> Iterator[str]:
        address = requested_address(service)
        if is_internal(service):
            group_tag = services.group_tag(service)
            must_start_a_group = group_tag and not self._named_by_group(group_tag)
            if address and (not current or must_start_a_group):
                yield "its loadBalancerIP may be no free address of the subnet"
            return
        if current and not self._now.is_public(current):
            sharers = [other for other in self.services_on(current) if other is not service]
            if any(requested_address(sharer) for sharer in sharers):
                yield "a sharer names an address that the load balancer lacks"
        if address:
            yield from self._against_floating_ip(service, current, address)

    def _against_floating_ip(self, service: Json, current: Json | None, address: str) -> Iterator[str]:
        floating_ip = self._floating_ip(address)
        if current and floating_ip and floating_ip["port_id"] == current["vip_port_id"]:
            return
        if current and self._is_shared(service, current):
            yield "loadBalancerIP is not applied on a shared load balancer"
        elif not floating_ip:
            yield "the project does not have its loadBalancerIP"
        elif self._is_in_use(floating_ip, service):
            yield "its loadBalancerIP is in use"

    def _is_in_use(self, floating_ip: Json, asker: Json) -> bool:
        rivals = [service for service in self._services if service is not asker and _claims(service, floating_ip)]
        if len(rivals) == 1 and self._can_exchange(asker, rivals[0]):
            return False
        return bool(rivals or floating_ip["port_id"])

    def _can_exchange(self, first: Json, second: Json) -> bool:
        return self._can_take_address(first, holder=second) and self._can_take_address(second, holder=first)

    def _can_take_address(self, service: Json, holder: Json) -> bool:
        """The Service is settled on a load balancer of its own, and it alone asks for the holder's floating IP."""
        balancers = self.balancers_of(service)
        if len(balancers) != 1 or is_internal(service):
            return False
        [current] = balancers
        if self._is_shared(service, current) or any(self._against_target(service, current)):
            return False
        address = requested_address(service)
        if not address or services.published(holder) != [address] or not self._floating_ip(address):
            return False
        askers = [other for other in self._services if requested_address(other) == address]
        return len(askers) <= 1

    def _is_shared(self, service: Json, current: Json) -> bool:
        """A former sharer that is refused on a replacement still publishes the address, and so still counts."""
        if self.services_on(current) != [service]:
            return True
        without_balancer = [other for other in self._services if not self.balancers_of(other)]
        return any(self._publishes_address_of(other, current) for other in without_balancer)

    def _publishes_address_of(self, service: Json, balancer: Json) -> bool:
        published = services.published(service)
        return any(
            floating_ip["floating_ip_address"] in published for floating_ip in self._now.floating_ips_of(balancer)
        )

    def _floating_ip(self, address: str) -> Json | None:
        found = self._now.where("floatingips", floating_ip_address=address)
        return found[0] if found else None


def _against_tls(service: Json) -> Iterator[str]:
    if annotation(service, services.TLS_SECRET) and all(protocol != "TCP" for protocol, _ in services.ports(service)):
        yield "its tls-secret has no TCP port"


def _claims(service: Json, floating_ip: Json) -> bool:
    is_tagged = services.uid_tag(service) in floating_ip["tags"]
    return is_tagged or services.requests_or_publishes(service, floating_ip["floating_ip_address"])


def _reports(service: Json, text: str) -> bool:
    return any(text in problem for problem in services.problems(service))
