"""Unpacks Debian's packages into a directory. Nothing is installed on the machine, so it needs no root."""

import platform
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from . import LabError


def is_available() -> bool:
    return bool(shutil.which("apt-get") and shutil.which("dpkg-deb"))


def release() -> str:
    return platform.freedesktop_os_release()["PRETTY_NAME"]


def update(target: Path) -> None:
    """Fetches package lists of its own. Call it first."""
    for name in ("debs", "apt/lists/partial"):
        (target / name).mkdir(parents=True)
    apt(target, "update")


def unpack(target: Path, packages: Sequence[str]) -> None:
    """Lays `target` out like the root of a file system. `debs` in it keeps the packages."""
    apt(target, "download", *packages)
    shutil.rmtree(target / "apt")
    for package in (target / "debs").iterdir():
        subprocess.run(["dpkg-deb", "--extract", package, target], check=True)


def apt(target: Path, *arguments: str, program: str = "apt-get") -> list[str]:
    own = [f"Dir::State::Lists={target}/apt/lists", f"Dir::Cache={target}/apt", "APT::Sandbox::User=root"]
    command = [program, "--quiet", *(f"--option={setting}" for setting in own), *arguments]
    result = subprocess.run(command, cwd=target / "debs", capture_output=True, text=True)
    if result.returncode != 0:
        raise LabError(f"Debian's packages; {program} {' '.join(arguments)} said: {result.stderr.strip()}")
    return result.stdout.splitlines()
