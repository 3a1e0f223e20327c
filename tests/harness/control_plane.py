"""Starts etcd and kube-apiserver, and empties them between tests."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab import cache, ports

from .rest import ApiError, Json, Rest

_CORE = ("services", "nodes", "endpoints", "secrets", "configmaps", "serviceaccounts", "pods", "events")
_RBAC = ("clusterrolebindings", "clusterroles", "rolebindings", "roles")
_WIPED = (
    *(("/api/v1", name) for name in _CORE),
    *(("/apis/rbac.authorization.k8s.io/v1", name) for name in _RBAC),
    ("/apis/discovery.k8s.io/v1", "endpointslices"),
    ("/apis/coordination.k8s.io/v1", "leases"),
    ("/apis/apps/v1", "daemonsets"),
    ("/api/v1", "namespaces"),
)
_METADATA_ONLY = {"Accept": "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}


class KubernetesApi(Rest):
    def patch(self, path: str, change: Json) -> Json:
        """A JSON merge patch: None removes a key, and lists are replaced whole."""
        patched: Json = self.call("PATCH", path, change, headers={"Content-Type": "application/merge-patch+json"})
        return patched


class ControlPlane:
    def __init__(self, directory: Path) -> None:
        self.dir = directory
        self.url = (directory / "server").read_text().strip()
        self.ca_file = directory / "pki/ca.crt"
        self.admin_kubeconfig = directory / "admin.kubeconfig"
        self.api = KubernetesApi(self.url)
        self.api.session.verify = str(self.ca_file)
        self.api.session.cert = (str(directory / "pki/admin.crt"), str(directory / "pki/admin.key"))
        self._kept: set[str] = set()

    def keep_present_objects(self) -> None:
        """Spares what exists now from `wipe`."""
        self._kept = {path for collection in _WIPED for path, _ in self._objects(*collection)}

    def wipe(self) -> None:
        for collection in _WIPED:
            for path, metadata in self._objects(*collection):
                if path not in self._kept:
                    self._remove(path, metadata, is_namespace=collection[1] == "namespaces")

    def _objects(self, group: str, resource: str) -> Iterator[tuple[str, Json]]:
        for item in self.api.call("GET", f"{group}/{resource}", headers=_METADATA_ONLY)["items"] or []:
            metadata = item["metadata"]
            scope = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
            # The API server writes these for itself, some time after it reports ready.
            if not metadata["name"].startswith(("apiserver-", "extension-apiserver-", "kube-apiserver-")):
                yield f"{group}{scope}/{resource}/{metadata['name']}", metadata

    def _remove(self, path: str, metadata: Json, *, is_namespace: bool) -> None:
        try:
            if metadata.get("finalizers"):
                self.api.patch(path, {"metadata": {"finalizers": None}})
            deleted = self.api.delete(path, gracePeriodSeconds=0)
            if is_namespace:
                # No namespace controller runs, so the deletion is finished here.
                self.api.put(f"{path}/finalize", deleted | {"spec": {"finalizers": []}})
        except ApiError as error:
            if error.status != 404:
                raise


def kube_lab_command(directory: Path, command: str, *arguments: str | Path) -> list[str]:
    program = [f"KUBE_LAB_BIN={cache.programs()}", str(cache.SOURCE / "kube-lab")]
    return ["env", *program, command, "--dir", str(directory), *map(str, arguments)]


def kube_lab(directory: Path, command: str, *arguments: str | Path) -> None:
    subprocess.run(kube_lab_command(directory, command, *arguments), check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running(directory: Path, *, controllers: bool = False) -> Iterator[ControlPlane]:
    """With `controllers`, kube-controller-manager and kube-scheduler run too."""
    # Without a controller manager, nothing would take the not-ready taint off a new Node.
    options = ["--controllers"] if controllers else ["--", "--disable-admission-plugins=TaintNodesByCondition"]
    with ports.reserved() as base:
        try:
            kube_lab(directory, "up", "--port-base", str(base), *options)
            plane = ControlPlane(directory)
            plane.keep_present_objects()
            yield plane
        finally:
            kube_lab(directory, "down")
