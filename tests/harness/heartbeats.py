"""Stands in for the kubelets of a cluster's Nodes, by renewing their Leases."""

import threading
from contextlib import suppress
from datetime import UTC, datetime

from .control_plane import ControlPlane
from .rest import ApiError

LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
# A kubelet takes 10 s, for which each restart of a daemon would wait.
_PERIOD = 1.0


class Heartbeats:
    def __init__(self, plane: ControlPlane) -> None:
        self._api = plane.new_session()
        self._names: set[str] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def start(self, name: str) -> None:
        with self._lock:
            self._names.add(name)
            self._renew(name)

    def stop(self, name: str) -> None:
        """The Lease stays as it is, as when a kubelet dies or reports to another cluster."""
        with self._lock:
            self._names.discard(name)

    def is_renewing(self, name: str) -> bool:
        return name in self._names

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.wait(_PERIOD):
            # A scenario may stop the API server.
            with self._lock, suppress(OSError, ApiError):
                for name in self._names:
                    self._renew(name)

    def _renew(self, name: str) -> None:
        spec = {"holderIdentity": name, "renewTime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")}
        try:
            self._api.patch(f"{LEASES}/{name}", {"spec": spec})
        except ApiError as error:
            if error.status != 404:
                raise
            self._api.post(LEASES, {"metadata": {"name": name}, "spec": spec})
