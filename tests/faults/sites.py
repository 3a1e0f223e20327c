"""The clouds of a scenario, and to which of them each Node and Service belongs.

Each cloud is judged by itself, with the same checks, as if the cluster had only that cloud's Nodes and Services.
"""

from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_address, ip_network
from typing import NamedTuple

from harness import Cluster, Project
from harness.cloud import SimulatedCloud
from harness.rest import Rest

from . import services
from .service_log import ServiceLog, Version

DEFAULT = "default"


class Move(NamedTuple):
    """The edit of a new Service's cloud annotation, which races with its first address."""

    source: str
    target: str
    time: float


@dataclass
class Placement:
    """By name. What is not listed belongs to the default cloud."""

    service_log: ServiceLog
    sites: dict[str, "Site"] = field(default_factory=dict)
    nodes: dict[str, str] = field(default_factory=dict)
    services: dict[str, str] = field(default_factory=dict)
    moves: dict[str, Move] = field(default_factory=dict)

    def site_of_node(self, name: str) -> "Site":
        return self.sites[self.nodes.get(name, DEFAULT)]

    def clouds_of_services(self) -> dict[str, str]:
        """A moved Service is where it got its first address. Until then it waits for the cloud that may be down."""
        clouds = dict(self.services)
        for name, move in self.moves.items():
            first = self.first_with_address(name)
            if first:
                address = services.recorded_address(first.service)
                clouds[name] = move.source if self.sites[move.source].hands_out(address) else move.target
            else:
                clouds[name] = move.target if move.source == DEFAULT else move.source
        return clouds

    def first_with_address(self, name: str) -> Version | None:
        versions = (version for version in self.service_log.versions() if services.name_of(version.service) == name)
        return next((version for version in versions if services.recorded_address(version.service)), None)


@dataclass
class Site:
    """One cloud, under the name that the daemon has for it."""

    name: str
    project: Project
    cluster: Cluster
    placement: Placement
    not_enabled: list[tuple[float, float]] = field(default_factory=list)
    """From when to when the daemon ran without this cloud's flag."""
    is_cut_off: bool = False
    """The daemon cannot use this cloud at present, so there is no use in waiting for it."""

    @property
    def simulator(self) -> Rest:
        assert isinstance(self.project.cloud, SimulatedCloud)
        return self.project.cloud.control

    @property
    def is_alone(self) -> bool:
        return len(self.placement.sites) == 1

    def has_node(self, name: str) -> bool:
        return self.placement.site_of_node(name) is self

    def services_of_others(self, names: set[str]) -> set[str]:
        clouds = self.placement.clouds_of_services()
        return {name for name in names if clouds.get(name, DEFAULT) != self.name}

    def hands_out(self, floating_ip: str) -> bool:
        return ip_address(floating_ip) in ip_network(self._public_cidr)

    @cached_property
    def _public_cidr(self) -> str:
        return str(self.project.neutron.get(f"/subnets/{self.project.cloud.external_subnet_id}")["subnet"]["cidr"])
