"""What a release is made from."""

import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

from lab import LabError

ROOT = Path(__file__).resolve().parents[1]
_PACKAGE = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
NAME: str = _PACKAGE["name"]
VERSION: str = _PACKAGE["version"]
DESCRIPTION: str = _PACKAGE["description"]
LICENSE: str = _PACKAGE["license"]
# It stands for the user's own registry, in the chart and in the manifests.
PLACEHOLDER_IMAGE = f"localhost/{NAME}"
# Rust's target for each of the architectures that Kubernetes names.
TARGETS = {"amd64": "x86_64-unknown-linux-gnu", "arm64": "aarch64-unknown-linux-gnu"}


@dataclass(frozen=True)
class Commit:
    id: str
    time: int
    """In seconds since 1970. Every date in a release is this one."""

    @classmethod
    def checked_out(cls) -> "Commit":
        """The image names its commit, so the files must be that commit's."""
        changes = subprocess.check_output(["git", "status", "--short"], cwd=ROOT, text=True)
        if changes:
            raise LabError(f"a release is built from a commit; commit or remove these changes first:\n{changes}")
        commit, time = subprocess.check_output(["git", "log", "-1", "--format=%H %ct"], cwd=ROOT, text=True).split()
        return cls(commit, int(time))


def file_name(suffix: str) -> str:
    return f"{NAME}-{VERSION}{suffix}"
