"""Keystone: the login methods, the catalog, and enough administration to make a project and its user."""

import time
from datetime import UTC, datetime
from uuid import uuid4

from .server import Reply
from .state import REGION, Json, State, Token, shown, timestamp
from .web import UNAUTHORIZED, Refusal, Request, Routes

routes = Routes()

_CATALOG = {
    "keystone": ("identity", "/v3"),
    "nova": ("compute", "/v2.1"),
    "neutron": ("network", ""),
    "octavia": ("load-balancer", ""),
    "barbican": ("key-manager", ""),
}
_KINDS = "(projects|users|roles|domains)"


def _version(state: State) -> Json:
    return {"id": "v3.14", "status": "stable", "links": [{"rel": "self", "href": state.url("keystone") + "/v3/"}]}


@routes.on("GET", "", public=True)
def versions(request: Request) -> Reply:
    return Reply(300, {"versions": {"values": [_version(request.state)]}})


@routes.on("GET", "/v3", public=True)
def version(request: Request) -> Reply:
    return Reply(200, {"version": _version(request.state)})


def _catalog(state: State) -> list[Json]:
    def endpoints(service: str, suffix: str) -> list[Json]:
        found = []
        for region in state.behaviour.regions:
            url = state.url(service) + ("" if region == REGION else f"/{region}") + suffix
            where = {"region": region, "region_id": region, "url": url}
            for name in ("public", "internal", "admin"):
                found.append({"id": f"{service}-{region}-{name}", "interface": name, **where})
        return found

    return [
        {"id": service, "name": service, "type": kind, "endpoints": endpoints(service, suffix)}
        for service, (kind, suffix) in _CATALOG.items()
        if service not in state.behaviour.missing_services
    ]


def _resolve(state: State, table: str, reference: Json) -> Json:
    """Finds what a login names, by id or else by name within a domain."""
    if reference.get("id"):
        found = state.where(table, id=reference["id"])
    elif table == "domains":
        found = state.where(table, name=reference.get("name"))
    elif reference.get("name") and reference.get("domain"):
        domain = _resolve(state, "domains", reference["domain"])
        found = state.where(table, name=reference["name"], domain_id=domain["id"])
    else:
        raise Refusal(400, f"Invalid input for field/attribute {table[:-1]}: an id, or a name and a domain, is needed.")
    if not found or not found[0]["enabled"]:
        raise Refusal(401, UNAUTHORIZED)
    return found[0]


def _application_credential(state: State, given: Json) -> Json:
    if given.get("id"):
        if not (found := state.where("application_credentials", id=given["id"])):
            raise Refusal(404, f"Could not find Application Credential: {given['id']}.")
    else:
        user = _resolve(state, "users", given.get("user") or {})
        found = state.where("application_credentials", name=given.get("name"), user_id=user["id"])
    if not found or found[0]["_secret"] != given.get("secret") or _expiry(found[0]) < time.time():
        raise Refusal(401, UNAUTHORIZED)
    return found[0]


def _check_password(state: State, user: Json, password: str | None) -> None:
    """A locked user is refused the right password too. Only a success or the end of a lock resets the count."""
    limit = state.behaviour.lockout_failure_attempts
    if limit and user.get("_failures", 0) >= limit:
        if time.time() < user["_failed_at"] + state.behaviour.lockout_duration:
            raise Refusal(401, UNAUTHORIZED)
        user["_failures"] = 0
    if password != user["_password"]:
        user["_failures"] = user.get("_failures", 0) + 1
        user["_failed_at"] = time.time()
        raise Refusal(401, UNAUTHORIZED)
    user["_failures"] = 0


def _expiry(credential: Json | None) -> float:
    if not credential or not credential["expires_at"]:
        return float("inf")
    return datetime.fromisoformat(credential["expires_at"]).replace(tzinfo=UTC).timestamp()


