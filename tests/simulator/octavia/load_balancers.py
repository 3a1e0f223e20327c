"""Load balancers, fully populated or empty."""

from ..server import Reply
from ..state import Json, State, shown
from ..web import Refusal, Request
from . import lifecycle, listeners, pools, schema, vip
from .common import (
    NOUNS,
    ROOT,
    answer,
    check_quota,
    children,
    get,
    invalid,
    is_ovn,
    new_record,
    routes,
    unsupported,
    views,
)

_PROVIDERS = {"amphora": "Amphora", "octavia": "Old name of amphora", "ovn": "OVN"}


def providers(state: State) -> dict[str, str]:
    """Their descriptions, by name."""
    return _PROVIDERS | dict.fromkeys(state.behaviour.vendor_providers, "A vendor's appliance")


def _check_placement(state: State, fields: Json) -> None:
    if fields["provider"] not in providers(state):
        raise Refusal(400, f"Provider '{fields['provider']}' is not enabled.")
    if fields["flavor_id"] and fields["flavor_id"] not in state.tables["octavia_flavors"]:
        raise invalid("Invalid flavor_id.")
    zone = fields["availability_zone"]
    if zone and not state.where("octavia_availabilityzones", name=zone):
        raise invalid("Invalid availability zone.")


def _build_parts(
    request: Request, load_balancer: Json, given_listeners: list[Json], given_pools: list[Json]
) -> list[Json]:
    """The pools, members, monitors and listeners of a fully populated load balancer. None is stored yet."""
    parts: list[Json] = []
    for given in _pool_definitions(given_listeners, given_pools):
        parts += pools.build(request, load_balancer, given)
    pools_by_name = {part["name"]: part for part in parts if part["_table"] == "pools"}
    parts += _build_listeners(request, load_balancer, given_listeners, pools_by_name)
    for table in NOUNS:
        count = sum(part["_table"] == table for part in parts)
        check_quota(request.state, load_balancer["project_id"], table, count)
    return parts


def _pool_definitions(given_listeners: list[Json], given_pools: list[Json]) -> list[Json]:
    definitions = list(given_pools)
    for listener in given_listeners:
        default_pool = listener.get("default_pool") or {}
        # With a name alone, it refers to a pool that is defined elsewhere.
        if len(default_pool) > 1:
            definitions.append(default_pool)
    names = [given.get("name") for given in definitions]
    if not all(names):
        raise invalid("Pools must be named when creating a fully populated loadbalancer.")
    if len(set(names)) < len(names):
        raise invalid("Pool names must be unique when creating a fully populated loadbalancer.")
    if any(given.get("tls_enabled") and "tls_ciphers" not in given for given in definitions):
        raise Refusal(500, "'tls_ciphers'")
    return definitions


def _build_listeners(
    request: Request, load_balancer: Json, given_listeners: list[Json], pools_by_name: dict[str, Json]
) -> list[Json]:
    built: list[Json] = []
    for given in given_listeners:
        listener = listeners.build(request, load_balancer, given, siblings=built)
        if given.get("default_pool"):
            name = given["default_pool"].get("name")
            if name not in pools_by_name:
                raise invalid(f"Pool '{name}' was referenced but no full definition was found.")
            pool = pools_by_name[name]
            pools.check_protocols(listener, pool)
            listener["default_pool_id"] = pool["id"]
            pool["listeners"].append({"id": listener["id"]})
        built.append(listener)
    return built


def _graph(state: State, load_balancer: Json) -> Json:
    """The reply to a create spells out the parts that a later read shows as ids."""

    def view(table: str, records: list[Json]) -> list[Json]:
        return views(state, table, records)

    graph = view("loadbalancers", [load_balancer])[0]
    graph["listeners"] = view("listeners", children(state, load_balancer, "listeners"))
    graph["pools"] = view("pools", children(state, load_balancer, "pools"))
    for pool in graph["pools"]:
        pool["members"] = view("members", children(state, pool, "members"))
        monitor = state.tables["healthmonitors"].get(pool.get("healthmonitor_id", ""))
        if monitor:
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
    if is_ovn(load_balancer) and not state.behaviour.ovn_makes_nested_monitors:
        # Octavia has its record, which stays pending because the provider never looks at it.
        parts = [part for part in parts if part["_table"] != "healthmonitors"]
    lifecycle.begin(state, load_balancer, [load_balancer, *parts])
    return Reply(201, {"loadbalancer": _graph(state, load_balancer)})


def _require_status(load_balancer: Json, *accepted: str) -> None:
    status = load_balancer["provisioning_status"]
    if status not in accepted:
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
    if request.flag("cascade") and not request.state.behaviour.has_cascade:
        raise unsupported(load_balancer, "Cascade delete is not supported.")
    lifecycle.mark(load_balancer, "PENDING_DELETE")
    lifecycle.begin(request.state, load_balancer, [load_balancer])
    if request.state.behaviour.shows_deletions_as_active:
        load_balancer |= {"provisioning_status": "ACTIVE", "_is_being_deleted": True}
    return Reply(204)


@routes.on("GET", ROOT + "/loadbalancers/{}/status(?:es)?")
def status_tree(request: Request, load_balancer_id: str) -> Reply:
    tables = request.state.tables

    def brief(record: Json, *more: str) -> Json:
        return shown(record, ["id", "name", "provisioning_status", "operating_status", *more])

    def pool_tree(pool: Json) -> Json:
        members = [brief(member, "address", "protocol_port") for member in children(request.state, pool, "members")]
        monitor = tables["healthmonitors"].get(pool.get("healthmonitor_id", ""))
        tree = brief(pool) | {"members": members}
        if monitor:
            tree["health_monitor"] = brief(monitor, "type")
        return tree

    def listener_tree(listener: Json) -> Json:
        pool_id = listener["default_pool_id"]
        return brief(listener) | {"pools": [pool_tree(tables["pools"][pool_id])] if pool_id else []}

    load_balancer = get(request, "loadbalancers", load_balancer_id)
    branches = [listener_tree(listener) for listener in children(request.state, load_balancer, "listeners")]
    return Reply(200, {"statuses": {"loadbalancer": brief(load_balancer) | {"listeners": branches}}})
