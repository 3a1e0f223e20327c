"""The API through which tests steer and observe the simulator. It needs no token and is not logged."""

import json
import time
from dataclasses import asdict, replace

from . import journal, seed, snapshot
from .faults import ACTIONS, Fault
from .octavia import lifecycle
from .server import Reply
from .state import shown, timestamp
from .web import Refusal, Request, Routes

routes = Routes()


@routes.on("GET", "/requests", public=True)
def requests(request: Request) -> Reply:
    calls = request.state.requests[int(request.param("since") or 0) :]
    if request.flag("bodies"):
        return Reply(200, [shown(call) | {"body": json.loads(call.get("_body", "null"))} for call in calls])
    return Reply(200, [shown(call) for call in calls])


@routes.on("GET", "/cpu", public=True)
def cpu(request: Request) -> Reply:
    return Reply(200, {"seconds": time.process_time()})


@routes.on("POST", "/regions", public=True)
def add_region(request: Request) -> Reply:
    state = request.state
    name = request.body["name"]
    if not state.tables["domains"]:
        raise Refusal(409, "only the first region has a Keystone, and so a catalog to add to")
    if name in (state.region, *state.further_regions):
        raise Refusal(409, f"there is a region {name} already")
    region = seed.add_region(state, name, request.body["public_cidr"])
    return Reply(200, {"control_url": region.url("control")})


@routes.on("POST", "/journal", public=True)
def start_journal(request: Request) -> Reply:
    journal.start(request.state)
    return Reply(200, {})


@routes.on("GET", "/journal", public=True)
def read_journal(request: Request) -> Reply:
    if request.state.journal is None:
        raise Refusal(409, "no journal is kept; start one with POST /journal")
    return Reply(200, request.state.journal)


@routes.on("GET", "/behaviour", public=True)
@routes.on("PUT", "/behaviour", public=True)
def behaviour(request: Request) -> Reply:
    try:
        request.state.behaviour = replace(request.state.behaviour, **(request.body or {}))
    except TypeError as error:
        raise Refusal(400, str(error)) from error
    return Reply(200, asdict(request.state.behaviour))


@routes.on("PUT", "/(loadbalancers|listeners|pools|members|healthmonitors)/{}/status", public=True)
def force_status(request: Request, table: str, record_id: str) -> Reply:
    if not (record := request.state.tables[table].get(record_id)):
        raise Refusal(404, f"{record_id} is not among the {table}")
    lifecycle.force(record, request.body.get("status"), request.body.get("operating_status"))
    record["updated_at"] = request.body.get("updated_at", record["updated_at"])
    return Reply(200, shown(record))


@routes.on("PUT", "/servers/{}/status", public=True)
def force_server_status(request: Request, server_id: str) -> Reply:
    if not (server := request.state.tables["servers"].get(server_id)):
        raise Refusal(404, f"{server_id} is not among the servers")
    server |= {"status": request.body["status"], "updated": f"{timestamp()}Z"}
    return Reply(200, shown(server))


@routes.on("POST", "/faults", public=True)
def add_fault(request: Request) -> Reply:
    try:
        fault = Fault(**request.body)
    except TypeError as error:
        raise Refusal(400, str(error)) from error
    if fault.action not in ACTIONS:
        raise Refusal(400, f"the action must be one of {ACTIONS}")
    request.state.faults.append(fault)
    return Reply(200, asdict(fault))


@routes.on("GET", "/faults", public=True)
def list_faults(request: Request) -> Reply:
    return Reply(200, [asdict(fault) for fault in request.state.faults])


@routes.on("DELETE", "/faults", public=True)
@routes.on("DELETE", "/faults/{}", public=True)
def remove_faults(request: Request, fault_id: str | None = None) -> Reply:
    request.state.faults = [fault for fault in request.state.faults if fault_id not in (None, fault.id)]
    return Reply(200, {})


@routes.on("DELETE", "/tokens", public=True)
def revoke_tokens(request: Request) -> Reply:
    """Revokes every token, or with `?method=` those obtained by that login method."""
    method, tokens = request.param("method"), request.state.tokens
    for secret in [secret for secret, token in tokens.items() if method in (None, *token.document["methods"])]:
        del tokens[secret]
    return Reply(200, {})


@routes.on("GET", "/state", public=True)
def dump(request: Request) -> Reply:
    """The named tables at one instant, across projects."""
    tables = request.state.tables
    return Reply(200, {name: list(map(shown, tables[name].values())) for name in request.query.get("table", [])})


@routes.on("GET", "/snapshot", public=True)
def take_snapshot(request: Request) -> Reply:
    if any("PENDING" in one["provisioning_status"] for one in request.state.tables["loadbalancers"].values()):
        raise Refusal(409, "a snapshot cannot hold work that is under way; wait until no load balancer is pending")
    return Reply(200, snapshot.take(request.state))


@routes.on("PUT", "/snapshot", public=True)
def load_snapshot(request: Request) -> Reply:
    snapshot.load(request.state, request.body)
    return Reply(200, {})
