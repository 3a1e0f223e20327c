"""All that happened in a scene, in order, and what a daemon can have known at each moment."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from harness import Json, World

from .facts import Facts

# Seconds from an edit until no write can come that was planned without it, unless faults hold the daemon up.
RACE = 2.5
# The scene's `request-timeout`.
_LONGEST_CALL = 5.0

Tables = defaultdict[str, dict[str, Json]]
Actor = Literal["daemon", "twin", "user", "octavia"]


@dataclass(frozen=True)
class Change:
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
    changes: list[Change]

    def of(self, table: str) -> list[Change]:
        return [change for change in self.changes if change.table == table]

    def deleted(self, table: str) -> list[Json]:
        return [change.before for change in self.of(table) if change.before and not change.after]


class Recording:
    def __init__(self, world: World, facts: Facts) -> None:
        self.facts = facts
        self._daemons = world.daemons
        self._cluster = world.cluster
        # In this order, so that each log explains all that the ones before it show.
        self.kubernetes = world.cluster.calls()
        journal: list[Json] = world.simulator.get("/journal")
        self.versions = facts.service_log.versions()
        calls: list[Json] = world.simulator.get("/requests", bodies=1)

        self.calls = [call for call in calls if self._actor(call) == "daemon"]
        self.twin_calls = [call for call in calls if self._actor(call) == "twin"]
        self.writes = [call for call in self.calls if is_write(call)]
        self.steps = list(self._steps(journal, {call["request_id"]: call for call in calls}))
        self.made_by_twin = {
            change.id for step in self.steps if step.actor == "twin" for change in step.changes if not change.before
        }
        faulted = [call for call in self.calls if "fault" in call]
        delays = [(call["time"], call["answered"] or call["time"] + _LONGEST_CALL) for call in faulted]
        self._delays = sorted([*delays, *facts.delays], key=lambda delay: delay[1], reverse=True)

    def replay(self) -> Iterator[tuple[Step, Tables]]:
        """Each step, with the cloud as it was right after it."""
        cloud: Tables = defaultdict(dict)
        for step in self.steps:
            for change in step.changes:
                if change.after:
                    cloud[change.table][change.id] = change.after
                else:
                    del cloud[change.table][change.id]
            yield step, cloud

    def known_since(self, time: float) -> float:
        """A write that arrives at `time` was planned with knowledge of every version from before this moment.

        A daemon repeats a call that a fault has spoilt without planning again, so each fault adds to the race.
        """
        moment = time - RACE
        for start, end in self._delays:
            if start <= time and end >= moment:
                moment = min(moment, start - RACE)
        return moment

    def _actor(self, call: Json) -> Actor:
        for daemon in self._daemons:
            if daemon.user_agent in call["user_agent"]:
                return "daemon" if daemon.cluster is self._cluster else "twin"
        return "user"

    def _steps(self, journal: list[Json], calls: dict[str, Json]) -> Iterator[Step]:
        latest: dict[tuple[str, str], Json | None] = {}
        for entry in journal:
            changes = [Change(table, key, latest.get((table, key)), record) for table, key, record in entry["changes"]]
            latest |= {(change.table, change.id): change.after for change in changes}
            call = calls.get(entry["request_id"], {})
            yield Step(entry["time"], self._actor(call) if call else "octavia", call, changes)


def is_write(call: Json) -> bool:
    return bool(call["method"] != "GET" and call["service"] != "keystone")


def clock(time: float) -> str:
    return datetime.fromtimestamp(time).strftime("%X.%f")[:-3]


def show(call: Json) -> str:
    return f"{clock(call['time'])} {call['method']} {call['path']} {json.dumps(call['body'])[:300]}"
