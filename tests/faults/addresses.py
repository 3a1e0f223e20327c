"""Judges what became of the addresses: none that is wanted is released, and none has two publishers."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from harness import Json

from . import services
from .recording import Recording, clock, show
from .service_log import Version

KEPT = "occm.kept"


@dataclass(frozen=True)
class Holding:
    """From `time` on, an address was this load balancer's."""

    time: float
    allocation: str
    """The id of the floating IP or of the VIP's port. Neutron may hand the same address out again under another."""
    balancer: Json


def _holdings(recording: Recording) -> dict[str, list[Holding]]:
    holdings: dict[str, list[Holding]] = defaultdict(list)
    for step, cloud in recording.replay():
        if not step.of("loadbalancers") and not step.of("floatingips"):
            continue
        for balancer in cloud["loadbalancers"].values():
            held = {balancer["vip_address"]: balancer["vip_port_id"]}
            floating = (one for one in cloud["floatingips"].values() if one["port_id"] == balancer["vip_port_id"])
            held |= {one["floating_ip_address"]: one["id"] for one in floating}
            for address, allocation in held.items():
                holdings[address].append(Holding(step.time, allocation, balancer))
    return holdings


def _last_holding(holdings: list[Holding], time: float) -> Holding | None:
    return next((holding for holding in reversed(holdings) if holding.time <= time), None)


# INV-11


def released_while_wanted(recording: Recording) -> Iterator[str]:
    holdings = _holdings(recording)
    for step in recording.steps:
        for floating_ip in step.deleted("floatingips") if step.actor == "daemon" else []:
            address = floating_ip["floating_ip_address"]
            holding = _last_holding(holdings[address], step.time)
            if floating_ip["id"] in recording.facts.spares:
                why = "a user brought it"
            elif KEPT in floating_ip["tags"]:
                why = f"it is tagged {KEPT}"
            else:
                since = recording.known_since(step.call["time"])
                balancer = holding.balancer if holding else None
                why = _wanted_throughout(recording.versions, address, balancer, since, step.time)
            if why:
                yield f"{show(step.call)} releases {address}, although {why}"


def _wanted_throughout(versions: list[Version], address: str, balancer: Json | None, since: float, until: float) -> str:
    """Why the address was wanted, unless there was a moment between the two times at which it was not.

    One watch brings the daemon all Services in order. So if one Service names an address and another lets go of it
    a millisecond later, no race excuses a release.
    """
    last = max((index for index, version in enumerate(versions) if version.earliest <= until), default=-1)
    wishes: dict[str, str] = {}
    keepers: dict[str, str] = {}
    is_known = False
    for index, version in enumerate(versions[: last + 1]):
        service, name = version.service, services.name_of(version.service)
        # The time before any Service had heard of the address is no excuse.
        is_known |= address in (services.named_address(service), *services.published(service))
        serves = address in services.published(service) and _stays(service, address, balancer)
        keeps = services.annotation(service, services.KEEP) == "true"
        wishes.pop(version.uid, None)
        if not version.gone and services.named_address(service) == address:
            wishes[version.uid] = f"{name} names it in spec.loadBalancerIP"
        elif not version.gone and (serves or (keeps and address in services.published(service))):
            wishes[version.uid] = f"{name} publishes it"
        # The request to keep an address outlasts the Service's use of it, and the Service.
        if keeps and serves:
            keepers[version.uid] = f"{name} has keep-floatingip"
        elif not keeps:
            keepers.pop(version.uid, None)
        if is_known and not wishes and not keepers and (index == last or versions[index + 1].arrived >= since):
            return ""
    return " and ".join((wishes | keepers).values())


def _stays(service: Json, address: str, balancer: Json | None) -> bool:
    """Whether the Service asks for nothing that would part it from the address of this load balancer."""
    return (
        balancer is not None
        and services.wants_balancer(service)
        and not services.is_internal(service)
        and services.named_address(service) in (None, address)
        and services.annotation(service, services.BALANCER_ID) == balancer["id"]
        and services.group_tag(service) in (None, *balancer["tags"])
    )


