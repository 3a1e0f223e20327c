"""One controller process, and what it has done.

Each daemon has a user agent and a Kubernetes token of its own, by which its calls are found in the servers' logs.
"""

import heapq
import os
import signal
import subprocess
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from .audit import KubernetesCall
from .cloud import Cloud, Request
from .cluster import Cluster
from .project import Project
from .rest import Rest

OPEN_METRICS = "--authorization-always-allow-paths=/metrics"


class Daemon:
    """Logs and calls accumulate over restarts. `flags` and `env` may be changed between starts."""

    def __init__(
        self,
        binary: Path,
        directory: Path,
        cloud: Cloud,
        cluster: Cluster,
        flags: Sequence[str],
        env: Mapping[str, str],
        port: int,
        api_server: str | None,
        named_clouds: Mapping[str, Project],
    ) -> None:
        directory.mkdir()
        self.binary = binary
        self.dir = directory
        self.cluster = cluster
        self.port = port
        self.name = directory.name
        self.cloud_conf = directory / "cloud.conf"
        self.kubeconfig = directory / "kubeconfig"
        self.user_agent = f"scenario-{uuid.uuid4().hex[:12]}"
        self.flags = [
            "--cloud-provider=openstack",
            f"--cloud-config={self.cloud_conf}",
            f"--kubeconfig={self.kubeconfig}",
            "--bind-address=127.0.0.1",
            f"--secure-port={port}",
            f"--user-agent={self.user_agent}",
            *(f"--cloud-name={name}" for name in named_clouds),
            *flags,
        ]
        # Nothing in the caller's environment may point it at another cloud or cluster.
        self.env = {"PATH": os.environ["PATH"], "HOME": str(directory), "RUST_BACKTRACE": "1", **env}
        self.expected_to_run = False
        self.before_start: Callable[[], None] = lambda: None
        self._cloud = cloud
        self._named_clouds = dict(named_clouds)
        self._token_id = cluster.write_kubeconfig(self.kubeconfig, api_server)
        self._log = directory / "log"
        self._log.touch()
        self._process: subprocess.Popen[bytes] | None = None

    # The process

    def start(self) -> None:
        if self.running:
            raise RuntimeError(f"{self.name} is already running")
        self.before_start()
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                [self.binary, *self.flags], cwd=self.dir, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.expected_to_run = True

    @property
    def process(self) -> subprocess.Popen[bytes]:
        if not self._process:
            raise RuntimeError(f"{self.name} was never started")
        return self._process

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def signal(self, number: signal.Signals) -> None:
        if number in (signal.SIGTERM, signal.SIGINT, signal.SIGKILL):
            self.expected_to_run = False
        self.process.send_signal(number)

    def wait(self, timeout: float = 60) -> int:
        """For a daemon that should exit by itself. Returns the exit code."""
        self.expected_to_run = False
        return self.process.wait(timeout)

    def stop(self) -> int:
        """SIGTERM. Returns the exit code."""
        self.signal(signal.SIGTERM)
        return self.wait()

    def kill(self) -> None:
        if self.running:
            self.signal(signal.SIGKILL)
        if self._process:
            self.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    def act_as(self, account: str) -> None:
        """For the next start. The account is one of kube-system, and gets no permissions from the harness."""
        self._token_id = self.cluster.write_kubeconfig(self.kubeconfig, account=account)
        self.before_start = lambda: None

    def write_cloud_conf(self, text: str) -> None:
        """Replaces the file in one step."""
        draft = self.dir / "draft"
        draft.write_text(text)
        draft.replace(self.cloud_conf)

    # What it did

    @property
    def log(self) -> str:
        """Standard output and error."""
        return self._log.read_text(errors="replace")

    def requests(self, cloud: Cloud | None = None) -> list[Request]:
        """To one simulator, region or lab, or else to all of them in the order of time."""
        if cloud:
            return [request for request in cloud.requests() if self.user_agent in request.user_agent]
        clouds = dict.fromkeys([self._cloud, *(project.cloud for project in self._named_clouds.values())])
        return list(heapq.merge(*map(self.requests, clouds), key=lambda request: request.time))

    def cloud_writes(self, cloud: Cloud | None = None) -> list[Request]:
        """Refused ones too, but no logins."""
        return [request for request in self.requests(cloud) if request.is_write]

    def refreshes(self, name: str | None = None) -> int:
        """How many inventory refreshes it has begun in the cloud of this name.

        With no name, those of `default` count, or if it has made none, those of the first named cloud that has.
        """
        if name is None:
            return next(filter(None, map(self.refreshes, ["default", *self._named_clouds])), 0)
        cloud = self._cloud if name == "default" else self._named_clouds[name].cloud
        begun = [request for request in self.requests(cloud) if request.begins_refresh]
        neighbours = {other: project.id for other, project in self._named_clouds.items() if project.cloud is cloud}
        if cloud.is_real:
            # Its log names no project, so each enabled cloud gets an equal share.
            return len(begun) // (1 + sum(f"--cloud-name={other}" in self.flags for other in neighbours))
        if name == "default":
            return sum(request.project_id not in neighbours.values() for request in begun)
        return sum(request.project_id == neighbours[name] for request in begun)

    def kubernetes_calls(self) -> list[KubernetesCall]:
        """Those with its own token. `cluster.calls()` also has those as the controllers' accounts."""
        return [call for call in self.cluster.calls() if call.token_id == self._token_id]

    def kubernetes_writes(self) -> list[KubernetesCall]:
        return [call for call in self.kubernetes_calls() if call.is_write]

    def metric(self, series: str) -> float:
        """The first series that begins so after our prefix, or a failed assertion. It needs `OPEN_METRICS`."""
        assert "serving health and metrics" in self.log
        for line in self.https().request("GET", "/metrics").text.splitlines():
            if line.startswith(f"cloudprovider_openstack_{series}"):
                return float(line.split()[-1])
        raise AssertionError(f"there is no {series}")

    def https(self, token: str = "") -> Rest:
        """A client for its secure port. The certificate is self-signed, so it is not checked."""
        if not self.port:
            raise RuntimeError("start the daemon with secure_port=True")
        client = Rest(f"https://127.0.0.1:{self.port}", {"Authorization": f"Bearer {token}"} if token else {})
        client.session.headers["Accept"] = "*/*"
        client.session.verify = False
        return client
