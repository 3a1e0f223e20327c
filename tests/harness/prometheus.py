"""A real Prometheus that scrapes a daemon and a dry run, with the labels that the chart's ServiceMonitor gives it."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import requests
import yaml

from lab.cache import programs

from . import chart
from .daemon import Daemon
from .rest import Json, Rest
from .world import World

TARGET_LABELS = {"namespace": "kube-system", "service": chart.NAME}


class Prometheus:
    def __init__(self, port: int) -> None:
        self.api = Rest(f"http://127.0.0.1:{port}")

    def is_ready(self) -> bool:
        with suppress(requests.ConnectionError):
            return self.api.request("GET", "/-/ready").ok
        return False

    def query(self, expression: str) -> list[Json]:
        series: list[Json] = self.api.get("/api/v1/query", query=expression)["data"]["result"]
        return series

    def firing(self) -> list[Json]:
        return [alert for alert in self.api.get("/api/v1/alerts")["data"]["alerts"] if alert["state"] == "firing"]


@contextmanager
def scraping(world: World, daemon: Daemon, dry_run: Daemon, rules: Json) -> Iterator[Prometheus]:
    directory = world.dir / "prometheus"
    directory.mkdir()
    job = {
        "job_name": "controller",
        "scheme": "https",
        "tls_config": {"insecure_skip_verify": True},
        "honor_labels": True,
        "static_configs": [
            {"targets": [f"127.0.0.1:{daemon.port}"], "labels": TARGET_LABELS},
            {"targets": [f"127.0.0.1:{dry_run.port}"], "labels": TARGET_LABELS | {"service": f"{chart.NAME}-dry-run"}},
        ],
    }
    periods = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config = {"global": periods, "rule_files": ["rules.yaml"], "scrape_configs": [job]}
    (directory / "rules.yaml").write_text(yaml.safe_dump(rules))
    (directory / "prometheus.yml").write_text(yaml.safe_dump(config))

    port = world.free_port()
    command = [str(programs() / "prometheus"), f"--web.listen-address=127.0.0.1:{port}"]
    with (directory / "log").open("w") as log, subprocess.Popen(command, cwd=directory, stderr=log) as process:
        try:
            prometheus = Prometheus(port)
            world.until("Prometheus is ready", prometheus.is_ready)
            yield prometheus
        finally:
            process.kill()
