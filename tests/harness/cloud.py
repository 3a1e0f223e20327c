"""The two clouds, simulated and real, and the little in which using them differs.

That is how to read the request log, how to slow Octavia down or make it fail, and how to force a status. All else goes
through the ordinary APIs.
"""

import json
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from lab.openstack import loadbalancers
from lab.openstack.layout import REGION, Lab
from simulator.profiles import DEFAULT, PROFILES, Profile
from simulator.seed import PUBLIC_CIDR
from simulator.state import Behaviour

from .account import Account
from .jsonl import Follower
from .rest import Json, Rest


@dataclass(frozen=True)
class Request:
    """A line of a service's access log."""

    time: float
    service: str
    """keystone, nova, neutron, octavia or barbican."""
    method: str
    path: str
    query: str
    status: int
    user_agent: str
    project_id: str | None = None
    """That of the token. Only the simulator logs it."""

    @classmethod
    def parse(cls, entry: Json) -> "Request":
        path, _, query = entry["path"].partition("?")
        query = entry.get("query", query)
        return cls(
            time=entry["time"],
            service=entry["service"],
            method=entry["method"],
            path=path,
            query=query,
            status=entry["status"],
            user_agent=entry["user_agent"],
            project_id=entry.get("project_id"),
        )

    @property
    def is_login(self) -> bool:
        return self.method == "POST" and self.path.endswith("/auth/tokens")

    @property
    def is_write(self) -> bool:
        return self.method not in ("GET", "HEAD") and not self.is_login

    @cached_property
    def begins_refresh(self) -> bool:
        """Each refresh of the daemon's inventory begins with the first page of all servers."""
        lists_servers = self.method == "GET" and self.path.endswith("/servers/detail")
        return lists_servers and set(parse_qs(self.query)) <= {"limit"}

    def __repr__(self) -> str:
        target = f"{self.path}?{self.query}" if self.query else self.path
        return f"{self.service} {self.method} {target} {self.status}"


class Cloud(ABC):
    auth_url: str
    image_id: str
    is_real: bool
    region: str = REGION
    profile: Profile = PROFILES[DEFAULT]

    @cached_property
    def admin(self) -> Account:
        return Account(self.auth_url, "admin", "admin", self.region)

    @cached_property
    def external_network_id(self) -> str:
        return str(self.admin.neutron.list("/networks", name="public")[0]["id"])

    @cached_property
    def external_subnet_id(self) -> str:
        return str(self.admin.neutron.list("/subnets", name="public-v4")[0]["id"])

    @abstractmethod
    def requests(self) -> list[Request]:
        """Every client's requests since the test began."""

    @abstractmethod
    def behave(self, project_id: str, changes: dict[str, Any]) -> None: ...

    @abstractmethod
    def force_status(self, resource_id: str, status: str) -> None: ...


class RealCloud(Cloud):
    """A running lab, which other tests use at the same time."""

    is_real = True

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.auth_url = lab.url("keystone")
        self.image_id = json.loads((lab.dir / "ids.json").read_text())["image_id"]
        services = ("keystone", "nova", "neutron", "octavia", "barbican")
        self._logs = {name: Follower(lab.dir / f"log/{name}.access.jsonl") for name in services}
        self._requests: list[Request] = []

    def requests(self) -> list[Request]:
        new = []
        for service, log in self._logs.items():
            new += [Request.parse(entry | {"service": service}) for entry in log.read_new()]
        self._requests += sorted(new, key=lambda request: request.time)
        return self._requests

    def behave(self, project_id: str, changes: dict[str, Any]) -> None:
        loadbalancers.configure(self.lab, project_id, changes)

    def force_status(self, resource_id: str, status: str) -> None:
        loadbalancers.force_status(self.lab, resource_id, status)


class SimulatedCloud(Cloud):
    """One region of a simulator process that belongs to one test."""

    is_real = False
    image_id = "00000000-0000-4000-8000-000000000001"

    def __init__(self, auth_url: str, control_url: str, region: str = REGION) -> None:
        self.auth_url = auth_url
        self.region = region
        self.control = Rest(control_url)
        self._answered: list[Request] = []

    def become(self, profile: str) -> None:
        """Call it before the first project is made."""
        self.take_on(PROFILES[profile])

    def take_on(self, profile: Profile) -> None:
        defaults = asdict(Behaviour())
        undone = {key: defaults[key] for key in self.profile.behaviour}
        self.profile = profile
        self.control.put("/behaviour", undone | profile.behaviour)

    def add_region(self, name: str, public_cidr: str) -> "SimulatedCloud":
        """Logins go to this cloud's Keystone, so they are in this one's log and meet this one's faults."""
        added = self.control.post("/regions", {"name": name, "public_cidr": public_cidr})
        region = SimulatedCloud(self.auth_url, added["control_url"], name)
        region.take_on(self.profile)
        return region

    def requests(self) -> list[Request]:
        # One that is still being answered has no status yet, so it and all after it are read again next time.
        provisional: list[Request] = []
        for entry in self.control.get("/requests", since=len(self._answered)):
            if entry["answered"] and not provisional:
                self._answered.append(Request.parse(entry))
            else:
                provisional.append(Request.parse(entry))
        return self._answered + provisional

    def behave(self, project_id: str, changes: dict[str, Any]) -> None:
        self.control.put("/behaviour", changes)

    def force_status(self, resource_id: str, status: str) -> None:
        for kind in ("loadbalancers", "listeners", "pools", "members", "healthmonitors"):
            if self.control.request("PUT", f"/{kind}/{resource_id}/status", json={"status": status}).ok:
                return
        raise LookupError(f"nothing in Octavia has the id {resource_id}")


@contextmanager
def simulated(log: Path, region: str = REGION, public_cidr: str = PUBLIC_CIDR) -> Iterator[SimulatedCloud]:
    command = [sys.executable, "-m", "simulator", "--port", "0", "--region", region, "--public-cidr", public_cidr]
    tests = Path(__file__).resolve().parent.parent
    with log.open("wb") as errors, subprocess.Popen(command, cwd=tests, stdout=subprocess.PIPE, stderr=errors) as child:
        try:
            assert child.stdout
            line = child.stdout.readline()
            if not line:
                raise RuntimeError(f"the simulator did not start:\n{log.read_text()}")
            urls = json.loads(line)
            yield SimulatedCloud(urls["auth_url"], urls["control_url"], region)
        finally:
            child.kill()