@routes.on("POST", "/v3/auth/tokens", public=True)
def log_in(request: Request) -> Reply:
    state, auth = request.state, request.payload("auth")
    identity, scope = auth.get("identity", {}), auth.get("scope")
    credential = None
    if identity.get("methods") == ["application_credential"]:
        credential = _application_credential(state, identity["application_credential"])
        if scope:
            raise Refusal(401, "Error authenticating with application credential: it cannot request a scope.")
        user = _resolve(state, "users", {"id": credential["user_id"]})
        scope = {"project": {"id": credential["project_id"]}}
    elif identity.get("methods") == ["password"]:
        user = _resolve(state, "users", identity["password"]["user"])
        _check_password(state, user, identity["password"]["user"].get("password"))
    elif identity.get("methods") == ["token"] and (earlier := state.tokens.get(identity["token"]["id"])):
        user = _resolve(state, "users", {"id": earlier.user_id})
    else:
        raise Refusal(401, "Attempted to authenticate with an unsupported method.")
    if not scope and state.roles.get((user["id"], user.get("default_project_id") or "")):
        scope = {"project": {"id": user["default_project_id"]}}
    return _issue(state, identity["methods"], user, scope or {}, credential)


def _issue(state: State, methods: list[str], user: Json, scope: Json, credential: Json | None) -> Reply:
    def named(record: Json) -> Json:
        domain = state.tables["domains"][record["domain_id"]]
        return {"id": record["id"], "name": record["name"], "domain": {"id": domain["id"], "name": domain["name"]}}

    expires = min(time.time() + state.behaviour.token_lifetime, _expiry(credential))
    document: Json = {
        "methods": methods,
        "user": named(user),
        "issued_at": f"{timestamp()}.000000Z",
        "expires_at": f"{timestamp(expires)}.000000Z",
    }
    project, grantee, roles = None, user["id"], set[str]()
    if "OS-TRUST:trust" in scope:
        trust = _get(state, "trusts", scope["OS-TRUST:trust"].get("id"))
        if trust["trustee_user_id"] != user["id"]:
            raise Refusal(403, "You are not authorized to perform the requested action.")
        project, grantee = _resolve(state, "projects", {"id": trust["project_id"]}), trust["trustor_user_id"]
        document["OS-TRUST:trust"] = {"id": trust["id"], "impersonation": trust["impersonation"]}
    elif "project" in scope:
        project = _resolve(state, "projects", scope["project"])
    if project:
        if not (roles := state.roles[grantee, project["id"]]):
            raise Refusal(401, UNAUTHORIZED)
        listed = [{"id": role["id"], "name": role["name"]} for role in state.where("roles") if role["name"] in roles]
        document |= {"project": named(project), "roles": listed, "catalog": _catalog(state)}
    if credential:
        document["application_credential"] = {"id": credential["id"], "name": credential["name"], "restricted": True}
    secret = f"gAAAAA{uuid4().hex}"
    state.tokens[secret] = Token(
        user["id"],
        project["id"] if project else None,
        frozenset(roles),
        expires,
        document,
        (credential or {}).get("id"),
    )
    return Reply(201, {"token": document}, {"X-Subject-Token": secret})


def _subject(request: Request) -> str:
    if (secret := request.headers.get("x-subject-token", "")) not in request.state.tokens:
        raise Refusal(404, "Failed to validate token")
    return secret


@routes.on("GET", "/v3/auth/tokens")
def validate(request: Request) -> Reply:
    secret = _subject(request)
    return Reply(200, {"token": request.state.tokens[secret].document}, {"X-Subject-Token": secret})


@routes.on("DELETE", "/v3/auth/tokens")
def revoke(request: Request) -> Reply:
    del request.state.tokens[_subject(request)]
    return Reply(204)


@routes.on("GET", "/v3/auth/catalog")
def catalog(request: Request) -> Reply:
    return Reply(200, {"catalog": _catalog(request.state)})


def _get(state: State, table: str, record_id: str) -> Json:
    if not (record := state.tables[table].get(record_id)):
        raise Refusal(404, f"Could not find {table[:-1]}: {record_id}.")
    return record


def _revoke_tokens_of(state: State, owner_id: str) -> None:
    for secret, token in list(state.tokens.items()):
        if owner_id in (token.user_id, token.project_id, token.application_credential_id):
            del state.tokens[secret]


def create(state: State, table: str, fields: Json) -> Json:
    record = {"id": uuid4().hex, "enabled": True, "domain_id": "default", "_password": fields.pop("password", None)}
    record |= fields
    if state.where(table, name=record["name"], domain_id=record["domain_id"]):
        raise Refusal(409, f"Conflict occurred attempting to store {table[:-1]} - Duplicate entry.")
    return state.add(table, record)


