"""Load balancers, fully populated or empty."""

from ..server import Reply
from ..state import Json, State, shown
from ..web import Refusal, Request
from . import lifecycle, listeners, pools, schema, vip
from .common import NOUNS, ROOT, answer, check_quota, children, get, invalid, new_record, routes, views

PROVIDERS = {"amphora": "Amphora", "octavia": "Old name of amphora", "ovn": "OVN"}


def _check_placement(state: State, fields: Json) -> None:
    if fields["provider"] not in PROVIDERS:
        raise Refusal(400, f"Provider '{fields['provider']}' is not enabled.")
    if fields["flavor_id"] and fields["flavor_id"] not in state.tables["octavia_flavors"]:
        raise invalid("Invalid flavor_id.")
    zone = fields["availability_zone"]
    if zone and not state.where("octavia_availabilityzones", name=zone):
        raise invalid("Invalid availability zone.")


def _build_parts(
    request: Request, load_balancer: Json, given_listeners: list[Json], given_pools: list[Json]
) -> list[Json]:
    defined = given_pools + [g["default_pool"] for g in given_listeners if len(g.get("default_pool") or {}) > 1]
    names = [given.get("name") for given in defined]
    if not all(names):
        raise invalid("Pools must be named when creating a fully populated loadbalancer.")
    if len(set(names)) < len(names):
        raise invalid("Pool names must be unique when creating a fully populated loadbalancer.")
    if any(given.get("tls_enabled") and "tls_ciphers" not in given for given in defined):
        raise Refusal(500, "'tls_ciphers'")
    parts = [part for given in defined for part in pools.build(request, load_balancer, given)]
    named = {part["name"]: part for part in parts if part["_table"] == "pools"}
    built: list[Json] = []
    for given in given_listeners:
        listener = listeners.build(request, load_balancer, given, built)
        if given.get("default_pool"):
            if not (pool := named.get(name := given["default_pool"].get("name"))):
                raise invalid(f"Pool '{name}' was referenced but no full definition was found.")
            pools.check_protocols(listener, pool)
            listener["default_pool_id"] = pool["id"]
            pool["listeners"].append({"id": listener["id"]})
        built.append(listener)
    parts += built
    for table in NOUNS:
        check_quota(request.state, load_balancer["project_id"], table, sum(part["_table"] == table for part in parts))
    return parts


def _graph(state: State, load_balancer: Json) -> Json:
    """The reply to a create spells out the parts that a later read shows as ids."""

    def view(table: str, records: list[Json]) -> list[Json]:
        return views(state, table, records)

    graph = view("loadbalancers", [load_balancer])[0]
    graph["listeners"] = view("listeners", children(state, load_balancer, "listeners"))
    graph["pools"] = view("pools", children(state, load_balancer, "pools"))
    for pool in graph["pools"]:
        pool["members"] = view("members", children(state, pool, "members"))
        if monitor := state.tables["healthmonitors"].get(pool.get("healthmonitor_id", "")):
            pool["healthmonitor"] = view("healthmonitors", [monitor])[0]
            del pool["healthmonitor_id"], pool["healthmonitor"]["pools"]
    for part in graph["listeners"] + graph["pools"]:
        del part["loadbalancers"]
    return graph


@routes.on("POST", ROOT + "/loadbalancers")
def create(request: Request) -> Reply:
    state = request.state
    given = {"provider": state.behaviour.default_provider} | request.payload("loadbalancer")
    fields = schema.parse(state, "loadbalancers", given, creating=True)
    owner = {"project_id": fields["project_id"] or request.project_id}
    if not request.owns(owner):
        request.require_admin()
    _check_placement(state, fields)
    check_quota(state, owner["project_id"], "loadbalancers")
    load_balancer = new_record("loadbalancers", owner, fields | {"listeners": [], "pools": []})
    vip.allocate(request, load_balancer)
    # A refusal from here on leaks the VIP port, as in the real service.
    parts = _build_parts(request, load_balancer, fields["listeners"], fields["pools"])
    for record in (load_balancer, *parts):
        lifecycle.store(state, record)
    lifecycle.begin(state, load_balancer, [load_balancer, *parts])
    return Reply(201, {"loadbalancer": _graph(state, load_balancer)})


def _require_status(load_balancer: Json, *accepted: str) -> None:
    if (status := load_balancer["provisioning_status"]) not in accepted:
        raise Refusal(409, f"Invalid state {status} of loadbalancer resource {load_balancer['id']}")


@routes.on("PUT", ROOT + "/loadbalancers/{}")
def update(request: Request, load_balancer_id: str) -> Reply:
    changes = schema.parse(request.state, "loadbalancers", request.payload("loadbalancer"), creating=False)
    load_balancer = get(request, "loadbalancers", load_balancer_id)
    _require_status(load_balancer, "ACTIVE")
    load_balancer |= changes
    lifecycle.mark(load_balancer, "PENDING_UPDATE")
    lifecycle.begin(request.state, load_balancer, [load_balancer])
    return answer(request, 200, load_balancer)


@routes.on("DELETE", ROOT + "/loadbalancers/{}")
def delete(request: Request, load_balancer_id: str) -> Reply:
    load_balancer = get(request, "loadbalancers", load_balancer_id)
    if (load_balancer["listeners"] or load_balancer["pools"]) and not request.flag("cascade"):
        raise invalid(f"Cannot delete Load Balancer {load_balancer_id} - it has children")
    _require_status(load_balancer, "ACTIVE", "ERROR")
    lifecycle.mark(load_balancer, "PENDING_DELETE")
    lifecycle.begin(request.state, load_balancer, [load_balancer])
    return Reply(204)


@routes.on("GET", ROOT + "/loadbalancers/{}/status(?:es)?")
def status_tree(request: Request, load_balancer_id: str) -> Reply:
    tables = request.state.tables

    def brief(record: Json, *more: str) -> Json:
        return shown(record, ["id", "name", "provisioning_status", "operating_status", *more])

    def pool_tree(pool: Json) -> Json:
        members = [brief(member, "address", "protocol_port") for member in children(request.state, pool, "members")]
        monitor = tables["healthmonitors"].get(pool.get("healthmonitor_id", ""))
        return brief(pool) | {"members": members} | ({"health_monitor": brief(monitor, "type")} if monitor else {})

    load_balancer = get(request, "loadbalancers", load_balancer_id)
    branches = [
        brief(listener) | {"pools": [pool_tree(tables["pools"][key]) for key in [listener["default_pool_id"]] if key]}
        for listener in children(request.state, load_balancer, "listeners")
    ]
    return Reply(200, {"statuses": {"loadbalancer": brief(load_balancer) | {"listeners": branches}}})
