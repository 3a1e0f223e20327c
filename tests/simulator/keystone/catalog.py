"""Keystone's version documents and the service catalog."""

from ..server import Reply
from ..state import Json, State
from ..web import Request
from .common import routes

_CATALOG = {
    "keystone": ("identity", "/v3"),
    "nova": ("compute", "/v2.1"),
    "neutron": ("network", ""),
    "octavia": ("load-balancer", ""),
    "barbican": ("key-manager", ""),
}


def _version(state: State) -> Json:
    return {"id": "v3.14", "status": "stable", "links": [{"rel": "self", "href": state.url("keystone") + "/v3/"}]}


@routes.on("GET", "", public=True)
def versions(request: Request) -> Reply:
    return Reply(300, {"versions": {"values": [_version(request.state)]}})


@routes.on("GET", "/v3", public=True)
def version(request: Request) -> Reply:
    return Reply(200, {"version": _version(request.state)})


def _urls(state: State, service: str) -> dict[str, str]:
    """By region."""
    urls = {}
    for home in (state, *state.further_regions.values()):
        if service in home.behaviour.missing_services:
            continue
        base = (state if service == "keystone" else home).url(service)
        _, suffix = _CATALOG[service]
        if service == "nova" and not home.behaviour.nova_is_listed_with_its_version:
            suffix = ""
        for region in home.behaviour.regions:
            urls[region] = base + ("" if region == home.region else f"/{region}") + suffix
    return urls


def entries(state: State) -> list[Json]:
    def endpoints(service: str) -> list[Json]:
        return [
            {"id": f"{service}-{region}-{name}", "interface": name, "region": region, "region_id": region, "url": url}
            for region, url in _urls(state, service).items()
            for name in ("public", "internal", "admin")
        ]

    return [
        {"id": service, "name": service, "type": kind, "endpoints": endpoints(service)}
        for service, (kind, _) in _CATALOG.items()
        if _urls(state, service)
    ]


@routes.on("GET", "/v3/auth/catalog")
def catalog(request: Request) -> Reply:
    return Reply(200, {"catalog": entries(request.state)})
