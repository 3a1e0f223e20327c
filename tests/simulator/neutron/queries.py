"""Neutron's reads, tags, quotas and extensions, which work alike for every resource."""

from collections.abc import Iterable

from ..server import Reply
from ..state import Json, singular
from ..web import TAG_FILTERS, Refusal, Request, equals_any, page_limit, with_tags
from .common import (
    NOUNS,
    bad_request,
    change,
    check_tags,
    get,
    get_for_write,
    is_shared,
    is_visible,
    require_extension,
    routes,
    view,
)

_COLLECTION = "/v2.0/(" + "|".join(NOUNS).replace("_", "-") + ")"
_NOT_FILTERS = {"fields", "limit", "marker", "sort_key", "sort_dir", "page_reverse", *TAG_FILTERS}
# Filters that leave a small part of a big cloud.
_NARROWING = """id name project_id tenant_id device_id network_id port_id fixed_ips floating_ip_address security_groups
    security_group_id shared router:external"""
_EXTENSIONS = """allowed-address-pairs binding external-net extraroute extraroute-atomic filter-validation pagination
    port-security port-security-groups-filtering quota_details quotas revision-if-match router security-group sorting
    standard-attr-description standard-attr-revisions standard-attr-tag standard-attr-timestamp tag-creation trunk
    trunk-details"""


@routes.on("GET", "", public=True)
def versions(request: Request) -> Reply:
    link = {"rel": "self", "href": request.state.url("neutron") + "/v2.0/"}
    return Reply(200, {"versions": [{"id": "v2.0", "status": "CURRENT", "links": [link]}]})


def _extensions(request: Request) -> dict[str, Json]:
    present = (alias for alias in _EXTENSIONS.split() if alias not in request.state.behaviour.missing_extensions)
    return {alias: {"alias": alias, "name": alias, "description": "", "links": []} for alias in present}


@routes.on("GET", "/v2.0/extensions")
def list_extensions(request: Request) -> Reply:
    return Reply(200, {"extensions": list(_extensions(request).values())})


@routes.on("GET", "/v2.0/extensions/{}")
def show_extension(request: Request, alias: str) -> Reply:
    extension = _extensions(request).get(alias)
    if not extension:
        raise Refusal(404, f"Extension with alias {alias} does not exist")
    return Reply(200, {"extension": extension})


def _candidates(request: Request, table: str) -> Iterable[Json]:
    """All that the filters may match, from an index where there is one."""
    state = request.state
    query = request.query
    if table == "ports" and "device_id" in query and all(query["device_id"]):
        ports: list[Json] = []
        for device_id in set(query["device_id"]):
            ports += state.ports_of_device.get(device_id, {}).values()
        return ports
    if "id" in query:
        return [state.tables[table][key] for key in set(query["id"]) if key in state.tables[table]]
    return state.tables[table].values()


def _with_fixed_ips(ports: list[Json], conditions: list[str]) -> list[Json]:
    """Each condition is like `ip_address=10.0.0.5`. Of those on one field, a port must meet any."""
    accepted: dict[str, set[str]] = {}
    for condition in conditions:
        name, _, value = condition.partition("=")
        accepted.setdefault(name, set()).add(value)
    for name, values in accepted.items():
        ports = [port for port in ports if any(fixed.get(name) in values for fixed in port["fixed_ips"])]
    return ports


def _filtered(request: Request, records: list[Json], key: str, values: list[str]) -> list[Json]:
    if key == "fixed_ips":
        return _with_fixed_ips(records, values)
    if key == "security_groups":
        return [port for port in records if any(group in values for group in port[key])]
    if key == "shared" and records and "cidr" in records[0]:
        networks = request.state.tables["networks"]
        return [subnet for subnet in records if equals_any(is_shared(request, networks[subnet["network_id"]]), values)]
    if key == "shared" and records and "subnets" in records[0]:
        return [network for network in records if equals_any(is_shared(request, network), values)]
    if key == "changed_since":
        return [record for record in records if record["updated_at"] >= values[0][:19]]
    if records and key not in records[0]:
        raise bad_request(f"['{key}'] is invalid attribute for filtering")
    return [record for record in records if equals_any(record[key], values)]


