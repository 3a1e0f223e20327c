"""One simulated cloud, with its Nodes and Services, at one moment. The cloud is read in one call, across projects."""

import re
from dataclasses import dataclass

from harness import Json

from .services import name_of
from .sites import Site

_TABLES = [
    "loadbalancers",
    "listeners",
    "pools",
    "members",
    "healthmonitors",
    "servers",
    "ports",
    "routers",
    "floatingips",
    "security_groups",
    "secrets",
]

# What differs between two correct runs, and so is left out of a fingerprint.
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")
_ADDRESS = re.compile(r"\b(10\.0|172\.24)\.\d+\.\d+\b(?!/)|\b2001:db8:1:[0-9a-f:]+\b(?!/)")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z?|\b\d{10}\b")
_SERIAL = re.compile(r"(?<=occm.built-for=)\w+|visitor-\d+|\b10\.128\.\d+\.0[/_]24")
_INCIDENTAL_KEYS = {
    "id",
    "revision_number",
    "mac_address",
    "operating_status",
    "created_at",
    "updated_at",
    "created",
    "updated",
    "resourceVersion",
    "managedFields",
    "generation",
    "observedGeneration",
    "clusterIP",
    "clusterIPs",
}


@dataclass(frozen=True)
class Snapshot:
    nodes: dict[str, Json]
    services: dict[str, Json]
    cloud: dict[str, dict[str, Json]]
    """Table, to id, to record."""

    @classmethod
    def take(cls, site: Site) -> "Snapshot":
        services = {name_of(service): service for service in site.cluster.api.get("/api/v1/services")["items"]}
        of_others = site.services_of_others(set(services))
        cloud = {}
        for table, records in site.simulator.get("/state", table=_TABLES).items():
            cloud[table] = {record["id"]: record for record in records}
        return cls(
            nodes={name: node for name, node in site.cluster.nodes().items() if site.has_node(name)},
            services={name: service for name, service in services.items() if name not in of_others},
            cloud=cloud,
        )

    def where(self, table: str, **wanted: object) -> list[Json]:
        records = list(self.cloud[table].values())
        for key, value in wanted.items():
            records = [record for record in records if record[key] == value]
        return records

    def linked(self, record: Json, table: str) -> list[Json]:
        """The records that an Octavia record lists by id, such as a pool's `members`."""
        return [self.cloud[table][reference["id"]] for reference in record[table]]

    def floating_ips_of(self, balancer: Json) -> list[Json]:
        return self.where("floatingips", port_id=balancer["vip_port_id"])

    def is_public(self, balancer: Json) -> bool:
        return bool(self.floating_ips_of(balancer))

    def routes(self) -> set[tuple[str, str]]:
        """The (destination, next hop) pairs of all routers."""
        routes = set()
        for router in self.where("routers"):
            routes |= routes_of(router)
        return routes

    def fingerprint(self) -> list[str]:
        """Everything, one sorted line for each object, without the ids, addresses and times that runs differ in."""
        tables = {"nodes": self.nodes, "services": self.services} | self.cloud
        lines = []
        for table, records in tables.items():
            lines += [f"{table} {_canonical(record)}" for record in records.values()]
        return sorted(lines)


def routes_of(router: Json | None) -> set[tuple[str, str]]:
    if not router:
        return set()
    return {(route["destination"], route["nexthop"]) for route in router["routes"]}


def _canonical(value: object) -> str:
    if isinstance(value, dict):
        entries = (f"{key}: {_canonical(value[key])}" for key in sorted(value) if key not in _INCIDENTAL_KEYS)
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(sorted(map(_canonical, value))) + "]"
    text = str(value)
    for pattern in (_UUID, _ADDRESS, _TIME, _SERIAL):
        text = pattern.sub("*", text)
    return text
