"""What each write changed, so that a test can judge every state that the cloud has been in."""

import time
from typing import Any

import orjson

from .state import Json, State, shown

_TABLES = (
    "loadbalancers",
    "listeners",
    "pools",
    "members",
    "servers",
    "ports",
    "routers",
    "floatingips",
    "security_groups",
    "secrets",
)


def start(state: State) -> None:
    """The first entry holds all that exists already."""
    state.journal = []
    state.journalled = {}
    note(state, None)


def note(state: State, request_id: str | None) -> None:
    """Adds an entry if anything has changed. Octavia's own progress has no `request_id`."""
    if state.journal is None:
        return
    before = state.journalled
    after = _serialise(state)
    changes: list[Any] = []
    for (table, record_id), text in after.items():
        if before.get((table, record_id)) != text:
            changes.append([table, record_id, orjson.loads(text)])
    for table, record_id in before:
        if (table, record_id) not in after:
            changes.append([table, record_id, None])
    state.journalled = after
    if changes:
        entry: Json = {"time": time.time(), "request_id": request_id, "changes": changes}
        state.journal.append(entry)


def _serialise(state: State) -> dict[tuple[str, str], bytes]:
    """Each record as JSON, by table and id. Handlers change records in place, so only a copy can be compared."""
    texts = {}
    for table in _TABLES:
        for record_id, record in state.tables[table].items():
            texts[table, record_id] = orjson.dumps(shown(record))
    return texts
