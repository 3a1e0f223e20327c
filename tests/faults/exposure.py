"""Judges, after every write, who can reach which port of each Service (INV-13)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from ipaddress import ip_address, ip_network
from typing import NamedTuple

from harness import Json

from . import services
from .recording import Recording, Tables, show
from .service_log import Version

# The source ranges that scenarios use. A client in each, and one outside both, stand for everyone.
OFFICE, PARTNER = "192.0.2.0/24", "198.51.100.0/24"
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
    versions: dict[str, list[Version]] = defaultdict(list)
    for version in recording.versions:
        versions[services.name_tag(version.service)].append(version)
    others = recording.facts.bystanders.ids | recording.made_by_twin
    in_force: dict[str, Json] = {}
    before: dict[str, set[Opening]] = defaultdict(set)
    for step, cloud in recording.replay():
        for change in step.of("listeners"):
            if change.after and change.after["provisioning_status"] == "ACTIVE":
                in_force[change.id] = change.after
        after: dict[str, set[Opening]] = defaultdict(set)
        for listener in (one for one in cloud["listeners"].values() if one["id"] not in others):
            tag = next((tag for tag in listener["tags"] if tag.startswith(services.NAME_TAG)), listener["name"])
            # Until Octavia has finished an update, either setting may be the one that packets meet.
            for settings in (listener, in_force.get(listener["id"], listener)):
                after[tag] |= _openings(settings, tag, cloud)

        known = recording.known_since(step.call.get("time", step.time))
        for tag, history in versions.items():
            _forget(history, known, before[tag])
        for tag, openings in after.items() if step.actor == "daemon" else []:
            if gained := openings - before[tag]:
                asked = [_allowed(version) for version in versions[tag] if version.earliest <= step.time]
                if excess := gained.difference(*asked):
                    yield f"{show(step.call)} opens {sorted(excess)} for {tag}"
        before = after


def _forget(history: list[Version], known: float, openings: set[Opening]) -> None:
    newest = max((index for index, version in enumerate(history) if version.arrived < known), default=0)
    if newest and openings <= _allowed(history[newest]):
        del history[:newest]


def _allowed(version: Version) -> set[Opening]:
    service = version.service
    if version.gone or service["spec"]["type"] != "LoadBalancer":
        return set()
    clients = _admitted(*services.ranges(service))
    return _spread(services.ports(service), not services.is_internal(service), clients)


def _openings(listener: Json, tag: str, cloud: Tables) -> set[Opening]:
    if not listener["admin_state_up"]:
        return set()
    balancer = cloud["loadbalancers"][listener["loadbalancers"][0]["id"]]
    is_public = any(one["port_id"] == balancer["vip_port_id"] for one in cloud["floatingips"].values())
    is_ovn = balancer["provider"] == "ovn"
    ranges = _ranges_at_members(listener, tag, cloud) if is_ovn else listener["allowed_cidrs"] or ["0.0.0.0/0"]
    return _spread([(listener["protocol"], listener["protocol_port"])], is_public, _admitted(*ranges))


def _ranges_at_members(listener: Json, tag: str, cloud: Tables) -> Iterator[str]:
    """OVN keeps the client's address, so the rules of the Service's security group decide who gets through."""
    pool = cloud["pools"].get(listener["default_pool_id"], {"members": []})
    members = [cloud["members"][reference["id"]] for reference in pool["members"]]
    suffix = "-" + tag.removeprefix(services.NAME_TAG).replace("_", "-")
    for group in (one for one in cloud["security_groups"].values() if one["name"].endswith(suffix)):
        holders = (port for port in cloud["ports"].values() if group["id"] in port["security_groups"])
        addresses = {fixed["ip_address"] for port in holders for fixed in port["fixed_ips"]}
        node_ports = {member["protocol_port"] for member in members if member["address"] in addresses}
        for rule in (one for one in group["security_group_rules"] if one["direction"] == "ingress"):
            lowest, highest = rule["port_range_min"] or 1, rule["port_range_max"] or 65535
            fits = rule["protocol"] in (None, listener["protocol"].lower())
            if fits and any(lowest <= port <= highest for port in node_ports):
                yield rule["remote_ip_prefix"] or "0.0.0.0/0"


def _spread(ports: Iterable[tuple[str, int]], is_public: bool, clients: list[str]) -> set[Opening]:
    addresses = ("VIP", "floating IP") if is_public else ("VIP",)
    return {Opening(*port, address, client) for port in ports for address in addresses for client in clients}


@cache
def _admitted(*ranges: str) -> list[str]:
    return [client for client in _CLIENTS if any(ip_address(client) in ip_network(one) for one in ranges)]
