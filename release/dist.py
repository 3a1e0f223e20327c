"""Fills the directory of a release, given its binaries."""

import hashlib
from pathlib import Path

from . import components, image, kubernetes
from .project import Commit, file_name


def write(
    directory: Path,
    binaries: dict[str, Path],
    ca_roots: Path,
    toolchain_licenses: dict[str, list[Path]],
    repository: str,
    commit: Commit,
) -> None:
    crates = components.linked_crates()
    licenses = components.licenses(crates, toolchain_licenses)
    programs = {file_name(f"-linux-{architecture}"): path.read_bytes() for architecture, path in binaries.items()}
    files = programs | {
        file_name(".oci.tar"): image.build(binaries, ca_roots, licenses, commit),
        file_name(".tgz"): kubernetes.chart(repository, commit),
        file_name(".yaml"): kubernetes.manifest(repository),
        file_name(".cdx.json"): components.sbom(crates, commit),
        file_name("-licenses.txt"): licenses,
    }
    checksums = [f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files)]
    files["SHA256SUMS"] = "".join(checksums).encode()

    directory.mkdir(parents=True)
    for name, content in files.items():
        (directory / name).write_bytes(content)
        (directory / name).chmod(0o755 if name in programs else 0o644)
