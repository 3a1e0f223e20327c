"""Starts etcd and kube-apiserver, and empties them between tests, which is quicker than starting new ones.

Only the kinds in `_WIPED` are emptied. A scenario that creates another kind must add it there.
"""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from lab import LabError, cache, ports

from .rest import ApiError, Json, Rest

# The API group and the resource. Namespaces come last, when they are empty.
_WIPED = (
    ("/apis/admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings"),
    ("/apis/admissionregistration.k8s.io/v1", "validatingadmissionpolicies"),
    ("/api/v1", "services"),
    ("/api/v1", "nodes"),
    ("/api/v1", "endpoints"),
    ("/api/v1", "secrets"),
    ("/api/v1", "configmaps"),
    ("/api/v1", "serviceaccounts"),
    ("/api/v1", "pods"),
    ("/api/v1", "events"),
    ("/apis/rbac.authorization.k8s.io/v1", "clusterrolebindings"),
    ("/apis/rbac.authorization.k8s.io/v1", "clusterroles"),
    ("/apis/rbac.authorization.k8s.io/v1", "rolebindings"),
    ("/apis/rbac.authorization.k8s.io/v1", "roles"),
    ("/apis/discovery.k8s.io/v1", "endpointslices"),
    ("/apis/coordination.k8s.io/v1", "leases"),
    ("/apis/apps/v1", "daemonsets"),
    ("/apis/apps/v1", "deployments"),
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
        self.api = self.new_session()
        self._kept: set[str] = set()

    @cached_property
    def minor_version(self) -> int:
        return int(self.api.get("/version")["gitVersion"].split(".")[1])

    def new_session(self) -> KubernetesApi:
        """As the administrator. Each thread needs its own."""
        api = KubernetesApi(self.url)
        api.session.verify = str(self.ca_file)
        api.session.cert = (str(self.dir / "pki/admin.crt"), str(self.dir / "pki/admin.key"))
        return api

    def run(self, program: str, *arguments: str | Path, stdin: str = "") -> str:
        """Runs kubectl or helm as the administrator, and returns its output."""
        command = [str(cache.programs() / program), *map(str, arguments)]
        env = {"KUBECONFIG": str(self.admin_kubeconfig), "HOME": str(self.dir / "cache")}
        result = subprocess.run(command, env=env, input=stdin, capture_output=True, text=True)
        if result.returncode != 0:
            raise RuntimeError(f"{' '.join(command)}\n{result.stdout}{result.stderr}")
        return result.stdout

    def keep_present_objects(self) -> None:
        """Spares what exists now from `wipe`."""
        self._kept = set()
        for group, resource in _WIPED:
            self._kept.update(path for path, _ in self._objects(group, resource))

    def wipe(self) -> None:
        for group, resource in _WIPED:
            for path, metadata in self._objects(group, resource):
                if path not in self._kept:
                    self._remove(path, metadata, is_namespace=resource == "namespaces")

    def _objects(self, group: str, resource: str) -> Iterator[tuple[str, Json]]:
        """The path and the metadata of each."""
        try:
            items = self.api.call("GET", f"{group}/{resource}", headers=_METADATA_ONLY)["items"] or []
        except ApiError as error:
            # An old API server lacks some of the kinds.
            if error.status != 404:
                raise
            return
        for item in items:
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


def kube_lab(directory: Path, command: str, *arguments: str | Path) -> None:
    line = [str(cache.SOURCE / "kube-lab"), command, "--dir", str(directory), *map(str, arguments)]
    env = os.environ | {"KUBE_LAB_BIN": str(cache.programs()), "KUBE_LAB_APISERVER": str(cache.kube_apiserver())}
    if subprocess.run(line, env=env, stdout=subprocess.DEVNULL).returncode != 0:
        raise LabError(f"`kube-lab {command}` failed in {directory}")


@contextmanager
def running(directory: Path, *options: str) -> Iterator[ControlPlane]:
    """Takes the options of `kube-lab up`, such as `--controllers`."""
    if "--controllers" not in options:
        # Nothing would take the not-ready taint off a new Node.
        options = (*options, "--", "--disable-admission-plugins=TaintNodesByCondition")
    with ports.reserved() as base:
        try:
            kube_lab(directory, "up", "--port-base", str(base), *options)
            plane = ControlPlane(directory)
            plane.keep_present_objects()
            yield plane
        finally:
            kube_lab(directory, "down")
