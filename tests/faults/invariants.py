"""The invariants of docs/architecture.md that can be judged from outside. README.md says what each check covers."""

import json
import re
from collections.abc import Iterator
from typing import Any

from harness import Cluster, World

from . import addresses, exposure, identity
from .bystanders import FOREIGN_NODE, MALFORMED_KEY, MALFORMED_SERVICE, UNMATCHED_NODE
from .end_state import EndState
from .facts import Facts
from .recording import Recording, show
from .snapshot import Snapshot

_CREATES = re.compile(r"/(loadbalancers|floatingips|security-groups)$")
_MOST_SHOWN = 6


class Checker:
    def __init__(self, world: World, facts: Facts) -> None:
        self.world, self.facts = world, facts
        self.recording = recording = Recording(world, facts)
        self.kubernetes, self.calls, self.writes = recording.kubernetes, recording.calls, recording.writes
        self.now = Snapshot.take(world)

    def broken_by_history(self) -> list[str]:
        return _labelled(self.checks())

    def checks(self) -> dict[str, Iterator[str]]:
        """What must hold at every moment, also in the middle of the work."""
        recording = self.recording
        return {
            "INV-1 bystanders are left alone": self._only_ours(),
            "INV-1 a twin leaves the original alone": identity.twin_trespasses(recording),
            "INV-1 the original leaves a twin alone": identity.original_trespasses(recording),
            "INV-2 fresh before fatal": self._fresh_before_fatal(),
            "INV-2 nothing live is taken for gone": self._nothing_live_is_removed(),
            "INV-3 right project": identity.done_in_wrong_project(recording, self.world.project.id),
            "INV-5 a malformed restriction builds nothing": self._fail_closed(),
            "INV-7 no address is kept unasked": addresses.kept_unasked(recording),
            "INV-8 one writer": self._one_writer(),
            "INV-10 no secret is shown": self._no_secrets(),
            "INV-11 no wanted address is released": addresses.released_while_wanted(recording),
            "INV-12 no address is published twice": addresses.published_twice(recording),
            "INV-13 never more open than asked": exposure.opened_unasked(recording),
            "No address changes unasked": addresses.changed_unasked(recording),
        }

    def _only_ours(self) -> Iterator[str]:
        yield from self.facts.bystanders.harm(self.now)
        for call in self.writes:
            if self.facts.bystanders.ids.intersection(call["path"].split("/")):
                yield f"{show(call)} aims at someone else's resource"

    def _fresh_before_fatal(self) -> Iterator[str]:
        for deletion in self.kubernetes:
            if (deletion.verb, deletion.resource) == ("delete", "nodes"):
                path = f"/v2.1/servers/{self.facts.servers.get(deletion.name)}"
                reads = [c for c in self.calls if c["path"] == path and c["time"] < deletion.time and "fault" not in c]
                if [call["status"] for call in reads[-2:]] != [404, 404]:
                    yield f"Node {deletion.name} was deleted without Nova saying twice that its server is gone"
                if not ((deletion.body or {}).get("preconditions") or {}).get("uid"):
                    yield f"Node {deletion.name} was deleted by name alone"
        looked: dict[str, float] = {}
        doubtful: dict[tuple[str, str], float] = {}
        for call in self.calls:
            if call["method"] == "GET" and call["status"] == 200 and "fault" not in call:
                looked[call["path"]] = call["time"]
            elif call["method"] == "POST" and _CREATES.search(call["path"]) and call["body"]:
                [fields] = call["body"].values()
                key = (call["path"], fields.get("name") or fields.get("description", ""))
                if looked.get(call["path"], 0) <= doubtful.pop(key, 0):
                    yield f"{show(call)} was sent without a look at what exists"
                if not 400 <= call["status"] < 500:
                    doubtful[key] = call["time"]

    def _nothing_live_is_removed(self) -> Iterator[str]:
        steps = self.recording.steps
        gone = {server["id"]: step.time for step in steps for server in step.deleted("servers")}
        for deletion in (call for call in self.kubernetes if (call.verb, call.resource) == ("delete", "nodes")):
            if gone.get(self.facts.servers.get(deletion.name), deletion.time) >= deletion.time:
                yield f"Node {deletion.name} was deleted, although no server of its was gone"
        # No pod CIDR is used twice, so a Node that has one now has had it all along.
        live = {
            node["spec"].get("podCIDR")
            for name, node in self.now.nodes.items()
            if self.facts.servers.get(name) in self.now.cloud["servers"]
        }
        for call in self.writes:
            removed = (
                call["body"]["router"]["routes"] if call["path"].endswith("remove_extraroutes") and call["body"] else []
            )
            if any(route["destination"] in live for route in removed):
                yield f"{show(call)} removes the route of a live Node"
            if call["method"] == "PUT" and call["body"] == {"members": []}:
                yield f"{show(call)} empties a pool"

    def _fail_closed(self) -> Iterator[str]:
        for call in self.writes:
            is_exposing = call["method"] == "POST" and call["path"].endswith(("/loadbalancers", "/floatingips"))
            if is_exposing and re.search(f"default[/_]{MALFORMED_SERVICE}", json.dumps(call["body"])):
                yield f"{show(call)} builds for the Service whose internal annotation is malformed"

    def _one_writer(self) -> Iterator[str]:
        daemons = [daemon for daemon in self.world.daemons if "--leader-elect=false" not in daemon.flags]
        renewals = sorted(
            (call.time, daemon.name)
            for daemon in daemons
            for call in daemon.kubernetes_calls()
            if call.resource == "leases" and call.verb in ("create", "update") and call.status < 300
        )
        for daemon in daemons:
            writes = [(call["time"], show(call)) for call in self.writes if daemon.user_agent in call["user_agent"]]
            writes += [(call.time, repr(call)) for call in daemon.kubernetes_writes() if not _is_about_lease(call.body)]
            for time, write in writes:
                holder = next((name for renewed, name in reversed(renewals) if renewed <= time), "nobody")
                if holder != daemon.name:
                    yield f"{daemon.name} sent {write} while {holder} held the Lease"

    def _no_secrets(self) -> Iterator[str]:
        texts = {f"the log of {daemon.name}": daemon.log for daemon in self.world.daemons}
        texts["a write to Kubernetes"] = json.dumps([call.body for call in self.kubernetes])
        # The simulator's tokens all start like Fernet's.
        for secret in (self.world.project.credential["secret"], "gAAAAA"):
            yield from (f"{place} holds a secret" for place, text in texts.items() if secret in text)


