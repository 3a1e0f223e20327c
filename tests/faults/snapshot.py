"""The cluster and the simulated cloud at one moment."""

import re
from dataclasses import dataclass

from harness import Json, World

from .services import name_of

_TABLES = [
    *("loadbalancers", "listeners", "pools", "members", "healthmonitors"),
    *("servers", "ports", "routers", "floatingips", "security_groups"),
]
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")
_ADDRESS = re.compile(r"\b(10\.0|172\.24)\.\d+\.\d+\b(?!/)|\b2001:db8:1:[0-9a-f:]+\b(?!/)")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z?|\b\d{10}\b")
_SERIAL = re.compile(r"visitor-\d+|\b10\.128\.\d+\.0[/_]24")
_INCIDENTAL = {
    *("id", "revision_number", "mac_address", "operating_status", "created_at", "updated_at"),
    *("resourceVersion", "managedFields", "generation", "observedGeneration", "clusterIP", "clusterIPs"),
}


@dataclass(frozen=True)
class Snapshot:
    nodes: dict[str, Json]
    services: dict[str, Json]
    cloud: dict[str, dict[str, Json]]
    """Table, to id, to record."""

    @classmethod
    def take(cls, world: World) -> "Snapshot":
        services = world.cluster.api.get("/api/v1/services")["items"]
        tables = world.simulator.get("/state", table=_TABLES)
        return cls(
            world.cluster.nodes(),
            {name_of(service): service for service in services},
            {name: {record["id"]: record for record in records} for name, records in tables.items()},
        )

    def where(self, table: str, **wanted: object) -> list[Json]:
        return [one for one in self.cloud[table].values() if all(one[key] == wanted[key] for key in wanted)]

    def parts(self, record: Json, table: str) -> list[Json]:
        return [self.cloud[table][reference["id"]] for reference in record[table]]

    def routes(self) -> set[tuple[str, str]]:
        return {(one["destination"], one["nexthop"]) for router in self.where("routers") for one in router["routes"]}

    def fingerprint(self) -> list[str]:
        """Everything, one sorted line for each object, without the ids, addresses and times that runs differ in."""
        tables = {"nodes": self.nodes, "services": self.services} | self.cloud
        return sorted(f"{name} {_canonical(record)}" for name, table in tables.items() for record in table.values())


def _canonical(value: object) -> str:
    if isinstance(value, dict):
        entries = (f"{key}: {_canonical(value[key])}" for key in sorted(value) if key not in _INCIDENTAL)
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(sorted(map(_canonical, value))) + "]"
    text = str(value)
    for pattern in (_UUID, _ADDRESS, _TIME, _SERIAL):
        text = pattern.sub("*", text)
    return text
