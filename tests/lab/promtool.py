"""Finds `promtool`. conda-forge's Prometheus comes without it, so Debian's is unpacked into the cache."""

import shutil
from pathlib import Path

from . import LabError, cache, debian


def path() -> Path:
    if on_the_path := shutil.which("promtool"):
        return Path(on_the_path)
    if not debian.is_available():
        raise LabError("promtool must be on the PATH, as this machine has no apt-get to download it")
    return cache.built("promtool", "promtool", [debian.release()], _unpack) / "usr/bin/promtool"


def _unpack(target: Path) -> None:
    debian.update(target)
    # It has been a package of its own since Debian 13.
    is_apart = "promtool" in debian.apt(target, "pkgnames", "promtool", program="apt-cache")
    debian.unpack(target, ["promtool" if is_apart else "prometheus"])
