"""The image for all architectures, as an archive in the OCI image layout: the Dockerfile's files, and the licences."""

import hashlib
import json
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from . import archive
from .project import DESCRIPTION, LICENSE, NAME, ROOT, VERSION, Commit

Json = dict[str, Any]
_MEDIA_TYPE = "application/vnd.oci.image."


def _digest(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


class _Layout:
    def __init__(self) -> None:
        self.entries: archive.Entries = {"oci-layout": b'{"imageLayoutVersion":"1.0.0"}'}

    def add(self, kind: str, content: bytes) -> Json:
        """Returns the blob's descriptor."""
        self.entries["blobs/" + _digest(content).replace(":", "/")] = content
        return {"mediaType": _MEDIA_TYPE + kind, "digest": _digest(content), "size": len(content)}


def build(binaries: dict[str, Path], ca_roots: Path, licenses: bytes, commit: Commit) -> bytes:
    layout = _Layout()
    manifests = []
    for architecture, binary in binaries.items():
        files = _files(binary, ca_roots) | {f"usr/share/doc/{NAME}/licenses.txt": licenses}
        manifests.append(_add_image(layout, architecture, archive.tar(files, commit.time), commit))
    index = layout.add("index.v1+json", _index(manifests))
    layout.entries["index.json"] = _index([index | {"annotations": {"org.opencontainers.image.ref.name": VERSION}}])
    return archive.tar(layout.entries, commit.time)


def _files(binary: Path, ca_roots: Path) -> archive.Entries:
    with tempfile.TemporaryDirectory() as directory:
        variables = [f"IMAGE_BINARY={binary}", f"CA_ROOTS={ca_roots}", f"IMAGE_FILES={directory}"]
        subprocess.run(["make", "--silent", "image-files", *variables], cwd=ROOT, check=True)
        root, link = Path(directory, "root"), Path(directory, "link")
        return archive.entries_of(root) | archive.entries_of(link, "bin") | archive.entries_of(link, "usr/bin")


def _add_image(layout: _Layout, architecture: str, layer: bytes, commit: Commit) -> Json:
    platform = {"os": "linux", "architecture": architecture}
    labels = {"title": NAME, "description": DESCRIPTION, "version": VERSION, "revision": commit.id, "licenses": LICENSE}
    config = platform | {
        "created": datetime.fromtimestamp(commit.time, UTC).isoformat(),
        "rootfs": {"type": "layers", "diff_ids": [_digest(layer)]},
        "config": {
            "Entrypoint": [f"/bin/{NAME}"],
            "Env": ["PATH=/usr/local/bin:/usr/bin:/bin"],
            "Labels": {f"org.opencontainers.image.{key}": value for key, value in labels.items()},
        },
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": _MEDIA_TYPE + "manifest.v1+json",
        "config": layout.add("config.v1+json", json.dumps(config).encode()),
        "layers": [layout.add("layer.v1.tar+gzip", archive.compressed(layer))],
    }
    return layout.add("manifest.v1+json", json.dumps(manifest).encode()) | {"platform": platform}


def _index(manifests: list[Json]) -> bytes:
    return json.dumps({"schemaVersion": 2, "mediaType": _MEDIA_TYPE + "index.v1+json", "manifests": manifests}).encode()
