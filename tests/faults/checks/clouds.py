"""Judges what can go wrong only with several clouds. Each function looks at one of them."""

from collections.abc import Iterator

from harness import Cluster

from .. import services
from ..recording import Recording, clock, describe
from ..sites import DEFAULT, Site
from ..snapshot import Snapshot, routes_of

LABEL = "topology.openstack.org/cloud"
_ANNOTATION = "node.openstack.org/cloud"
_REGION_LABEL = "topology.kubernetes.io/region"


def built_for_another_cloud(recording: Recording) -> Iterator[str]:
    """The clouds share no subnet, so no member, route or load balancer may be for another cloud's Node or Service."""
    site = recording.truth.site
    tags_of_others = {
        services.name_tag(version.service)
        for version in recording.all_versions
        if services.name_of(version.service) in recording.services_of_others - site.placement.moves.keys()
    }
    addresses: set[str] = set()
    for step in recording.steps:
        addresses.update(fixed["ip_address"] for port in step.written("ports") for fixed in port["fixed_ips"])
        if step.actor != "daemon":
            continue
        members = [change.after for change in step.changes_to("members") if change.after and not change.before]
        targets = {
            member["address"] for member in members if not _may_pass_for_ours(recording, member["name"], step.time)
        }
        for change in step.changes_to("routers"):
            targets.update(next_hop for _, next_hop in routes_of(change.after) - routes_of(change.before))
        if targets - addresses:
            yield f"{describe(step.call)} leads to {sorted(targets - addresses)}, which no port of this cloud has had"
        if any(tags_of_others.intersection(balancer["tags"]) for balancer in step.written("loadbalancers")):
            yield f"{describe(step.call)} is for a Service of another cloud"


def _may_pass_for_ours(recording: Recording, node: str, time: float) -> bool:
    """Without its cloud's flag, a Node that was never matched is like any other with an address and no server."""
    if not any(start < time < end for start, end in recording.truth.site.placement.site_of_node(node).not_enabled):
        return False
    writes = (call for call in recording.kubernetes_calls if call.name == node and call.resource == "nodes")
    return not any(call.status == 200 and call.time < time and "providerID" in str(call.body) for call in writes)


def done_while_not_enabled(recording: Recording) -> Iterator[str]:
    """No call goes to the cloud, no Node of it is deleted, and its Services get nothing but Events."""
    placement = recording.truth.site.placement
    names = {services.name_of(version.service) for version in recording.versions} - placement.moves.keys()
    # The audit log's names have no namespace, and the histories use no name twice.
    bare_names = {name.rpartition("/")[2] for name in names}
    to_services = [
        call
        for call in recording.kubernetes_calls
        if call.is_write and call.resource.startswith("services") and call.name in bare_names
    ]
    for start, end in recording.truth.site.not_enabled:
        for call in recording.calls:
            if start < call["time"] < end:
                yield f"{describe(call)} calls a cloud that is not enabled"
        for write in to_services + recording.node_deletions():
            if start < write.time < end:
                yield f"{clock(write.time)} {write!r} changes an object of a cloud that is not enabled"


def served_after_moving_away(recording: Recording) -> Iterator[str]:
    """A Service stays in its first cloud only if its address there came before the daemon knew of the edit.

    While the cloud that it asks for is not enabled, it is rightly served where it began.
    """
    site = recording.truth.site
    for name, move in site.placement.moves.items():
        first = site.placement.first_with_address(name)
        if not first or move.source != site.name or not site.hands_out(services.recorded_address(first.service)):
            continue
        known_until = recording.known_until(first.arrived)
        spans = site.placement.sites[move.target].not_enabled
        was_not_enabled = any(start < first.arrived and known_until < end for start, end in spans)
        if known_until > move.time and not was_not_enabled:
            yield f"{clock(first.arrived)} {name} got its first address here, although it asked for {move.target}"


def misrecorded(site: Site, now: Snapshot) -> Iterator[str]:
    """At the end, each Node and Service says which cloud it is in, and whether it asks for another in vain."""
    for name, node in now.nodes.items():
        if not node["spec"].get("providerID", "").startswith("openstack:"):
            continue
        labels, annotations = (node["metadata"].get(key, {}) for key in ("labels", "annotations"))
        found = (labels.get(LABEL), annotations.get(_ANNOTATION), labels.get(_REGION_LABEL))
        if found != (site.name, site.name, site.project.region):
            yield f"Node {name} has the cloud label, cloud annotation and region {found}"
    for name, service in now.services.items():
        if not services.wants_balancer(service) or not services.published(service):
            continue
        pin = Cluster.condition(service, services.CLOUD_RECORD).get("message")
        if pin != f"{site.name} ({site.project.region}/{site.project.id})":
            yield f"Service {name} records the cloud {pin!r}"
        asked = services.annotation(service, services.CLOUD) or DEFAULT
        reason = Cluster.condition(service, "LoadBalancerConfigured").get("reason")
        if asked == site.name and reason == "CloudNotApplied":
            yield f"Service {name} is where it asks to be, and says {services.problems(service)}"
        if asked != site.name and not services.problems(service):
            yield f"Service {name} asks for the cloud {asked}, and no condition is False"
