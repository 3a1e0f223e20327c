"""What all of Neutron's resources share: visibility, revisions, quotas and the checking of request bodies."""

from collections.abc import Collection
from ipaddress import IPv4Network, IPv6Network, ip_network

from ..server import Reply
from ..state import Json, State, new_id, shown, singular, timestamp
from ..web import Refusal, Request, Routes

routes = Routes()

NOUNS = {
    "networks": "Network",
    "subnets": "Subnet",
    "ports": "Port",
    "routers": "Router",
    "floatingips": "FloatingIP",
    "security_groups": "SecurityGroup",
    "security_group_rules": "SecurityGroupRule",
    "trunks": "Trunk",
}


def bad_request(message: str) -> Refusal:
    return Refusal(400, message, "HTTPBadRequest")


def require_extension(state: State, alias: str) -> None:
    if alias in state.behaviour.missing_extensions:
        raise Refusal(404, "The resource could not be found.")


def is_shared(request: Request, network: Json) -> bool:
    """With the caller's project, which is what `shared` means in a reply and in a filter."""
    return bool(network["shared"] or request.project_id in network.get("_shared_with", ()))


def is_visible(request: Request, table: str, record: Json) -> bool:
    if request.owns(record):
        return True
    if table == "networks":
        return bool(is_shared(request, record) or record["router:external"])
    if table in ("subnets", "ports"):
        network = request.state.tables["networks"][record["network_id"]]
        return request.owns(network) or (table == "subnets" and is_visible(request, "networks", network))
    return False


def get(request: Request, table: str, record_id: str) -> Json:
    record = request.state.tables[table].get(record_id)
    if not record or not is_visible(request, table, record):
        raise Refusal(404, f"{NOUNS[table]} {record_id} could not be found.", f"{NOUNS[table]}NotFound")
    return record


def get_for_write(request: Request, table: str, record_id: str) -> Json:
    record = get(request, table, record_id)
    if not request.owns(record):
        raise Refusal(403, f"rule:update_{singular(table)} is disallowed by policy", "PolicyNotAuthorized")
    condition = request.headers.get("if-match")
    if condition:
        name, _, revision = condition.strip('"').partition("=")
        if name == "revision_number" and revision != str(record["revision_number"]):
            message = f"Constrained to {revision}, but current revision is {record['revision_number']}"
            raise Refusal(412, message, "RevisionNumberConstraintFailed")
    return record


def check_fields(fields: Json, allowed: Collection[str]) -> Json:
    unknown = fields.keys() - {*allowed, "description"}
    if unknown:
        raise bad_request(f"Unrecognized attribute(s) '{', '.join(sorted(unknown))}'")
    for key in fields.keys() & {"name", "description"}:
        if not isinstance(fields[key], str) or len(fields[key]) > 255:
            raise bad_request(f"Invalid input for {key}. Reason: '{fields[key]}' exceeds maximum length of 255.")
    return fields


def check_tags(tags: list[str]) -> list[str]:
    if len(tags) > 50 or len(set(tags)) < len(tags) or any(len(tag) > 255 for tag in tags):
        raise Refusal(400, "Invalid input for operation: tags are too many, too long or repeated.", "InvalidInput")
    return sorted(tags)


def parse_create(request: Request, table: str, allowed: Collection[str]) -> tuple[str, Json]:
    """The project that a create is for, and its fields."""
    fields = request.payload(singular(table))
    project_id = fields.pop("project_id", None) or fields.get("tenant_id") or request.project_id
    fields.pop("tenant_id", None)
    if project_id != request.project_id:
        request.require_admin()
    if "tags" in fields and table != "ports":
        raise bad_request("Attribute 'tags' not allowed in POST")
    check_fields(fields, (*allowed, "tags"))
    fields["tags"] = check_tags(fields.get("tags", []))
    return project_id, fields


def check_quota(state: State, project_id: str, table: str, more: int = 1) -> None:
    limit = state.quotas["neutron", project_id].get(singular(table), -1)
    if limit >= 0 and len(state.where(table, project_id=project_id)) + more > limit:
        raise Refusal(409, f"Quota exceeded for resources: ['{singular(table)}'].", "OverQuota")


def new_record(project_id: str, fields: Json) -> Json:
    now = f"{timestamp()}Z"
    standard = {"description": "", "tags": [], "created_at": now, "updated_at": now, "revision_number": 1}
    return {"id": new_id(), "project_id": project_id, "tenant_id": project_id} | standard | fields


def change(record: Json, changes: Json) -> None:
    record |= changes | {"updated_at": f"{timestamp()}Z", "revision_number": record["revision_number"] + 1}


def view(request: Request, record: Json, fields: list[str] | None = None) -> Json:
    """The record as a reply has it, without the field of an extension that is missing."""
    copy = shown(record, fields)
    if "_shared_with" in record and "shared" in copy:
        copy["shared"] = is_shared(request, record)
    if "port-security" in request.state.behaviour.missing_extensions:
        copy.pop("port_security_enabled", None)
    return copy


def answer(status: int, table: str, record: Json) -> Reply:
    return Reply(status, {singular(table): shown(record)})


def parse_network(text: object, field: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(str(text), strict=False)
    except ValueError as error:
        raise bad_request(f"Invalid input for {field}. Reason: '{text}' is not a valid IP subnet.") from error
