"""Octavia's pending states: a write locks the load balancer, and a timer plays the provider's part."""

import asyncio
from collections.abc import Sequence
from fnmatch import fnmatchcase

from .. import journal
from ..state import Json, State, timestamp
from ..web import Refusal
from . import vip
from .common import children, is_ovn


def require_mutable(load_balancer: Json) -> None:
    if load_balancer["provisioning_status"] != "ACTIVE":
        raise Refusal(409, f"Load Balancer {load_balancer['id']} is immutable and cannot be updated.")


def mark(record: Json, status: str) -> None:
    record |= {"provisioning_status": status, "updated_at": timestamp()}


def store(state: State, record: Json) -> None:
    """Adds a new record, and its id to those that list it."""
    tables = state.tables
    table = record["_table"]
    reference = {"id": record["id"]}
    state.add(table, record)
    if table in ("listeners", "pools"):
        tables["loadbalancers"][record["_load_balancer_id"]][table].append(reference)
    elif table == "members":
        tables["pools"][record["_pool_id"]]["members"].append(reference)
    elif table == "healthmonitors":
        tables["pools"][record["_pool_id"]]["healthmonitor_id"] = record["id"]


def set_default_pool(state: State, listener: Json, pool_id: str | None) -> None:
    pools = state.tables["pools"]
    reference = {"id": listener["id"]}
    old = pools.get(listener["default_pool_id"])
    if old and reference in old["listeners"]:
        old["listeners"].remove(reference)
    listener["default_pool_id"] = pool_id
    if pool_id:
        pools[pool_id]["listeners"].append(reference)


def _erase(state: State, record: Json) -> None:
    tables = state.tables
    table = record["_table"]
    if table == "loadbalancers":
        for child in children(state, record, "listeners") + children(state, record, "pools"):
            _erase(state, child)
        vip.release(state, record)
    elif table == "listeners":
        set_default_pool(state, record, None)
    elif table == "pools":
        for listener in children(state, record, "listeners"):
            set_default_pool(state, listener, None)
        for member in record["members"]:
            del tables["members"][member["id"]]
        tables["healthmonitors"].pop(record.get("healthmonitor_id", ""), None)
    elif table == "members":
        tables["pools"][record["_pool_id"]]["members"].remove({"id": record["id"]})
    else:
        del tables["pools"][record["_pool_id"]]["healthmonitor_id"]
    if table in ("listeners", "pools"):
        tables["loadbalancers"][record["_load_balancer_id"]][table].remove({"id": record["id"]})
    del tables[table][record["id"]]


def begin(state: State, load_balancer: Json, subjects: Sequence[Json], pool: Json | None = None) -> None:
    """Starts the work on `subjects`, which are already marked pending. Their pool and its listeners lock too."""
    parents = [load_balancer]
    if pool:
        parents += [pool, *children(state, pool, "listeners")]
    also_locked = [record for record in parents if "PENDING" not in record["provisioning_status"]]
    for record in also_locked:
        mark(record, "PENDING_UPDATE")
    behaviour = state.behaviour
    delays = {"PENDING_CREATE": behaviour.create_delay, "PENDING_DELETE": behaviour.delete_delay}

    def finish() -> None:
        # `force` may have finished the work before the timer.
        if load_balancer.get("_finish") is finish:
            del load_balancer["_finish"]
            has_late_parts = is_ovn(load_balancer) and load_balancer["provisioning_status"] == "PENDING_CREATE"
            _finish(state, load_balancer, [load_balancer] if has_late_parts else subjects, also_locked)
            journal.note(state, None)
            if has_late_parts:
                asyncio.get_running_loop().call_later(behaviour.ovn_parts_delay, finish_parts)

    def finish_parts() -> None:
        """The `ovn` provider makes them after it has reported a new load balancer as ACTIVE."""
        remaining = [record for record in subjects if record["id"] in state.tables[record["_table"]]]
        pending = [record for record in remaining if record["provisioning_status"] == "PENDING_CREATE"]
        _finish(state, load_balancer, pending, also_locked=[])
        journal.note(state, None)

    load_balancer["_finish"] = finish
    delay = delays.get(load_balancer["provisioning_status"], behaviour.update_delay)
    asyncio.get_running_loop().call_later(delay, finish)


def _finish(state: State, load_balancer: Json, subjects: Sequence[Json], also_locked: Sequence[Json]) -> None:
    failing = any(fnmatchcase(load_balancer["name"], pattern) for pattern in state.behaviour.fail_names)
    if load_balancer["provisioning_status"] == "PENDING_CREATE" and not is_ovn(load_balancer):
        if failing:
            vip.release(state, load_balancer)
        else:
            vip.plug_amphora(state, load_balancer)
    # With amphorae, a failure below the load balancer marks only what was being changed.
    for record in also_locked:
        mark(record, "ERROR" if failing and is_ovn(load_balancer) else "ACTIVE")
    for record in subjects:
        if record["provisioning_status"] == "PENDING_DELETE" or "_is_being_deleted" in record:
            _erase(state, record)
            continue
        if not failing and record["operating_status"] == "OFFLINE":
            record["operating_status"] = _first_operating_status(state, record)
        if not failing and record["_table"] == "healthmonitors":
            _begin_probing(state, state.tables["pools"][record["_pool_id"]])
        fails_alone = record.pop("_fails", False)
        mark(record, "ERROR" if failing or fails_alone else "ACTIVE")


def _begin_probing(state: State, pool: Json) -> None:
    for member in children(state, pool, "members"):
        if member["operating_status"] == "NO_MONITOR":
            member["operating_status"] = "ONLINE"


def _first_operating_status(state: State, record: Json) -> str:
    if record["_table"] == "members" and "healthmonitor_id" not in state.tables["pools"][record["_pool_id"]]:
        return "NO_MONITOR"
    return "ONLINE"


def force(record: Json, status: str | None, operating_status: str | None) -> None:
    """Forcing a load balancer to ACTIVE first completes the work under way, however long its delay."""
    if status == "ACTIVE" and "_finish" in record:
        record["_finish"]()
    mark(record, status or record["provisioning_status"])
    record["operating_status"] = operating_status or record["operating_status"]
