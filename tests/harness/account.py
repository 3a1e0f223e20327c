"""A login to OpenStack, with a client for each service."""

from typing import Any

from lab.openstack.layout import PASSWORD

from .rest import ApiError, Json, Rest


class Service(Rest):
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
            if not page[key] or not any(link["rel"] == "next" for link in page.get(f"{key}_links") or []):
                return items
            query["marker"] = items[-1]["id"]


class Account:
    """Paths follow Keystone's /v3, Nova's /v2.1, Neutron's /v2.0, Octavia's /v2.0/lbaas and Barbican's /v1."""

    def __init__(self, auth_url: str, user: str, project: str) -> None:
        domain = {"id": "default"}
        login = {"user": {"name": user, "domain": domain, "password": PASSWORD}}
        auth = {
            "identity": {"methods": ["password"], "password": login},
            "scope": {"project": {"name": project, "domain": domain}},
        }
        response = Rest(auth_url).request("POST", "/auth/tokens", json={"auth": auth})
        if not response.ok:
            raise ApiError(response)
        self.token = response.headers["X-Subject-Token"]
        self.endpoints: dict[str, str] = {
            service["type"]: endpoint["url"].rstrip("/")
            for service in response.json()["token"]["catalog"]
            for endpoint in service["endpoints"]
            if endpoint["interface"] == "public"
        }
        headers = {"X-Auth-Token": self.token}
        self.keystone = Service(auth_url, headers)
        self.nova = Service(self.endpoints["compute"], headers)
        self.neutron = Service(self.endpoints["network"] + "/v2.0", headers)
        # A simulated cloud may leave these two out of its catalog.
        self.octavia = Service(self.endpoints.get("load-balancer", "") + "/v2.0/lbaas", headers)
        self.barbican = Service(self.endpoints.get("key-manager", "") + "/v1", headers)
