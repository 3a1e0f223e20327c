"""The documented reasons for which a Service may be refused what it asks for, read from one snapshot."""

from collections.abc import Iterator

from harness import Json

from . import services
from .facts import Facts
from .services import annotation, is_internal, named_address
from .snapshot import Snapshot

_MAX_SHARED = 2
_ID_NAMES_NOTHING = "its load-balancer-id names nothing"


class Obstacles:
    def __init__(self, now: Snapshot, facts: Facts) -> None:
        self.now, self.facts = now, facts
        self.balancers = [one for one in now.where("loadbalancers") if one["id"] not in facts.bystanders.ids]
        self.services = [one for one in now.services.values() if services.wants_balancer(one)]

    def homes(self, service: Json) -> list[Json]:
        """The load balancers that the Service is on, which its annotation need not name."""
        return [one for one in self.balancers if services.name_tag(service) in one["tags"]]

    def users(self, balancer: Json) -> list[Json]:
        return [one for one in self.services if services.name_tag(one) in balancer["tags"]]

    def is_public(self, balancer: Json) -> bool:
        return bool(self.now.where("floatingips", port_id=balancer["vip_port_id"]))

    def of(self, service: Json) -> list[str]:
        home = next(iter(self.homes(service)), None)
        found = [*self._to_moving(service, home), *self._to_address(service, home)]
        if self.facts.is_ovn and annotation(service, services.PORT_ID) and not is_internal(service):
            found.append("ovn balances no floating IP on a port that was brought")
        if home:
            found += self._among_sharers(service, home)
        elif port_id := annotation(service, services.PORT_ID):
            if port_id not in self.now.cloud["ports"] or self.now.where("loadbalancers", vip_port_id=port_id):
                found.append("its port is gone or another load balancer's")
            elif self.now.where("floatingips", port_id=port_id):
                found.append("its port has a floating IP")
        return found

    def is_held_in_a_move(self, service: Json, homes: list[Json]) -> bool:
        return (
            self._awaits_its_address(service, homes)
            or self._awaits_a_correct_id(service, homes)
            or self._awaits_a_port(service, homes)
        )

    def _awaits_a_port(self, service: Json, homes: list[Json]) -> bool:
        """A Service that moves keeps its old load balancer while one of its ports is taken on the new one."""
        asked = [home for home in homes if home["id"] == annotation(service, services.BALANCER_ID)]
        asked = [home for home in homes if services.group_tag(service) in home["tags"]] or asked
        says_so = any("is not served" in complaint for complaint in services.complaints(service))
        return says_so and len(homes) == 2 and any(any(self._taken_ports(service, new)) for new in asked)

    def _awaits_its_address(self, service: Json, homes: list[Json]) -> bool:
        """A Service that moves keeps its old load balancer until the new one has the address that it names."""
        address = named_address(service)
        says_so = any(address and address in complaint for complaint in services.complaints(service))
        # The new one may have got another address just before the Service named this one.
        lacking = [home for home in homes if not self.is_published_at(service, home)]
        return says_so and len(homes) == 2 and len(lacking) == 1 and any(self._to_address(service, lacking[0]))

    def _awaits_a_correct_id(self, service: Json, homes: list[Json]) -> bool:
        """A Service whose id is mistyped in the middle of a move gives up neither load balancer."""
        return len(homes) == 2 and _ID_NAMES_NOTHING in self._to_moving(service, homes[0])

    def is_published_at(self, service: Json, balancer: Json) -> bool:
        floating = self.now.where("floatingips", port_id=balancer["vip_port_id"])
        return any(one["floating_ip_address"] in services.published(service) for one in floating)

    def _to_moving(self, service: Json, home: Json | None) -> Iterator[str]:
        group, balancer_id = services.group_tag(service), annotation(service, services.BALANCER_ID)
        # A start with the wrong identity can give a group a second load balancer. The older one counts, and
        # within one second the lower id.
        of_group = [one for one in self.balancers if group in one["tags"]]
        targets = sorted(of_group, key=lambda one: (one["created_at"], one["id"]))[:1]
        if group and not targets and not group.startswith(f"occm.group={service['metadata']['namespace']}/"):
            yield "no Service of that namespace has started its share group"
        if balancer_id and not targets:
            targets = [
                one
                for one in self.balancers
                if one["id"] == balancer_id or f"occm.replaces={balancer_id}" in one["tags"]
            ]
            if not targets and services.name_of(service) in self.facts.doubtful_ids:
                yield _ID_NAMES_NOTHING
        for target in (one for one in targets if one is not home):
            users = self.users(target)
            if len(users) >= _MAX_SHARED:
                yield "max-shared-lb is reached"
            if not self._consents(target, service["metadata"]["namespace"]):
                yield "the other namespace does not consent"
            if is_internal(service) == self.is_public(target) or self._disagree(service, target):
                yield "one of them is internal and the other public"
            yield from self._taken_ports(service, target)

    def _among_sharers(self, service: Json, home: Json) -> Iterator[str]:
        if is_internal(service) == self.is_public(home) and self._disagree(service, home):
            yield "a sharer keeps the load balancer public or private"
        yield from self._taken_ports(service, home)

    def _to_address(self, service: Json, home: Json | None) -> Iterator[str]:
        address = named_address(service)
        if home and not is_internal(service) and not self.is_public(home):
            others = (one for one in self.users(home) if one is not service)
            if any(named_address(one) for one in others):
                yield "a sharer names an address that the load balancer lacks"
        if not address:
            return
        if is_internal(service):
            if not home:
                yield "its loadBalancerIP may be no free address of the subnet"
            return
        floating = self.now.where("floatingips", floating_ip_address=address)
        if home and floating and floating[0]["port_id"] == home["vip_port_id"]:
            return
        rivals = [one for one in self.services if one is not service and self._claims(one, address, floating)]
        if home and self._is_shared(service, home):
            yield "loadBalancerIP is not applied on a shared load balancer"
        elif not floating:
            yield "the project does not have its loadBalancerIP"
        elif (rivals or floating[0]["port_id"]) and not (len(rivals) == 1 and self._can_exchange(service, rivals[0])):
            yield "its loadBalancerIP is in use"

    def _is_shared(self, service: Json, home: Json) -> bool:
        """A former sharer that is refused on a replacement still publishes the address, and so still counts."""
        addresses = {one["floating_ip_address"] for one in self.now.where("floatingips", port_id=home["vip_port_id"])}
        homeless = [one for one in self.services if not self.homes(one)]
        return self.users(home) != [service] or any(addresses.intersection(services.published(one)) for one in homeless)

    @staticmethod
    def _claims(service: Json, address: str, floating: list[Json]) -> bool:
        is_tagged = any(f"occm.service={service['metadata']['uid']}" in one["tags"] for one in floating)
        return is_tagged or address in (named_address(service), *services.published(service))

    def _can_exchange(self, first: Json, second: Json) -> bool:
        for service, other in ((first, second), (second, first)):
            homes, address = self.homes(service), named_address(service)
            if len(homes) != 1 or self._is_shared(service, homes[0]) or any(self._to_moving(service, homes[0])):
                return False
            if is_internal(service) or [address] != services.published(other):
                return False
            if not self.now.where("floatingips", floating_ip_address=address):
                return False
            if sum(named_address(one) == address for one in self.services) > 1:
                return False
        return True

    def _disagree(self, service: Json, balancer: Json) -> bool:
        return any(is_internal(user) != is_internal(service) for user in self.users(balancer))

    def _consents(self, balancer: Json, namespace: str) -> bool:
        owner = balancer["name"].removeprefix(services.NAME_TAG).partition("_")[0]
        hosts = (user for user in self.users(balancer) if user["metadata"]["namespace"] == owner)
        invited = {one for host in hosts for one in (annotation(host, services.SHARE_WITH) or "").split(",")}
        return namespace == owner or bool(invited & {"*", namespace})

    def _taken_ports(self, service: Json, balancer: Json) -> Iterator[str]:
        for listener in self.now.parts(balancer, "listeners"):
            port = (listener["protocol"], listener["protocol_port"])
            if port in services.ports(service) and services.name_tag(service) not in listener["tags"]:
                yield f"port {port[1]} is taken"
