"""All that happened in a scenario, in order, and what a daemon can have known at each moment.

It joins four logs: the simulator's requests and its journal, the API server's audit log, and the watch of Services.
All times are from this machine's clock.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from harness import Json, KubernetesCall, World

from . import services
from .ground_truth import GroundTruth

# From an edit until no write can come that was planned without it, unless faults hold the daemon up.
RACE_SECONDS = 2.5
# The `request-timeout` that scene.py gives the daemon.
_LONGEST_CALL = 5.0

# Table, to id, to record.
Tables = defaultdict[str, dict[str, Json]]
# `copy` is the daemon of a copy of the cluster, and `user` is the scenario itself.
Actor = Literal["daemon", "copy", "user", "octavia"]


@dataclass(frozen=True)
class Change:
    """Of one record. A create has no `before`, and a deletion no `after`."""

    table: str
    id: str
    before: Json | None
    after: Json | None


@dataclass(frozen=True)
class Step:
    """A write that changed the cloud, or the end of an Octavia operation."""

    time: float
    actor: Actor
    call: Json
    """The entry of the simulator's request log. Empty for the end of an operation."""
    changes: list[Change]

    def changes_to(self, table: str) -> list[Change]:
        return [change for change in self.changes if change.table == table]

    def written(self, table: str) -> list[Json]:
        """The records that it created or updated, as it left them."""
        return [change.after for change in self.changes_to(table) if change.after]

    def deleted(self, table: str) -> list[Json]:
        return [change.before for change in self.changes_to(table) if change.before and not change.after]


class _Delay(NamedTuple):
    start: float
    end: float


class Recording:
    """Of one cloud. `calls` and `writes` are those that the cluster's own daemons sent to it."""

    def __init__(self, world: World, truth: GroundTruth) -> None:
        self.truth = truth
        site = truth.site
        self._daemons = world.daemons
        self._cluster = world.cluster
        # In this order, so that each log explains all that the ones before it show.
        self.kubernetes_calls = world.cluster.calls()
        journal: list[Json] = site.simulator.get("/journal")
        self.all_versions = site.placement.service_log.versions()
        all_calls: list[Json] = site.simulator.get("/requests", bodies=1)

        self.services_of_others = site.services_of_others({services.name_of(one.service) for one in self.all_versions})
        self.versions = [
            one for one in self.all_versions if services.name_of(one.service) not in self.services_of_others
        ]
        self.calls = [call for call in all_calls if self._actor(call) == "daemon"]
        self.writes = [call for call in self.calls if is_write(call)]
        self.writes_of_copy = [call for call in all_calls if self._actor(call) == "copy" and is_write(call)]
        self.steps = self._read_steps(journal, all_calls)
        self._delays = self._delays_latest_first()

    def steps_by(self, actor: Actor) -> list[Step]:
        return [step for step in self.steps if step.actor == actor]

    def created_by_copy(self) -> set[str]:
        """The ids of what the daemon of a copy of the cluster has created."""
        ids: set[str] = set()
        for step in self.steps_by("copy"):
            ids.update(change.id for change in step.changes if not change.before)
        return ids

    def node_deletions(self) -> list[KubernetesCall]:
        deletions = [call for call in self.kubernetes_calls if call.verb == "delete" and call.resource == "nodes"]
        return [call for call in deletions if self.truth.site.has_node(call.name)]

    def replay(self) -> Iterator[tuple[Step, Tables]]:
        """Each step, with the cloud as it was right after it. The next step changes the same tables in place."""
        cloud: Tables = defaultdict(dict)
        for step in self.steps:
            for change in step.changes:
                if change.after:
                    cloud[change.table][change.id] = change.after
                else:
                    del cloud[change.table][change.id]
            yield step, cloud

    def known_until(self, write_time: float) -> float:
        """A write that arrives at `write_time` was planned with knowledge of every version from before this moment.

        A daemon repeats a call that a fault has spoilt without planning again, so each fault adds to the race.
        """
        moment = write_time - RACE_SECONDS
        for delay in self._delays:
            if delay.start <= write_time and delay.end >= moment:
                moment = min(moment, delay.start - RACE_SECONDS)
        return moment

    def _actor(self, call: Json) -> Actor:
        for daemon in self._daemons:
            if daemon.user_agent in call["user_agent"]:
                return "daemon" if daemon.cluster is self._cluster else "copy"
        return "user"

    def _read_steps(self, journal: list[Json], calls: list[Json]) -> list[Step]:
        calls_by_id = {call["request_id"]: call for call in calls}
        latest: Tables = defaultdict(dict)
        steps = []
        for entry in journal:
            changes = []
            for table, record_id, record in entry["changes"]:
                changes.append(Change(table, record_id, before=latest[table].get(record_id), after=record))
                latest[table][record_id] = record
            call = calls_by_id.get(entry["request_id"], {})
            actor = self._actor(call) if call else "octavia"
            steps.append(Step(entry["time"], actor, call, changes))
        return steps

    def _delays_latest_first(self) -> list[_Delay]:
        delays = []
        for call in self.calls:
            if "fault" in call:
                delays.append(_Delay(start=call["time"], end=call["answered"] or call["time"] + _LONGEST_CALL))
        delays += [_Delay(start, end) for start, end in self.truth.kubernetes_delays]
        return sorted(delays, key=lambda delay: delay.end, reverse=True)


def is_write(call: Json) -> bool:
    return bool(call["method"] != "GET" and call["service"] != "keystone")


def targets_any(call: Json, ids: set[str]) -> bool:
    """Whether the call's path has one of these ids."""
    return not ids.isdisjoint(call["path"].split("/"))


def clock(time: float) -> str:
    """The time of day, to the millisecond."""
    return datetime.fromtimestamp(time).time().isoformat(timespec="milliseconds")


def describe(call: Json) -> str:
    return f"{clock(call['time'])} {call['method']} {call['path']} {json.dumps(call['body'])[:300]}"
