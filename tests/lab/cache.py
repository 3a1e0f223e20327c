"""Installs what the tests need into the user's cache, without root.

Each directory is named after a digest of its inputs, so a change never replaces files under a
running lab. This module runs on the machine's own Python and imports the standard library alone.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import LabError

SOURCE = Path(__file__).resolve().parent
ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "openstack-ccm-lab"

# A range, because the newest py-rattler needs Python 3.10.
INSTALLERS = ("py-rattler>=0.10,<=0.30.0", "uv==0.13.15")
CONDA_PACKAGES = (
    "python=3.11",
    "kubernetes-server=1.34.3",
    "kubernetes-client=1.34.3",
    "kubernetes-node=1.34.3",
    "kubernetes-helm=4.2.0",
    "etcd=3.4.16",
    "mysql-server=9.6",
    "openssl=3",
    "prometheus=2.34",
    "shellcheck=0.11",
)
CHECKERS = ("cargo-deny=0.19.0", "actionlint=1.7.12", "helm-docs=1.14.2")
RELEASE_PROGRAMS = ("skopeo=1.22.0", "crane=0.21.6", "cosign=3.0.4", "qemu-execve-aarch64=10.2.2")


def built(name: str, description: str, inputs: Sequence[str], build: Callable[[Path], None]) -> Path:
    """The directory that `build` fills from these inputs. It is built once, whoever asks first."""
    target = ROOT / f"{name}-{hashlib.sha256(repr(list(inputs)).encode()).hexdigest()[:12]}"
    complete = target / ".complete"
    if complete.exists():
        return target
    ROOT.mkdir(parents=True, exist_ok=True)
    with target.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            print(f"Installing {description} into {target}", file=sys.stderr, flush=True)
            began = time.monotonic()
            shutil.rmtree(target, ignore_errors=True)
            with _progress(description):
                build(target)
            complete.touch()
            print(f"Installed {description} in {time.monotonic() - began:.0f} s", file=sys.stderr, flush=True)
    return target


@contextmanager
def _progress(description: str) -> Iterator[None]:
    done = threading.Event()

    def report() -> None:
        began = time.monotonic()
        while not done.wait(15):
            print(f"  still installing {description} ({time.monotonic() - began:.0f} s)", file=sys.stderr, flush=True)

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def conda(name: str, description: str, packages: Sequence[str]) -> Path:
    """A directory with these packages of conda-forge."""

    def build(target: Path) -> None:
        installer = _installers() / "python"
        _run([installer, SOURCE / "conda_install.py", ROOT / "downloads/conda", target, *packages])

    return built(name, description, packages, build)


def programs() -> Path:
    """The directory of the conda-forge programs."""
    return conda("programs", "Kubernetes, etcd, Helm, MySQL and Python 3.11", CONDA_PACKAGES) / "bin"


def checkers() -> Path:
    """The directory of the programs that check the dependencies, the workflow and the chart's README."""
    return conda("checkers", "cargo-deny, actionlint and helm-docs", CHECKERS) / "bin"


def release_programs() -> Path:
    """The directory of the programs that test and publish a release."""
    return conda("release-programs", "skopeo, crane, cosign and QEMU", RELEASE_PROGRAMS) / "bin"


def kube_apiserver() -> Path:
    """The one of `programs`, unless `OCCM_KUBERNETES` names another version."""
    version = os.environ.get("OCCM_KUBERNETES")
    if not version:
        return programs() / "kube-apiserver"
    return conda("kubernetes", f"Kubernetes {version}", [f"kubernetes-server={version}"]) / "bin/kube-apiserver"


def environment(name: str, description: str, lock: Path) -> Path:
    """A Python 3.11 environment with the packages of a requirements file."""
    python = programs() / "python3.11"

    def build(target: Path) -> None:
        uv = [str(_installers() / "uv"), "--quiet", "--system-certs", "--cache-dir", str(ROOT / "downloads/uv")]
        _run([*uv, "venv", "--python", python, target])
        _run([*uv, "pip", "install", "--python", target / "bin/python", "--requirements", lock])

    return built(name, description, [str(python), lock.read_text()], build)


def _installers() -> Path:
    def build(target: Path) -> None:
        if subprocess.run([sys.executable, "-m", "venv", target], stdout=sys.stderr).returncode != 0:
            raise LabError("Python cannot make environments; on Debian or Ubuntu run: sudo apt install python3-venv")
        _run([target / "bin/python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *INSTALLERS])

    return built("installers", "the package installers", INSTALLERS, build) / "bin"


def _run(command: Sequence[str | Path]) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode != 0:
        raise LabError(f"failed: {' '.join(map(str, command))}")


if __name__ == "__main__":
    try:
        tools = environment("tools", "pytest and the linters", SOURCE.parent / "requirements.txt")
        print(f"{tools / 'bin'}:{programs()}")
    except LabError as error:
        sys.exit(f"lab: {error}")
