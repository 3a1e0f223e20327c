"""Barbican: secrets and containers, as far as a listener's certificate needs them. Payloads are not kept."""

from fnmatch import fnmatchcase

from .server import Reply
from .state import Json, new_id, shown, singular, timestamp
from .web import Refusal, Request, Routes

routes = Routes()

_DEFAULT_PAGE = 10
_LARGEST_PAGE = 100


@routes.on("GET", "", public=True)
def versions(request: Request) -> Reply:
    link = {"rel": "self", "href": request.state.url("barbican") + "/v1/"}
    return Reply(300, {"versions": {"values": [{"id": "v1", "status": "stable", "links": [link]}]}})


def _get(request: Request, table: str, record_id: str) -> Json:
    record = request.state.tables[table].get(record_id)
    if not record:
        raise Refusal(404, "Secret not found." if table == "secrets" else "Secrets container not found.")
    if not request.owns(record):
        raise Refusal(403, f"{singular(table).title()} retrieval attempt not allowed - please review your privileges")
    return record


def is_readable(request: Request, reference: str) -> bool:
    """Whether Octavia could fetch this certificate for the caller. It goes by the id at the end alone."""
    _, _, record_id = reference.rstrip("/").rpartition("/")
    tables = request.state.tables
    record = tables["secrets"].get(record_id) or tables["containers"].get(record_id)
    return record is not None and request.owns(record)


def _view(record: Json) -> Json:
    return {key: value for key, value in shown(record).items() if key not in ("id", "project_id")}


@routes.on("POST", "/v1/(secrets|containers)")
def create(request: Request, table: str) -> Reply:
    record_id = new_id()
    now = timestamp()
    reference = {f"{singular(table)}_ref": f"{request.state.url('barbican')}/v1/{table}/{record_id}"}
    given = shown(request.body, ["name", "type", "secret_refs", "secret_type", "expiration"])
    common = {"id": record_id, "project_id": request.project_id, "status": "ACTIVE", "created": now, "updated": now}
    request.state.add(table, {"name": None} | given | common | reference)
    return Reply(201, reference)


@routes.on("GET", "/v1/(secrets|containers)")
def list_records(request: Request, table: str) -> Reply:
    """`name` is an SQL pattern. Pages go by offset."""
    pattern = (request.param("name") or "%").replace("%", "*").replace("_", "?")
    own = request.state.where(table, project_id=request.project_id)
    found = [_view(record) for record in own if fnmatchcase(record["name"] or "", pattern)]
    offset = int(request.param("offset") or 0)
    limit = min(int(request.param("limit") or _DEFAULT_PAGE), _LARGEST_PAGE)
    return Reply(200, {table: found[offset : offset + limit], "total": len(found)})


@routes.on("GET", "/v1/(secrets|containers)/{}")
def show(request: Request, table: str, record_id: str) -> Reply:
    return Reply(200, _view(_get(request, table, record_id)))


@routes.on("DELETE", "/v1/(secrets|containers)/{}")
def delete(request: Request, table: str, record_id: str) -> Reply:
    del request.state.tables[table][_get(request, table, record_id)["id"]]
    return Reply(204)
