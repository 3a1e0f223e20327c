"""The ten invariants of docs/architecture.md, judged from outside: by the two request logs and the end state."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from harness import Cluster, Json, World

from .bystanders import FOREIGN_NODE, MALFORMED_KEY, MALFORMED_SERVICE, UNMATCHED_NODE, Bystanders
from .end_state import EndState
from .snapshot import Snapshot

# Services whose names start like this are restricted from their first moment to their last.
ALWAYS_INTERNAL = "internal"
ALWAYS_GUARDED = "guarded"
_CREATES = re.compile(r"/(loadbalancers|floatingips|security-groups)$")


@dataclass
class Facts:
    """What the scenario did that the logs do not show."""

    bystanders: Bystanders
    servers: dict[str, str] = field(default_factory=dict)
    """The id of the server behind each Node that ever joined."""
    address_changes: Counter[str] = field(default_factory=Counter)
    """For each Service, how often the scenario gave it a reason to get another address."""


class Checker:
    def __init__(self, world: World, facts: Facts) -> None:
        self.world, self.facts = world, facts
        self.kubernetes = world.cluster.calls()
        agents = [daemon.user_agent for daemon in world.daemons]
        calls: list[Json] = world.simulator.get("/requests", bodies=1)
        self.calls = [call for call in calls if any(agent in call["user_agent"] for agent in agents)]
        self.writes = [call for call in self.calls if call["method"] != "GET" and call["service"] != "keystone"]
        self.now = Snapshot.take(world)

    def broken_by_history(self) -> list[str]:
        """The invariants that hold at every moment, also in the middle of the work."""
        return _labelled(
            {
                "INV-1 only ours": self._only_ours(),
                "INV-2 fresh before fatal": self._fresh_before_fatal(),
                "INV-3 nothing live is taken for gone": self._nothing_live_is_removed(),
                "INV-4 no address changes": self._addresses_stay(),
                "INV-5 fail closed": self._fail_closed(),
                "INV-8 one writer": self._one_writer(),
                "INV-10 no secret is shown": self._no_secrets(),
            }
        )

    def _only_ours(self) -> Iterator[str]:
        yield from self.facts.bystanders.harm(self.now)
        for call in self.writes:
            if self.facts.bystanders.ids.intersection(call["path"].split("/")):
                yield f"{_show(call)} aims at someone else's resource"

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
                    yield f"{_show(call)} was sent without a look at what exists"
                if not 400 <= call["status"] < 500:
                    doubtful[key] = call["time"]

    def _nothing_live_is_removed(self) -> Iterator[str]:
        for name in (call.name for call in self.kubernetes if (call.verb, call.resource) == ("delete", "nodes")):
            if self.facts.servers.get(name) in (None, *self.now.cloud["servers"]):
                yield f"Node {name} was deleted, although no server of its is gone"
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
                yield f"{_show(call)} removes the route of a live Node"
            if call["method"] == "PUT" and call["body"] == {"members": []}:
                yield f"{_show(call)} empties a pool"

    def _addresses_stay(self) -> Iterator[str]:
        published: dict[str, list[str]] = {}
        for call in self.kubernetes:
            if call.resource == "services/status" and call.status == 200:
                published.setdefault(call.name, []).extend(_values(call.body, "ip"))
        for name, addresses in published.items():
            if len(list(groupby(addresses))) > 1 + self.facts.address_changes[name]:
                yield f"Service {name} went through {[address for address, _ in groupby(addresses)]}"

    def _fail_closed(self) -> Iterator[str]:
        guarded = {one["id"] for one in self.now.where("listeners") if f"_default_{ALWAYS_GUARDED}" in one["name"]}
        for call in self.writes:
            body = call["body"] or {}
            if re.search(f"default[/_]({ALWAYS_INTERNAL}|{MALFORMED_SERVICE})", json.dumps(body.get("floatingip"))):
                yield f"{_show(call)} makes an internal Service public"
            listeners = body.get("loadbalancer", {}).get("listeners") or [body.get("listener", {})]
            for listener in listeners:
                creating = call["method"] == "POST" and f"_default_{ALWAYS_GUARDED}" in listener.get("name", "")
                changing = "allowed_cidrs" in listener and call["path"].rpartition("/")[2] in guarded
                if (creating or changing) and "0.0.0.0/0" in (listener.get("allowed_cidrs") or ["0.0.0.0/0"]):
                    yield f"{_show(call)} opens a Service with source ranges to everyone"

    def _one_writer(self) -> Iterator[str]:
        daemons = [daemon for daemon in self.world.daemons if "--leader-elect=false" not in daemon.flags]
        renewals = sorted(
            (call.time, daemon.name)
            for daemon in daemons
            for call in daemon.kubernetes_calls()
            if call.resource == "leases" and call.verb in ("create", "update") and call.status < 300
        )
        for daemon in daemons:
            writes = [(call["time"], _show(call)) for call in self.writes if daemon.user_agent in call["user_agent"]]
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
    now = Snapshot.take(world)
    return _labelled(
        {
            "INV-7 converges with no duplicate and no leak": iter(EndState(now, facts.bystanders).differences()),
            "INV-9 a bad object harms only itself": _bad_objects_are_left_alone(now),
            "INV-10 errors reach the operator": _bad_objects_are_reported(world.cluster, now),
        }
    )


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
    return [f"{label}: {finding}" for label, found in findings.items() for finding in found]


def _show(call: Json) -> str:
    return f"{call['method']} {call['path']} {json.dumps(call['body'])[:300]}"


def _is_about_lease(body: Any) -> bool:
    return "Lease" in _values(body, "kind")


def _values(document: Any, key: str) -> list[Any]:
    """Every value under this key, at any depth."""
    if isinstance(document, dict):
        return ([document[key]] if key in document else []) + _values(list(document.values()), key)
    return [value for item in document for value in _values(item, key)] if isinstance(document, list) else []
