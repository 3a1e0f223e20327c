"""An operator's shell: the commands with no flags but those that the scenario gives, and no file but its own."""

import json
import os
import subprocess
from collections.abc import Mapping

from .project import Project
from .rest import Json
from .world import World, daemon_binary


class Workstation:
    def __init__(self, world: World, env: Mapping[str, str]) -> None:
        self.home = world.dir / "workstation"
        self.home.mkdir(exist_ok=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), **env}

    @classmethod
    def with_kubeconfig(cls, world: World) -> "Workstation":
        """As the cluster's administrator."""
        return cls(world, {"KUBECONFIG": str(world.cluster.plane.admin_kubeconfig)})

    def source_openrc(self, project: Project) -> "Workstation":
        self.env |= {
            "OS_AUTH_URL": project.cloud.auth_url,
            "OS_USERNAME": project.name,
            "OS_PASSWORD": project.password,
            "OS_PROJECT_NAME": project.name,
        }
        return self

    def run(self, *arguments: str, exits: int = 0) -> subprocess.CompletedProcess[str]:
        __tracebackhide__ = True
        line = [str(daemon_binary()), *arguments]
        result = subprocess.run(line, cwd=self.home, env=self.env, input="", capture_output=True, text=True)
        assert result.returncode == exits, f"exit code {result.returncode}:\n{result.stdout}{result.stderr}"
        return result

    def json(self, *arguments: str, exits: int = 0) -> Json:
        report: Json = json.loads(self.run(*arguments, "--output=json", exits=exits).stdout)
        return report
