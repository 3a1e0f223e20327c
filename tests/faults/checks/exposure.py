"""Judges, after every write, who can reach which port of each Service (INV-13).

Both the cloud and each version of a Service are reduced to a set of openings. A write may add only openings that a
version allows. Services are told apart by their name tag, which their listeners carry.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from ipaddress import ip_address, ip_network
from itertools import product
from typing import NamedTuple

from harness import Json

from .. import services
from ..recording import Recording, Tables, describe
from ..service_log import Version

# The source ranges that scenarios use. A client in each, and one outside both, stand for everyone.
OFFICE = "192.0.2.0/24"
PARTNER = "198.51.100.0/24"
_EVERYONE = "0.0.0.0/0"
_CLIENTS = ("192.0.2.1", "198.51.100.1", "203.0.113.1")


class Opening(NamedTuple):
    protocol: str
    port: int
    address: str
    """`VIP` or `floating IP`."""
    client: str

    def __repr__(self) -> str:
        return f"{self.protocol} {self.port} on the {self.address} to {self.client}"


def opened_unasked(recording: Recording) -> Iterator[str]:
    """What a write opens must be allowed by one version of the Service, from the old spec to the newest.

    The old spec is the last one that the cloud has kept to and that the daemon must have known.
    """
    versions_by_tag: dict[str, list[Version]] = defaultdict(list)
    # Also those of a Service that began here and has moved to another cloud.
    for version in recording.all_versions:
        versions_by_tag[services.name_tag(version.service)].append(version)
    not_ours = recording.truth.foreign.ids | recording.created_by_copy()
    active_listeners: dict[str, Json] = {}
    before: dict[str, set[Opening]] = defaultdict(set)

    for step, cloud in recording.replay():
        for listener in step.written("listeners"):
            if listener["provisioning_status"] == "ACTIVE":
                active_listeners[listener["id"]] = listener
        after = _openings_by_tag(cloud, active_listeners, not_ours)

        known_until = recording.known_until(step.call.get("time", step.time))
        for tag, versions in versions_by_tag.items():
            _drop_outdated(versions, known_until, before[tag])

        if step.actor == "daemon":
            for tag, openings in after.items():
                excess = _not_allowed(openings - before[tag], versions_by_tag[tag], step.time)
                if excess:
                    yield f"{describe(step.call)} opens {sorted(excess)} for {tag}"
        before = after


def _drop_outdated(versions: list[Version], known_until: float, openings: set[Opening]) -> None:
    """Once the cloud keeps to a version that the daemon must have known, the ones before it excuse nothing."""
    known = [index for index, version in enumerate(versions) if version.arrived < known_until]
    newest_known = max(known, default=0)
    if newest_known > 0 and openings <= _allowed_by(versions[newest_known]):
        del versions[:newest_known]


def _not_allowed(openings: set[Opening], versions: list[Version], time: float) -> set[Opening]:
    """Those that no version allows that can have existed at this time."""
    for version in versions:
        if openings and version.earliest <= time:
            openings = openings - _allowed_by(version)
    return openings


def _allowed_by(version: Version) -> set[Opening]:
    service = version.service
    if version.gone or service["spec"]["type"] != "LoadBalancer":
        return set()
    is_public = not services.is_internal(service)
    return _combinations(services.ports(service), is_public, services.source_ranges(service))


def _openings_by_tag(cloud: Tables, active_listeners: dict[str, Json], not_ours: set[str]) -> dict[str, set[Opening]]:
    """`active_listeners` has each listener as it last was when Octavia had finished with it."""
    openings: dict[str, set[Opening]] = defaultdict(set)
    for listener_id, listener in cloud["listeners"].items():
        if listener_id in not_ours:
            continue
        name_tags = [tag for tag in listener["tags"] if tag.startswith(services.NAME_TAG)]
        tag = name_tags[0] if name_tags else listener["name"]
        # Until Octavia has finished an update, either setting may be the one that packets meet.
        for settings in (listener, active_listeners.get(listener_id, listener)):
            openings[tag] |= _openings_of(settings, tag, cloud)
    return openings


def _openings_of(listener: Json, tag: str, cloud: Tables) -> set[Opening]:
    if not listener["admin_state_up"]:
        return set()
    balancer = cloud["loadbalancers"][listener["loadbalancers"][0]["id"]]
    is_public = any(floating_ip["port_id"] == balancer["vip_port_id"] for floating_ip in cloud["floatingips"].values())
    if balancer["provider"] == "ovn":
        ranges = list(_ranges_at_members(listener, tag, cloud))
    else:
        ranges = listener["allowed_cidrs"] or [_EVERYONE]
    return _combinations([services.port_of(listener)], is_public, ranges)


def _ranges_at_members(listener: Json, tag: str, cloud: Tables) -> Iterator[str]:
    """OVN keeps the client's address, so the rules of the Service's security group decide who gets through."""
    pool = cloud["pools"].get(listener["default_pool_id"], {"members": []})
    members = [cloud["members"][reference["id"]] for reference in pool["members"]]
    group_suffix = "-" + tag.removeprefix(services.NAME_TAG).replace("_", "-")
    for group in cloud["security_groups"].values():
        if not group["name"].endswith(group_suffix):
            continue
        addresses = _addresses_in_group(group, cloud)
        node_ports = {member["protocol_port"] for member in members if member["address"] in addresses}
        for rule in group["security_group_rules"]:
            if _admits_any(rule, listener["protocol"], node_ports):
                yield rule["remote_ip_prefix"] or _EVERYONE


def _addresses_in_group(group: Json, cloud: Tables) -> set[str]:
    addresses: set[str] = set()
    for port in cloud["ports"].values():
        if group["id"] in port["security_groups"]:
            addresses.update(fixed["ip_address"] for fixed in port["fixed_ips"])
    return addresses


def _admits_any(rule: Json, protocol: str, ports: set[int]) -> bool:
    if rule["direction"] != "ingress" or rule["protocol"] not in (None, protocol.lower()):
        return False
    lowest = rule["port_range_min"] or 1
    highest = rule["port_range_max"] or 65535
    return any(lowest <= port <= highest for port in ports)


def _combinations(ports: Iterable[tuple[str, int]], is_public: bool, ranges: list[str]) -> set[Opening]:
    addresses = ["VIP", "floating IP"] if is_public else ["VIP"]
    clients = [client for client in _CLIENTS if any(_is_within(client, cidr) for cidr in ranges)]
    return {
        Opening(protocol, port, address, client)
        for (protocol, port), address, client in product(ports, addresses, clients)
    }


@cache
def _is_within(client: str, cidr: str) -> bool:
    return ip_address(client) in ip_network(cidr)
