"""Runs the operator's commands with a daemon's files and permissions."""

import json
import subprocess
from collections.abc import Mapping

from .cloud import Request
from .cloud_conf import Sections
from .project import Project
from .rest import Json
from .world import CLUSTER_CIDR, World


class Commands:
    """Every run must exit as expected, print no secret and, without `--delete`, write nothing anywhere."""

    def __init__(
        self,
        world: World,
        conf: Sections | str | None = None,
        project: Project | None = None,
        clouds: Mapping[str, Project] | None = None,
    ) -> None:
        # A daemon that is never started lends its files, and its marks in the access logs.
        self._daemon = world.daemon(conf=conf, project=project, clouds=clouds, start=False)
        self._cloud_flags = [f"--cloud-name={name}" for name in clouds or {}]
        self._secrets = [one.credential["secret"] for one in (project or world.project, *(clouds or {}).values())]

    def command_line(self, command: str, *flags: str) -> list[str]:
        return [
            str(self._daemon.binary),
            command,
            # The daemon's account may not look for the DaemonSet, and a refusal would fail `assert_settled`.
            "--workload=none",
            f"--cloud-config={self._daemon.cloud_conf}",
            f"--kubeconfig={self._daemon.kubeconfig}",
            f"--user-agent={self._daemon.user_agent}",
            f"--cluster-cidr={CLUSTER_CIDR}",
            *self._cloud_flags,
            *flags,
        ]

    def run(self, command: str, *flags: str, exits: int = 0, answer: str = "") -> subprocess.CompletedProcess[str]:
        before = len(self.cloud_writes())
        line = self.command_line(command, *flags)
        result = subprocess.run(line, env=self._daemon.env, input=answer, capture_output=True, text=True, check=False)
        shown = result.stdout + result.stderr
        assert result.returncode == exits, f"exit code {result.returncode}:\n{shown}"
        assert not any(secret in shown for secret in self._secrets)
        changing = [call for call in self._daemon.kubernetes_calls() if call.verb not in ("get", "list", "watch")]
        assert [call for call in changing if not call.is_review] == []
        assert "--delete" in flags or self.cloud_writes()[before:] == []
        return result

    def json(self, command: str, *flags: str, exits: int = 0) -> Json:
        report: Json = json.loads(self.run(command, "--output", "json", *flags, exits=exits).stdout)
        return report

    def cloud_writes(self) -> list[Request]:
        return self._daemon.cloud_writes()
