"""Pods that declare the readiness gate. No kubelet runs, so their status is written here."""

from . import rbac
from .cluster import Cluster
from .rest import Json

GATE = "loadbalancer.openstack.org/member-ready"
# What `rbac.podMembers` grants.
PERMISSIONS = (
    rbac.rule("endpointslices", "list watch", "discovery.k8s.io"),
    rbac.rule("pods", "list watch"),
    rbac.rule("pods/status", "patch"),
)
_PODS = "/api/v1/namespaces/default/pods"
_ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts"


def add_gated(cluster: Cluster, name: str, address: str, app: str = "web") -> None:
    """Its containers are ready."""
    if not cluster.api.find(f"{_ACCOUNTS}/default"):
        cluster.api.post(_ACCOUNTS, {"metadata": {"name": "default"}})
    spec = {"containers": [{"name": "web", "image": "web"}], "readinessGates": [{"conditionType": GATE}]}
    cluster.api.post(_PODS, {"metadata": {"name": name, "labels": {"app": app}}, "spec": spec})
    conditions = [{"type": "ContainersReady", "status": "True"}, {"type": "Ready", "status": "False"}]
    status = {"podIP": address, "podIPs": [{"ip": address}], "conditions": conditions}
    cluster.api.patch(f"{_PODS}/{name}/status", {"status": status})


def gate(cluster: Cluster, name: str) -> Json:
    """The gate's condition, or `{}` while the pod is held."""
    return cluster.condition(cluster.api.get(f"{_PODS}/{name}"), GATE)


def delete(cluster: Cluster, name: str) -> None:
    cluster.api.delete(f"{_PODS}/{name}", gracePeriodSeconds=0)
