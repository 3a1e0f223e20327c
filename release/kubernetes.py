"""The packaged chart and the single-file manifest, both naming the repository that the image will be pushed to."""

from . import archive
from .project import NAME, PLACEHOLDER_IMAGE, ROOT, VERSION, Commit


def chart(repository: str, commit: Commit) -> bytes:
    """`helm package` would take the files' own dates."""
    source = ROOT / "charts" / NAME
    entries = archive.entries_of(source, NAME) | {f"{NAME}/LICENSE": (ROOT / "LICENSE").read_bytes()}
    del entries[f"{NAME}/README.md.gotmpl"]
    for name in ("values.yaml", "README.md"):
        entries[f"{NAME}/{name}"] = (source / name).read_text().replace(PLACEHOLDER_IMAGE, repository).encode()
    return archive.compressed(archive.tar(entries, commit.time))


def manifest(repository: str) -> bytes:
    heading = f"# {NAME} {VERSION}. It needs the Secret kube-system/cloud-config, with the key cloud.conf.\n"
    # The first line of each says how to change it in the checkout.
    parts = [(ROOT / "manifests" / name).read_text().partition("\n")[2] for name in ("rbac.yaml", "daemonset.yaml")]
    return (heading + "---\n".join(parts).replace(PLACEHOLDER_IMAGE, repository)).encode()
