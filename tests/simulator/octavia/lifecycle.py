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
    tables, table, reference = state.tables, record["_table"], {"id": record["id"]}
    state.add(table, record)
    if table in ("listeners", "pools"):
        tables["loadbalancers"][record["_load_balancer_id"]][table].append(reference)
    elif table == "members":
        tables["pools"][record["_pool_id"]]["members"].append(reference)
    elif table == "healthmonitors":
        tables["pools"][record["_pool_id"]]["healthmonitor_id"] = record["id"]


def set_default_pool(state: State, listener: Json, pool_id: str | None) -> None:
    pools, reference = state.tables["pools"], {"id": listener["id"]}
    if (old := pools.get(listener["default_pool_id"])) and reference in old["listeners"]:
        old["listeners"].remove(reference)
    listener["default_pool_id"] = pool_id
    if pool_id:
        pools[pool_id]["listeners"].append(reference)


def _erase(state: State, record: Json) -> None:
    tables, table = state.tables, record["_table"]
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
    bystanders = [pool, *children(state, pool, "listeners")] if pool else []
    bystanders = [record for record in (load_balancer, *bystanders) if "PENDING" not in record["provisioning_status"]]
    for record in bystanders:
        mark(record, "PENDING_UPDATE")
    behaviour = state.behaviour
    delays = {"PENDING_CREATE": behaviour.create_delay, "PENDING_DELETE": behaviour.delete_delay}

    def finish() -> None:
        if load_balancer.get("_finish") is finish:
            del load_balancer["_finish"]
            is_early = is_ovn(load_balancer) and load_balancer["provisioning_status"] == "PENDING_CREATE"
            _finish(state, load_balancer, [load_balancer] if is_early else subjects, bystanders)
            journal.note(state, None)
            if is_early:
                asyncio.get_running_loop().call_later(behaviour.ovn_parts_delay, finish_parts)

    def finish_parts() -> None:
        """The `ovn` provider makes them after it has reported a new load balancer as ACTIVE."""
        pending = [one for one in subjects if one["provisioning_status"] == "PENDING_CREATE"]
        _finish(state, load_balancer, [one for one in pending if one["id"] in state.tables[one["_table"]]], [])
        journal.note(state, None)

    load_balancer["_finish"] = finish
    delay = delays.get(load_balancer["provisioning_status"], behaviour.update_delay)
    asyncio.get_running_loop().call_later(delay, finish)


def _finish(state: State, load_balancer: Json, subjects: Sequence[Json], bystanders: Sequence[Json]) -> None:
    failing = any(fnmatchcase(load_balancer["name"], pattern) for pattern in state.behaviour.fail_names)
    if load_balancer["provisioning_status"] == "PENDING_CREATE" and not is_ovn(load_balancer):
        if failing:
            vip.release(state, load_balancer)
        else:
            vip.plug_amphora(state, load_balancer)
    # With amphorae, a failure below the load balancer marks only what was being changed.
    for record in bystanders:
        mark(record, "ERROR" if failing and is_ovn(load_balancer) else "ACTIVE")
    for record in subjects:
        if record["provisioning_status"] == "PENDING_DELETE":
            _erase(state, record)
            continue
        if not failing and record["operating_status"] == "OFFLINE":
            pool = state.tables["pools"][record["_pool_id"]] if record["_table"] == "members" else None
            record["operating_status"] = "NO_MONITOR" if pool and "healthmonitor_id" not in pool else "ONLINE"
        mark(record, "ERROR" if record.pop("_fails", False) or failing else "ACTIVE")


def force(record: Json, status: str | None, operating_status: str | None) -> None:
    """Forcing a load balancer to ACTIVE first completes the work under way, however long its delay."""
    if status == "ACTIVE" and "_finish" in record:
        record["_finish"]()
    mark(record, status or record["provisioning_status"])
    record["operating_status"] = operating_status or record["operating_status"]
