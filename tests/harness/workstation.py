"""An operator's shell: the commands with no flags but those that the scenario gives, and no file but its own."""

import json
import os
import re
import subprocess
import textwrap
from collections.abc import Mapping, Sequence

from lab.cache import programs

from .chart import NAME, REPOSITORY
from .cluster import Cluster
from .project import Project
from .rest import Json
from .world import World, daemon_binary


def code_blocks(page: str, language: str = "sh") -> list[str]:
    """Those of a page such as `docs/guides/install.md`, in order, without the indentation of a list item."""
    blocks = re.findall(r"^ *```(\w*)\n(.*?)^ *```$", (REPOSITORY / page).read_text(), re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(code) for marked_as, code in blocks if marked_as == language]


class Workstation:
    """It works in `home`, which begins empty, and has kubectl, helm and our binary on its PATH.

    Without `env`, its KUBECONFIG is that of the administrator of `world.cluster`.
    """

    def __init__(self, world: World, env: Mapping[str, str] | None = None) -> None:
        self.home = world.dir / "workstation"
        self.home.mkdir(exist_ok=True)
        installed = world.dir / "bin"
        if not installed.exists():
            installed.mkdir()
            (installed / NAME).symlink_to(daemon_binary())
            for program in ("kubectl", "helm"):
                (installed / program).symlink_to(programs() / program)
        self.env = {"PATH": f"{installed}:{os.environ['PATH']}", "HOME": str(self.home), **(env or {})}
        if env is None:
            self.use_cluster(world.cluster)

    @classmethod
    def with_kubeconfig(cls, world: World) -> "Workstation":
        """As the cluster's administrator."""
        return cls(world)

    def use_cluster(self, cluster: Cluster) -> "Workstation":
        self.env["KUBECONFIG"] = str(cluster.plane.admin_kubeconfig)
        return self

    def add_checkout(self) -> "Workstation":
        """Links `charts` and `manifests` into `home`, for commands that are run in a clone of the repository."""
        for name in ("charts", "manifests"):
            (self.home / name).symlink_to(REPOSITORY / name)
        return self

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
        return self._execute([str(daemon_binary()), *arguments], exits, answer="")

    def json(self, *arguments: str, exits: int = 0) -> Json:
        report: Json = json.loads(self.run(*arguments, "--output=json", exits=exits).stdout)
        return report

    def shell(self, script: str, exits: int = 0, answer: str = "") -> str:
        """Runs it in a new bash, which stops at the first command that fails. Returns the standard output."""
        __tracebackhide__ = True
        return self._execute(["bash", "-ec", script], exits, answer).stdout

    def _execute(self, line: Sequence[str], exits: int, answer: str) -> subprocess.CompletedProcess[str]:
        __tracebackhide__ = True
        result = subprocess.run(line, cwd=self.home, env=self.env, input=answer, capture_output=True, text=True)
        assert result.returncode == exits, f"exit code {result.returncode}:\n{result.stdout}{result.stderr}"
        return result