def unfinished(world: World, facts: Facts) -> list[str]:
    """The invariants that hold once the work is done. INV-6, that it then stays quiet, is `World.assert_settled`."""
    return _labelled(end_checks(world, facts))


def end_checks(world: World, facts: Facts) -> dict[str, Iterator[str]]:
    now = Snapshot.take(world)
    return {
        "INV-7 converges with no duplicate and no leak": iter(EndState(now, facts).differences()),
        "INV-9 a bad object harms only itself": _bad_objects_are_left_alone(now),
        "INV-10 errors reach the operator": _bad_objects_are_reported(world.cluster, now),
    }


def _bad_objects_are_left_alone(now: Snapshot) -> Iterator[str]:
    """That they do not hold up the others is part of the end state."""
    for name in (FOREIGN_NODE, UNMATCHED_NODE):
        if name not in now.nodes or not now.nodes[name]["spec"].get("taints"):
            yield f"Node {name} was deleted or initialised"
    if now.services[MALFORMED_SERVICE]["status"]["loadBalancer"]:
        yield "the malformed Service has an address"


def _bad_objects_are_reported(cluster: Cluster, now: Snapshot) -> Iterator[str]:
    conditions = now.services[MALFORMED_SERVICE]["status"].get("conditions", [])
    if not any(MALFORMED_KEY in condition["message"] and "ture" in condition["message"] for condition in conditions):
        yield "no condition names the malformed annotation and its value"
    if not any(event["type"] == "Warning" for event in cluster.events(UNMATCHED_NODE)):
        yield "no Event says that a Node has no server"


def _labelled(findings: dict[str, Iterator[str]]) -> list[str]:
    lines = []
    for label, check in findings.items():
        found = list(check)
        lines += [f"{label}: {finding}" for finding in found[:_MOST_SHOWN]]
        if len(found) > _MOST_SHOWN:
            lines.append(f"{label}: and {len(found) - _MOST_SHOWN} more")
    return lines


def _is_about_lease(body: Any) -> bool:
    return "Lease" in _values(body, "kind")


def _values(document: Any, key: str) -> list[Any]:
    """Every value under this key, at any depth."""
    if isinstance(document, dict):
        return ([document[key]] if key in document else []) + _values(list(document.values()), key)
    return [value for item in document for value in _values(item, key)] if isinstance(document, list) else []
