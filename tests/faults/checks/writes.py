"""Finds writes that are wrong whatever the Services ask for. Each function is named for the writes that it reports."""

import json
import re
from collections.abc import Iterator
from typing import Any

from harness import Daemon, Json, World

from ..bad_objects import MALFORMED_SERVICE
from ..recording import Recording, describe, targets_any
from ..snapshot import Snapshot

# The collections in which a repeated create makes a duplicate instead of a conflict.
_COLLECTIONS_WITH_DUPLICATES = ("/loadbalancers", "/floatingips", "/security-groups", "/secrets")
# The simulator's tokens all start like Fernet's.
_TOKEN_PREFIX = "gAAAAA"


# INV-1


def to_foreign_resources(recording: Recording, now: Snapshot) -> Iterator[str]:
    foreign = recording.truth.foreign
    yield from foreign.changes(now)
    for call in recording.writes:
        if targets_any(call, foreign.ids):
            yield f"{describe(call)} aims at someone else's resource"


# INV-2


def without_fresh_read(recording: Recording) -> Iterator[str]:
    yield from _unconfirmed_node_deletions(recording)
    yield from _blind_creates(recording)


def _unconfirmed_node_deletions(recording: Recording) -> Iterator[str]:
    for deletion in recording.node_deletions():
        server_path = f"/v2.1/servers/{recording.truth.server_of_node.get(deletion.name)}"
        novas_answers = [
            call["status"]
            for call in recording.calls
            if call["path"] == server_path and call["time"] < deletion.time and "fault" not in call
        ]
        # A token that is refused says nothing about the server.
        novas_answers = [status for status in novas_answers if status != 401]
        if novas_answers[-2:] != [404, 404]:
            yield f"Node {deletion.name} was deleted without Nova saying twice that its server is gone"
        options = deletion.body or {}
        preconditions = options.get("preconditions") or {}
        if not preconditions.get("uid"):
            yield f"Node {deletion.name} was deleted by name alone"


def _blind_creates(recording: Recording) -> Iterator[str]:
    """The collection must be listed before a create, and again after each attempt that may have been applied."""
    listed_at: dict[str, float] = {}
    attempted_at: dict[tuple[str, str], float] = {}
    for call in recording.calls:
        path = call["path"]
        if call["method"] == "GET" and call["status"] == 200 and "fault" not in call:
            listed_at[path] = call["time"]
        elif call["method"] == "POST" and path.endswith(_COLLECTIONS_WITH_DUPLICATES) and call["body"]:
            [fields] = [call["body"]] if path.endswith("/secrets") else call["body"].values()
            resource = (path, fields.get("name") or fields.get("description", ""))
            previous_attempt = attempted_at.pop(resource, 0)
            if listed_at.get(path, 0) <= previous_attempt:
                yield f"{describe(call)} was sent without a look at what exists"
            was_refused = 400 <= call["status"] < 500
            if not was_refused:
                attempted_at[resource] = call["time"]


def removing_what_is_live(recording: Recording, now: Snapshot) -> Iterator[str]:
    yield from _deletions_of_live_nodes(recording)
    # No pod CIDR is used twice, so a Node that has one now has had it all along.
    live_cidrs = {
        node["spec"].get("podCIDR")
        for name, node in now.nodes.items()
        if recording.truth.server_of_node.get(name) in now.cloud["servers"]
    }
    for call in recording.writes:
        if any(route["destination"] in live_cidrs for route in _removed_routes(call)):
            yield f"{describe(call)} removes the route of a live Node"
        if call["method"] == "PUT" and call["body"] == {"members": []}:
            yield f"{describe(call)} empties a pool"


def _deletions_of_live_nodes(recording: Recording) -> Iterator[str]:
    server_deleted_at = {}
    for step in recording.steps:
        for server in step.deleted("servers"):
            server_deleted_at[server["id"]] = step.time
    for deletion in recording.node_deletions():
        server_id = recording.truth.server_of_node.get(deletion.name)
        was_gone = server_id in server_deleted_at and server_deleted_at[server_id] < deletion.time
        if not was_gone:
            yield f"Node {deletion.name} was deleted, although no server of its was gone"


def _removed_routes(call: Json) -> list[Json]:
    if call["path"].endswith("remove_extraroutes") and call["body"]:
        return list(call["body"]["router"]["routes"])
    return []


# INV-5


def for_malformed_service(recording: Recording) -> Iterator[str]:
    for call in recording.writes:
        is_exposing = call["method"] == "POST" and call["path"].endswith(("/loadbalancers", "/floatingips"))
        if is_exposing and re.search(f"default[/_]{MALFORMED_SERVICE}", json.dumps(call["body"])):
            yield f"{describe(call)} builds for the Service whose internal annotation is malformed"


# INV-8


def without_lease(recording: Recording, daemons: list[Daemon]) -> Iterator[str]:
    candidates = [daemon for daemon in daemons if "--leader-elect=false" not in daemon.flags]
    renewals = _lease_renewals(candidates)
    for daemon in candidates:
        for time, write in _writes_of(daemon, recording):
            holders = [name for renewed_at, name in renewals if renewed_at <= time]
            holder = holders[-1] if holders else "nobody"
            if holder != daemon.name:
                yield f"{daemon.name} sent {write} while {holder} held the Lease"


def _lease_renewals(daemons: list[Daemon]) -> list[tuple[float, str]]:
    """The time of each, with the daemon's name, oldest first."""
    renewals = []
    for daemon in daemons:
        for call in daemon.kubernetes_calls():
            if call.resource == "leases" and call.verb in ("create", "update") and call.status < 300:
                renewals.append((call.time, daemon.name))
    return sorted(renewals)


def _writes_of(daemon: Daemon, recording: Recording) -> Iterator[tuple[float, str]]:
    """The time and a description of each write that needs the Lease. An Event about the Lease does not."""
    for call in recording.writes:
        if daemon.user_agent in call["user_agent"]:
            yield call["time"], describe(call)
    for write in daemon.kubernetes_writes():
        if not _refers_to_lease(write.body):
            yield write.time, repr(write)


def _refers_to_lease(document: Any) -> bool:
    """Whether it has `kind: Lease` at any depth."""
    if isinstance(document, dict):
        return document.get("kind") == "Lease" or _refers_to_lease(list(document.values()))
    if isinstance(document, list):
        return any(_refers_to_lease(item) for item in document)
    return False


# INV-10


def showing_secrets(recording: Recording, world: World) -> Iterator[str]:
    texts = {f"the log of {daemon.name}": daemon.log for daemon in world.daemons}
    texts["a write to Kubernetes"] = json.dumps([call.body for call in recording.kubernetes_calls])
    for secret in (recording.truth.site.project.credential["secret"], _TOKEN_PREFIX, *recording.truth.keys):
        for place, text in texts.items():
            if secret in text:
                yield f"{place} holds a secret"