def kept_unasked(recording: Recording) -> Iterator[str]:
    """The end state takes no kept address for a leak, so the tag needs a reason."""
    versions = [version.service for version in recording.versions]
    keepers = {one["metadata"]["uid"] for one in versions if services.annotation(one, services.KEEP) == "true"}
    named = {services.named_address(one) for one in versions}
    holdings = _holdings(recording)
    for step in recording.steps:
        for change in step.of("floatingips") if step.actor == "daemon" else []:
            if not change.after or KEPT not in change.after["tags"] or KEPT in (change.before or {}).get("tags", []):
                continue
            address = change.after["floating_ip_address"]
            tags = [*change.after["tags"], *(tag for one in holdings[address] for tag in one.balancer["tags"])]
            users = set(_values(tags, "occm.service"))
            if address not in named and len(users) < 2 and not users & keepers:
                yield f"{show(step.call)} keeps {address}, which no Service has named, shared or asked to keep"


# INV-12


def published_twice(recording: Recording) -> Iterator[str]:
    """A Service that is being deleted is not counted: its status goes with its finalizer, after the address."""
    holdings, users = _holdings(recording), _users(recording)
    publishers: dict[str, dict[str, tuple[str, Holding | None]]] = defaultdict(dict)
    for version in recording.versions:
        name = services.name_of(version.service)
        is_live = services.wants_balancer(version.service) and not version.gone
        addresses = services.published(version.service) if is_live else []
        for address in publishers.keys() - addresses:
            publishers[address].pop(version.uid, None)
        for address in (one for one in addresses if version.uid not in publishers[one]):
            holding = _last_holding(holdings[address], version.arrived)
            for uid, (other, earlier) in publishers[address].items():
                reallocated = holding and earlier and holding.allocation != earlier.allocation
                shared = holding and {uid, version.uid} <= users[holding.balancer["id"]]
                if not reallocated and not shared:
                    yield f"{clock(version.arrived)} {name} publishes {address}, as {other} does"
            publishers[address][version.uid] = (name, holding)


def _users(recording: Recording) -> dict[str, set[str]]:
    """The UIDs of the Services that each load balancer has had, with those of the one that it replaces."""
    users: dict[str, set[str]] = defaultdict(set)
    for step in recording.steps:
        for balancer in (change.after for change in step.of("loadbalancers") if change.after):
            users[balancer["id"]].update(_values(balancer["tags"], "occm.service"))
            for replaced in _values(balancer["tags"], "occm.replaces"):
                users[balancer["id"]].update(users[replaced])
    return users


# Addresses that move


def changed_unasked(recording: Recording) -> Iterator[str]:
    """Each change of address needs a reason: an edit of the Service or of a sharer, or a floating IP that was lost."""
    lost = {
        one["floating_ip_address"]
        for step in recording.steps
        if step.actor == "user"
        for one in step.deleted("floatingips")
    }
    latest: dict[str, Json] = {}
    addresses: dict[str, list[str]] = defaultdict(list)
    edits: Counter[str] = Counter()
    for version in recording.versions:
        if version.sent and _placement(version.service) != _placement(latest.get(version.uid)):
            edits[version.uid] += 1
        latest[version.uid] = version.service
        addresses[version.uid] += services.published(version.service)
    for uid, published in addresses.items():
        route = [address for address, _ in groupby(published)]
        reasons = sum(edits[other] for other in addresses if set(addresses[other]) & set(route))
        if len(route) > 1 + reasons + len(lost.intersection(route)):
            yield f"Service {services.name_of(latest[uid])} went through {route}"


def _placement(service: Json | None) -> list[object]:
    """The settings that choose the address, where they differ from those of a plain new Service."""
    if not service:
        return []
    keys = (services.INTERNAL, services.BALANCER_ID, services.GROUP, services.PORT_ID)
    settings = {key: services.annotation(service, key) for key in keys}
    others = {"loadBalancerIP": services.named_address(service), "leaves": not services.wants_balancer(service)}
    return [(key, value) for key, value in (settings | others).items() if value]


def _values(tags: list[str], key: str) -> list[str]:
    return [tag.removeprefix(f"{key}=") for tag in tags if tag.startswith(f"{key}=")]
