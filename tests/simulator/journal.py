"""What each write changed, so that a test can judge every state that the cloud has been in."""

import time
from typing import Any

import orjson

from .state import Json, State, shown

_TABLES = (
    *("loadbalancers", "listeners", "pools", "members"),
    *("servers", "ports", "routers", "floatingips", "security_groups"),
)


def start(state: State) -> None:
    """The first entry holds all that exists already."""
    state.journal, state.journalled = [], {}
    note(state, None)


def note(state: State, request_id: str | None) -> None:
    """Adds an entry if anything has changed. Octavia's own progress has no `request_id`."""
    if state.journal is None:
        return
    before = state.journalled
    after = {(table, key): orjson.dumps(shown(one)) for table in _TABLES for key, one in state.tables[table].items()}
    changes: list[Any] = [[*key, orjson.loads(text)] for key, text in after.items() if before.get(key) != text]
    changes += [[*key, None] for key in before if key not in after]
    state.journalled = after
    if changes:
        entry: Json = {"time": time.time(), "request_id": request_id, "changes": changes}
        state.journal.append(entry)
