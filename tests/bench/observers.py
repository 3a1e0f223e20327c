"""Ways to see progress and cost that put little load on what is being measured."""

import json
import os
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import requests

from harness import Cluster, Daemon, Json
from harness.cluster import UNINITIALIZED


class Milestones:
    """Watches one kind of object, and notes when each first passes each test."""

    def __init__(self, cluster: Cluster, resource: str, **tests: Callable[[Json], object]) -> None:
        self.reached: dict[str, dict[str, float]] = {name: {} for name in tests}
        self._cluster = cluster
        self._path = f"/api/v1/{resource}"
        self._tests = tests
        self._stopped = False
        threading.Thread(target=self._follow, daemon=True).start()

    def close(self) -> None:
        self._stopped = True

    def _follow(self) -> None:
        # A new watch begins with the present objects, so one that ended early misses nothing.
        while not self._stopped:
            with suppress(requests.RequestException), self._watch() as reply:
                for line in reply.iter_lines(chunk_size=None):
                    if self._stopped:
                        return
                    self._note(json.loads(line))

    def _watch(self) -> requests.Response:
        return self._cluster.api.session.get(self._cluster.api.url + self._path, params={"watch": "1"}, stream=True)

    def _note(self, event: Json) -> None:
        for name, test in self._tests.items():
            if event["type"] in ("ADDED", "MODIFIED") and test(event["object"]):
                self.reached[name].setdefault(event["object"]["metadata"]["name"], time.time())


def is_initialised(node: Json) -> bool:
    return all(taint["key"] != UNINITIALIZED for taint in node["spec"].get("taints", []))


def is_routed(node: Json) -> bool:
    return is_initialised(node) and Cluster.condition(node, "NetworkUnavailable").get("status") == "False"


def has_address(service: Json) -> bool:
    return bool(service["status"]["loadBalancer"].get("ingress"))


def cpu_seconds(daemon: Daemon) -> float:
    _, _, after_name = Path(f"/proc/{daemon.process.pid}/stat").read_text().rpartition(")")
    user_ticks, system_ticks = after_name.split()[11:13]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes(daemon: Daemon) -> float:
    return _mebibytes_in_status(daemon, "VmHWM:")


def allocated_mebibytes(daemon: Daemon) -> float:
    """Without the pages of the program's file, which the kernel drops and reads again as it likes."""
    return _mebibytes_in_status(daemon, "RssAnon:")


def _mebibytes_in_status(daemon: Daemon, key: str) -> float:
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    _, _, after_key = status.partition(key)
    kibibytes = int(after_key.split()[0])
    return kibibytes / 1024


def open_files(daemon: Daemon) -> int:
    return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))


def queued(daemon: Daemon) -> float:
    """How many times the daemon has queued anything for planning."""
    with warnings.catch_warnings(action="ignore"):  # Its certificate is self-signed.
        lines = daemon.https().request("GET", "/metrics").text.splitlines()
    counts = [float(line.rpartition(" ")[2]) for line in lines if line.startswith("workqueue_adds_total")]
    if not counts:
        raise RuntimeError("the daemon shows no workqueue_adds_total")
    return sum(counts)
