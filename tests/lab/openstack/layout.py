"""Where things live: source files, the Python environment, and one lab's directory and ports."""

import json
from dataclasses import dataclass
from pathlib import Path

from .. import LabError, cache

SOURCE = Path(__file__).resolve().parent

REGION = "RegionOne"
# Every account shares this password: a lab is disposable and listens on loopback only.
PASSWORD = "lab-password"


def environment() -> Path:
    """The Python environment that holds the services, installed if needed."""
    return cache.environment("openstack", "the OpenStack services", SOURCE / "requirements.txt")


@dataclass(frozen=True)
class Service:
    name: str
    catalog_type: str
    port_offset: int
    catalog_path: str = ""


SERVICES = {
    service.name: service
    for service in (
        Service("keystone", "identity", 0, "/v3"),
        Service("nova", "compute", 1, "/v2.1"),
        Service("neutron", "network", 2),
        Service("octavia", "load-balancer", 3),
        Service("placement", "placement", 4),
        Service("glance", "image", 5),
        Service("barbican", "key-manager", 6),
    )
}
METADATA_PORT_OFFSET = 7


@dataclass(frozen=True)
class Lab:
    dir: Path
    port_base: int

    @classmethod
    def load(cls, directory: Path) -> "Lab":
        try:
            return cls(directory, json.loads((directory / "lab.json").read_text())["port_base"])
        except FileNotFoundError:
            raise LabError(f"{directory} holds no lab") from None

    def save(self) -> None:
        (self.dir / "lab.json").write_text(json.dumps({"port_base": self.port_base}) + "\n")

    def port(self, service: str) -> int:
        return self.port_base + SERVICES[service].port_offset

    def root_url(self, service: str) -> str:
        return f"http://127.0.0.1:{self.port(service)}"

    def url(self, service: str) -> str:
        """The address that the Keystone catalog gives for the service."""
        return self.root_url(service) + SERVICES[service].catalog_path

    @property
    def metadata_port(self) -> int:
        return self.port_base + METADATA_PORT_OFFSET

    def conf(self, service: str) -> Path:
        return self.dir / "etc" / ("glance-api.conf" if service == "glance" else f"{service}.conf")

    def log(self, name: str) -> Path:
        return self.dir / "log" / f"{name}.log"