@routes.on("POST", f"/v3/{_KINDS}")
def create_record(request: Request, table: str) -> Reply:
    request.require_admin()
    return Reply(201, {table[:-1]: shown(create(request.state, table, request.payload(table[:-1])))})


@routes.on("GET", f"/v3/{_KINDS}")
def list_records(request: Request, table: str) -> Reply:
    request.require_admin()
    found = request.state.where(table, **{key: request.param(key) for key in request.query})
    return Reply(200, {table: list(map(shown, found)), "links": {"next": None}})


@routes.on("GET", f"/v3/{_KINDS}/{{}}")
def show_record(request: Request, table: str, record_id: str) -> Reply:
    if record_id not in (request.token.user_id, request.token.project_id):
        request.require_admin()
    return Reply(200, {table[:-1]: shown(_get(request.state, table, record_id))})


@routes.on("PATCH", f"/v3/{_KINDS}/{{}}")
def update_record(request: Request, table: str, record_id: str) -> Reply:
    request.require_admin()
    record, changes = _get(request.state, table, record_id), request.payload(table[:-1])
    if "password" in changes or changes.get("enabled") is False:
        _revoke_tokens_of(request.state, record_id)
    record["_password"] = changes.pop("password", record["_password"])
    record |= changes
    return Reply(200, {table[:-1]: shown(record)})


@routes.on("DELETE", f"/v3/{_KINDS}/{{}}")
def delete_record(request: Request, table: str, record_id: str) -> Reply:
    request.require_admin()
    del request.state.tables[table][_get(request.state, table, record_id)["id"]]
    _revoke_tokens_of(request.state, record_id)
    return Reply(204)


@routes.on("PUT", "/v3/projects/{}/users/{}/roles/{}")
def grant(request: Request, project_id: str, user_id: str, role_id: str) -> Reply:
    request.require_admin()
    state = request.state
    grantee = _get(state, "users", user_id)["id"], _get(state, "projects", project_id)["id"]
    state.roles[grantee].add(_get(state, "roles", role_id)["name"])
    return Reply(204)


def _require_user(request: Request, user_id: str) -> None:
    if request.token.user_id != user_id:
        request.require_admin()


@routes.on("POST", "/v3/users/{}/application_credentials")
def create_credential(request: Request, user_id: str) -> Reply:
    if request.token.user_id != user_id or request.token.application_credential_id:
        raise Refusal(403, "You are not authorized to perform the requested action.")
    fields = request.payload("application_credential")
    if request.state.where("application_credentials", user_id=user_id, name=fields["name"]):
        raise Refusal(409, "Conflict occurred attempting to store application_credential - Duplicate entry.")
    secret = fields.pop("secret", None) or uuid4().hex
    record = {"id": uuid4().hex, "user_id": user_id, "project_id": request.project_id, "_secret": secret, **fields}
    record["expires_at"] = fields.get("expires_at") and f"{timestamp(_expiry(fields))}.000000"
    request.state.add("application_credentials", record)
    return Reply(201, {"application_credential": shown(record) | {"secret": secret}})


@routes.on("GET", "/v3/users/{}/application_credentials")
def list_credentials(request: Request, user_id: str) -> Reply:
    _require_user(request, user_id)
    found = request.state.where("application_credentials", user_id=user_id)
    return Reply(
        200, {"application_credentials": [shown(c) for c in found if request.param("name") in (None, c["name"])]}
    )


@routes.on("GET", "/v3/users/{}/application_credentials/{}")
def show_credential(request: Request, user_id: str, credential_id: str) -> Reply:
    _require_user(request, user_id)
    return Reply(200, {"application_credential": shown(_get(request.state, "application_credentials", credential_id))})


@routes.on("DELETE", "/v3/users/{}/application_credentials/{}")
def delete_credential(request: Request, user_id: str, credential_id: str) -> Reply:
    _require_user(request, user_id)
    _get(request.state, "application_credentials", credential_id)
    del request.state.tables["application_credentials"][credential_id]
    _revoke_tokens_of(request.state, credential_id)
    return Reply(204)


@routes.on("POST", "/v3/OS-TRUST/trusts")
def create_trust(request: Request) -> Reply:
    fields = request.payload("trust")
    _require_user(request, fields["trustor_user_id"])
    return Reply(201, {"trust": request.state.add("trusts", {"id": uuid4().hex, "impersonation": False, **fields})})
