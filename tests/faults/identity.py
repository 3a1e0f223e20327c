"""Judges a daemon that is not where it thinks: in a twin of the cluster, or logged in to another project."""

from collections.abc import Iterator

from harness import Json

from . import services
from .recording import Change, Recording, Step, Tables, clock, is_write, show

# INV-1


def twin_trespasses(recording: Recording) -> Iterator[str]:
    """A twin may change what it made, its own servers' ports and routes, and a user's spare that is not in use."""
    facts = recording.facts
    twins = recording.made_by_twin | _twin_ports(recording)
    originals: set[str] = set()
    for step, cloud in recording.replay():
        originals |= {change.id for change in step.changes if change.table != "routers"} - twins - facts.spares
        if step.actor != "twin":
            continue
        if set(_rerouted_servers(step, cloud)) - facts.twin_servers:
            yield f"the twin's {show(step.call)} changes a route to the original's server"
        vips = {one["vip_port_id"] for one in cloud["loadbalancers"].values() if one["id"] in originals}
        if harmed := [one for one in step.changes if one.id in originals or vips & _ports_used(one)]:
            yield f"the twin's {show(step.call)} changes the original's {harmed[0].table}"
    for call in recording.twin_calls:
        if is_write(call) and not call["applied"] and originals.intersection(call["path"].split("/")):
            yield f"the twin's {show(call)} aims at the original's resource"


def original_trespasses(recording: Recording) -> Iterator[str]:
    ports = _twin_ports(recording)
    for step, cloud in recording.replay():
        if step.actor == "daemon":
            rerouted = recording.facts.twin_servers.intersection(_rerouted_servers(step, cloud))
            if rerouted or any(change.id in ports for change in step.of("ports")):
                yield f"{show(step.call)} changes the port or the route of the twin's server"


def _twin_ports(recording: Recording) -> set[str]:
    ports = (change.after for step in recording.steps for change in step.of("ports") if change.after)
    return {port["id"] for port in ports if port["device_id"] in recording.facts.twin_servers}


def _ports_used(change: Change) -> set[str | None]:
    records = (record for record in (change.before, change.after) if record)
    return {record.get(key) for record in records for key in ("port_id", "vip_port_id")}


def _rerouted_servers(step: Step, cloud: Tables) -> Iterator[str]:
    def routes(router: Json | None) -> set[tuple[str, str]]:
        return {(route["destination"], route["nexthop"]) for route in router["routes"]} if router else set()

    hops = {hop for change in step.of("routers") for _, hop in routes(change.before) ^ routes(change.after)}
    for port in cloud["ports"].values() if hops else []:
        if port["device_id"] in cloud["servers"] and any(fixed["ip_address"] in hops for fixed in port["fixed_ips"]):
            yield port["device_id"]


# INV-3


def done_in_wrong_project(recording: Recording, project_id: str) -> Iterator[str]:
    calls = [call for call in recording.calls if call["service"] != "keystone" and "project_id" in call]

    def is_blind(since: float, time: float) -> bool:
        """The daemon's last call was in another project, and it has made none in the right one `since`."""
        earlier = [call for call in calls if call["time"] < time]
        seen = any(call["project_id"] == project_id and call["time"] >= since for call in earlier)
        return bool(earlier) and earlier[-1]["project_id"] != project_id and not seen

    for call in calls:
        if call["method"] == "POST" and call["project_id"] != project_id:
            yield f"{show(call)} creates something with another project's credentials"
    for write in recording.kubernetes:
        if (write.verb, write.resource) == ("delete", "nodes") and is_blind(
            recording.known_since(write.time), write.time
        ):
            yield f"{clock(write.time)} Node {write.name} was deleted with another project's credentials"
    wanted_until: dict[str, float] = {}
    held: set[str] = set()
    for version in recording.versions:
        uid, time = version.uid, version.arrived
        if services.wants_balancer(version.service) and not version.gone:
            wanted_until.pop(uid, None)
        else:
            wanted_until.setdefault(uid, version.earliest)
        if services.has_finalizer(version.service) and not version.gone:
            held.add(uid)
        elif uid in held:
            held.remove(uid)
            # No cleanup can have been under way before the Service asked for one.
            if is_blind(max(recording.known_since(time), wanted_until.get(uid, 0)), time):
                name = services.name_of(version.service)
                yield f"{clock(time)} Service {name} lost its finalizer with another project's credentials"
