"""A login to OpenStack, with a client for each service. It renews its token by itself."""

import time
from collections.abc import Callable
from typing import Any

import requests

from lab.openstack.layout import PASSWORD, REGION

from .rest import ApiError, Json, Rest

# A token lasts an hour, and a benchmark longer.
_RENEW_AFTER = 1800


class Service(Rest):
    """One OpenStack service, called with the account's token."""

    def __init__(self, url: str, token: Callable[[], str]) -> None:
        super().__init__(url)
        self._token = token

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        self.session.headers["X-Auth-Token"] = self._token()
        return super().request(method, path, **options)

    def create(self, path: str, kind: str, /, **fields: Any) -> Json:
        """`create("/ports", "port", network_id=...)` returns the new port."""
        created: Json = self.post(path, {kind: fields})[kind]
        return created

    def list(self, path: str, /, **query: object) -> list[Json]:
        """All pages of a collection, such as `list("/ports", device_id=...)`."""
        key = path.removesuffix("/detail").rpartition("/")[2].replace("-", "_")
        items: list[Json] = []
        while True:
            page = self.get(path, **query)
            items += page[key]
            links = page.get(f"{key}_links") or []
            has_next_page = any(link["rel"] == "next" for link in links)
            if not page[key] or not has_next_page:
                return items
            query["marker"] = items[-1]["id"]


class Account:
    """Paths follow Keystone's /v3, Nova's /v2.1, Neutron's /v2.0, Octavia's /v2.0/lbaas and Barbican's /v1."""

    def __init__(self, auth_url: str, user: str, project: str, region: str = REGION) -> None:
        domain = {"id": "default"}
        login = {"user": {"name": user, "domain": domain, "password": PASSWORD}}
        self._auth_url = auth_url
        self._auth = {
            "identity": {"methods": ["password"], "password": login},
            "scope": {"project": {"name": project, "domain": domain}},
        }
        self.endpoints = _public_endpoints(self._log_in()["catalog"], region)
        self.keystone = Service(auth_url, self.token)
        self.nova = Service(self.endpoints["compute"], self.token)
        self.neutron = Service(self.endpoints["network"] + "/v2.0", self.token)
        # A simulated cloud may leave these two out of its catalog.
        self.octavia = Service(self.endpoints.get("load-balancer", "") + "/v2.0/lbaas", self.token)
        self.barbican = Service(self.endpoints.get("key-manager", "") + "/v1", self.token)

    def token(self) -> str:
        if time.monotonic() - self._logged_in > _RENEW_AFTER:
            self._log_in()
        return self._token

    def _log_in(self) -> Json:
        response = Rest(self._auth_url).request("POST", "/auth/tokens", json={"auth": self._auth})
        if not response.ok:
            raise ApiError(response)
        self._token: str = response.headers["X-Subject-Token"]
        self._logged_in: float = time.monotonic()
        issued: Json = response.json()["token"]
        return issued


def _public_endpoints(catalog: list[Json], region: str) -> dict[str, str]:
    """By the type of service."""
    urls = {}
    for service in catalog:
        for endpoint in service["endpoints"]:
            if endpoint["interface"] == "public" and endpoint["region"] == region:
                urls[service["type"]] = endpoint["url"].rstrip("/")
    return urls