@routes.on("GET", _COLLECTION)
def list_records(request: Request, collection: str) -> Reply:
    table = collection.replace("-", "_")
    if table == "trunks":
        require_extension(request.state, "trunk")
    if (
        request.state.behaviour.is_big
        and request.token.is_admin
        and request.query.keys().isdisjoint(_NARROWING.split())
    ):
        raise Refusal(504, f"The {table} of every project are too many to list in time.")
    records = list(_candidates(request, table))
    for key in request.query.keys() - _NOT_FILTERS:
        records = _filtered(request, records, key, request.query[key])
    limit = page_limit(request, None)
    marker = request.param("marker")
    if limit and marker:
        get(request, table, marker)
        records = [record for record in records if record["id"] > marker]
    records = [record for record in with_tags(request, records) if is_visible(request, table, record)]
    records = sorted(records, key=lambda record: record["id"])[:limit]
    body = {table: [view(request, record, request.query.get("fields")) for record in records]}
    if limit and records:
        links = []
        if len(records) == limit:
            links.append(request.link("next", marker=records[-1]["id"]))
        links.append(request.link("previous", marker=records[0]["id"], page_reverse="True"))
        body[f"{table}_links"] = links
    return Reply(200, body)


@routes.on("GET", _COLLECTION + "/{}")
def show_record(request: Request, collection: str, record_id: str) -> Reply:
    table = collection.replace("-", "_")
    record = get(request, table, record_id)
    return Reply(200, {singular(table): view(request, record, request.query.get("fields"))})


def _tagged(request: Request, collection: str, record_id: str) -> Json:
    require_extension(request.state, "standard-attr-tag")
    return get_for_write(request, collection.replace("-", "_"), record_id)


@routes.on("GET", _COLLECTION + "/{}/tags")
def list_tags(request: Request, collection: str, record_id: str) -> Reply:
    return Reply(200, {"tags": get(request, collection.replace("-", "_"), record_id)["tags"]})


@routes.on("PUT", _COLLECTION + "/{}/tags")
def replace_tags(request: Request, collection: str, record_id: str) -> Reply:
    change(_tagged(request, collection, record_id), {"tags": check_tags(request.body["tags"])})
    return Reply(200, {"tags": request.body["tags"]})


@routes.on("POST", _COLLECTION + "/{}/tags")
def add_tags(request: Request, collection: str, record_id: str) -> Reply:
    require_extension(request.state, "tag-creation")
    record = _tagged(request, collection, record_id)
    change(record, {"tags": check_tags(list({*record["tags"], *request.body["tags"]}))})
    return Reply(200, {"tags": request.body["tags"]})


@routes.on("PUT", _COLLECTION + "/{}/tags/{}")
def add_tag(request: Request, collection: str, record_id: str, tag: str) -> Reply:
    record = _tagged(request, collection, record_id)
    if tag not in record["tags"]:
        change(record, {"tags": check_tags([*record["tags"], tag])})
    return Reply(201)


@routes.on("DELETE", _COLLECTION + "/{}/tags/{}")
def remove_tag(request: Request, collection: str, record_id: str, tag: str) -> Reply:
    record = _tagged(request, collection, record_id)
    if tag not in record["tags"]:
        raise Refusal(404, f"Tag {tag} could not be found.", "TagNotFound")
    change(record, {"tags": [other for other in record["tags"] if other != tag]})
    return Reply(204)


@routes.on("GET", "/v2.0/quotas/{}(/details(?:.json)?|)")
def show_quota(request: Request, project_id: str, details: str) -> Reply:
    state = request.state
    if project_id != request.project_id:
        request.require_admin()
    limits = {singular(table): -1 for table in NOUNS} | {"router_route": state.behaviour.max_routes}
    limits |= state.quotas["neutron", project_id]
    if not details:
        return Reply(200, {"quota": limits})
    quota = {}
    for name, limit in limits.items():
        used = len(state.where(f"{name}s", project_id=project_id))
        quota[name] = {"limit": limit, "used": used, "reserved": 0}
    return Reply(200, {"quota": quota})


@routes.on("PUT", "/v2.0/quotas/{}")
def set_quota(request: Request, project_id: str) -> Reply:
    request.require_admin()
    limits = request.payload("quota")
    limits.pop("force", None)
    request.state.quotas["neutron", project_id] |= limits
    return show_quota(request, project_id, "")
