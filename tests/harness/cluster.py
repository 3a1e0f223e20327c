"""One test's Kubernetes, as its administrator, its kubelets and its users see it.

No other controller runs in it, and no method here waits for the daemon.
"""

import base64
import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from . import rbac
from .audit import KubernetesCall
from .control_plane import ControlPlane
from .heartbeats import Heartbeats
from .jsonl import Follower
from .rest import ApiError, Json
from .waiting import until

UNINITIALIZED = "node.cloudprovider.kubernetes.io/uninitialized"
SHUTDOWN = "node.cloudprovider.kubernetes.io/shutdown"
EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers"
PROBLEM = "OpenStackProblem"
DISRUPTED = "karpenter.sh/disrupted"
LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/cloud-controller-manager"
# Before that, the audit log tells tokens apart only by the pods to which they are bound.
_FIRST_WITH_TOKEN_IDS = 30
_ACCOUNTS = f"/api/v1/namespaces/{rbac.NAMESPACE}/serviceaccounts"

# 80, "53/UDP", or a whole ServicePort.
Port = int | str | Json


class Cluster:
    """Services are named `web` in the default namespace, or `namespace/web`."""

    def __init__(self, plane: ControlPlane, permissions: Sequence[Json]) -> None:
        self.plane = plane
        self.api = plane.api
        self._audit = Follower(plane.dir / "audit.log")
        self._calls: list[KubernetesCall] = []
        self._granted: list[list[Json]] = []
        self.heartbeats = Heartbeats(plane)
        if permissions:
            self.api.post(_ACCOUNTS, {"metadata": {"name": rbac.ACCOUNT}})
            self.authorise(permissions)

    # Any object

    def create(self, manifest: Json) -> Json:
        """For kinds whose plural is regular."""
        version = manifest["apiVersion"]
        kind = manifest["kind"]
        path = "/api/v1" if version == "v1" else f"/apis/{version}"
        if not kind.startswith("Cluster") and kind not in ("Node", "Namespace"):
            path += f"/namespaces/{manifest['metadata'].get('namespace', 'default')}"
        created: Json = self.api.post(f"{path}/{kind.lower()}s", manifest)
        return created

    def events(self, name: str | None = None, reason: str | None = None) -> list[Json]:
        """The Events about objects with this name, in any namespace, oldest first."""
        selectors = []
        if name:
            _, bare_name = _split(name)
            selectors.append(f"involvedObject.name={bare_name}")
        if reason:
            selectors.append(f"reason={reason}")
        events = self.api.get("/api/v1/events", fieldSelector=",".join(selectors))["items"]
        return sorted(events, key=lambda event: int(event["metadata"]["resourceVersion"]))

    @staticmethod
    def condition(node_or_service: Json, kind: str) -> Json:
        """The condition of this type, or `{}`."""
        conditions: list[Json] = node_or_service["status"].get("conditions", [])
        return next((condition for condition in conditions if condition["type"] == kind), {})

    def lease(self) -> Json:
        """The leader election Lease's spec, or `{}`."""
        lease: Json = (self.api.find(LEASE) or {}).get("spec", {})
        return lease

    # Nodes

    def add_node(
        self,
        name: str,
        *,
        pod_cidrs: Sequence[str] = (),
        ready: bool = True,
        reports: bool | None = None,
        kubelet: bool = True,
        uninitialized: bool = True,
        provider_id: str = "",
        system_uuid: str = "",
        node_ip: str = "",
        addresses: Sequence[tuple[str, str]] = (),
        labels: Mapping[str, str] | None = None,
        annotations: Mapping[str, str] | None = None,
        taints: Sequence[Json] = (),
    ) -> Json:
        """Registers a Node as a kubelet would. `node_ip` is its --node-ip; `addresses` are (type, address).

        See `set_ready` for `reports`. Without a `kubelet`, the Node has no Lease to be renewed.
        """
        reports = ready if reports is None else reports
        if uninitialized:
            taints = [{"key": UNINITIALIZED, "value": "true", "effect": "NoSchedule"}, *taints]
        annotations = dict(annotations or {})
        if node_ip:
            annotations.setdefault("alpha.kubernetes.io/provided-node-ip", node_ip)
        node = {
            "metadata": {"name": name, "labels": labels, "annotations": annotations},
            "spec": {
                "taints": list(taints),
                "providerID": provider_id,
                "podCIDRs": list(pod_cidrs),
                "podCIDR": pod_cidrs[0] if pod_cidrs else "",
            },
            "status": {
                "conditions": [_ready_condition(ready, reports)],
                "addresses": [{"type": kind, "address": address} for kind, address in addresses],
                "nodeInfo": {"systemUUID": system_uuid, "kubeletVersion": "v1.34.0" if kubelet else ""},
            },
        }
        created: Json = self.api.post("/api/v1/nodes", node)
        if kubelet and reports:
            self.heartbeats.start(name)
        return created

    def node(self, name: str) -> Json:
        """Raises KeyError if there is none, which `until` takes as "not yet"."""
        return self._get(f"/api/v1/nodes/{name}")

    def nodes(self) -> dict[str, Json]:
        return {node["metadata"]["name"]: node for node in self.api.get("/api/v1/nodes")["items"]}

    def patch_node(self, name: str, change: Json) -> Json:
        return self.api.patch(f"/api/v1/nodes/{name}", change)

    def set_ready(self, name: str, ready: bool, *, reports: bool | None = None) -> None:
        """A Node that is not ready is silent and `Unknown`, unless its kubelet `reports`. Other conditions are kept."""
        reports = ready if reports is None else reports
        if reports and self.node(name)["status"]["nodeInfo"]["kubeletVersion"]:
            self.heartbeats.start(name)
        else:
            self.heartbeats.stop(name)
        self._patch_condition(name, _ready_condition(ready, reports))

    def set_taint(self, name: str, key: str, present: bool = True) -> None:
        """Other taints stay, also if the daemon changes them meanwhile."""

        def written() -> Json:
            node = self.node(name)
            taints = [taint for taint in node["spec"].get("taints", []) if taint["key"] != key]
            taints += [{"key": key, "effect": "NoSchedule"}] if present else []
            version = {"resourceVersion": node["metadata"]["resourceVersion"]}
            try:
                return self.patch_node(name, {"metadata": version, "spec": {"taints": taints}})
            except ApiError as error:
                assert error.status != 409, "the Node has changed"
                raise

        until(f"the taints of {name} are written", written)

    def delete_node(self, name: str) -> None:
        """A kubelet that reports does so once more, so that a daemon which has only just started has heard it."""
        if self.heartbeats.is_renewing(name):
            self.send_heartbeat(name)
        self.heartbeats.stop(name)
        self.api.delete(f"/api/v1/nodes/{name}")

    def send_heartbeat(self, name: str) -> None:
        """Renews the Ready condition and changes nothing else. Its time counts whole seconds, and must differ."""
        last = datetime.fromisoformat(self.condition(self.node(name), "Ready")["lastHeartbeatTime"])
        renewed = max(datetime.now(UTC), last + timedelta(seconds=1))
        self._patch_condition(name, {"type": "Ready", "lastHeartbeatTime": renewed.strftime("%Y-%m-%dT%H:%M:%SZ")})

    def _patch_condition(self, name: str, condition: Json) -> None:
        strategic = {"Content-Type": "application/strategic-merge-patch+json"}
        self.api.call(
            "PATCH", f"/api/v1/nodes/{name}/status", {"status": {"conditions": [condition]}}, headers=strategic
        )

    def taints(self, name: str) -> set[str]:
        return {taint["key"] for taint in self.node(name)["spec"].get("taints", [])}

    def addresses(self, name: str) -> list[tuple[str, str]]:
        return [(entry["type"], entry["address"]) for entry in self.node(name)["status"].get("addresses", [])]

    def initialised(self, *names: str) -> bool:
        return not any(UNINITIALIZED in self.taints(name) for name in names)

    # Services

    def add_service(
        self, name: str, ports: Sequence[Port] = (80,), annotations: Mapping[str, str] | None = None, **spec: Any
    ) -> Json:
        """Of type LoadBalancer, unless `spec` says otherwise. Makes the namespace if needed."""
        namespace, name = _split(name)
        self.ensure_namespace(namespace)
        metadata = {"name": name, "namespace": namespace, "annotations": annotations}
        spec = {"type": "LoadBalancer", "ports": [_port(port) for port in ports]} | spec
        return self.create({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec})

    def service(self, name: str) -> Json:
        """Raises KeyError if there is none, which `until` takes as "not yet"."""
        return self._get(_service_path(name))

    def has_service(self, name: str) -> bool:
        return self.api.find(_service_path(name)) is not None

    def edit_service(
        self,
        name: str,
        ports: Sequence[Port] | None = None,
        annotations: Mapping[str, str | None] | None = None,
        **spec: Any,
    ) -> Json:
        """Merges annotations and spec fields; None removes one. Ports that stay keep their node port."""
        if ports is not None:
            spec["ports"] = [_port(port) for port in ports]
        return self.api.patch(_service_path(name), {"metadata": {"annotations": annotations or {}}, "spec": spec})

    def delete_service(self, name: str) -> None:
        """Does not wait for its finalizers."""
        self.api.delete(_service_path(name))

    def ingress(self, name: str) -> list[Json]:
        entries: list[Json] = self.service(name)["status"]["loadBalancer"].get("ingress", [])
        return entries

    # The daemon's identity and calls

    def grant(self, *rules: Json) -> None:
        """Gives the daemon's account further permissions, made with `rbac.rule`."""
        self.authorise(rbac.granted("granted", rules))

    def new_token(self, account: str = rbac.ACCOUNT) -> str:
        """For a ServiceAccount in kube-system."""
        spec: Json = {"expirationSeconds": 86400}
        if self.plane.minor_version < _FIRST_WITH_TOKEN_IDS:
            spec["boundObjectRef"] = {"apiVersion": "v1", "kind": "Pod", "name": self._new_pod_of(account)}
        return str(self.api.post(f"{_ACCOUNTS}/{account}/token", {"spec": spec})["status"]["token"])

    def _new_pod_of(self, account: str) -> str:
        spec = {
            "serviceAccountName": account,
            "automountServiceAccountToken": False,
            "containers": [{"name": "none", "image": "none"}],
        }
        pod = self.api.post(
            "/api/v1/namespaces/kube-system/pods", {"metadata": {"generateName": "token-"}, "spec": spec}
        )
        return str(pod["metadata"]["name"])

    def write_kubeconfig(self, path: Path, url: str | None = None, account: str = rbac.ACCOUNT) -> str:
        """With a new token for the account, whose id is returned."""
        token = self.new_token(account)
        server = {"server": url or self.plane.url, "certificate-authority": str(self.plane.ca_file)}
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
            "clusters": [{"name": "lab", "cluster": server}],
            "users": [{"name": "lab", "user": {"token": token}}],
        }
        path.write_text(json.dumps(kubeconfig))
        return _token_id(token)

    def calls(self) -> list[KubernetesCall]:
        """Since the test began. A watch is listed once, when it starts."""
        for entry in self._audit.read_new():
            ends_watch = entry["verb"] == "watch" and entry["stage"] != "ResponseStarted"
            if not ends_watch or entry.get("responseStatus", {}).get("code") == 403:
                self._calls.append(KubernetesCall.parse(entry))
        return list(self._calls)

    def writes(self) -> list[KubernetesCall]:
        return [call for call in self.calls() if call.is_write]

    def authorise(self, objects: Sequence[Json]) -> None:
        """Adds these roles and bindings to the earlier ones, and waits until the API server applies them."""
        if list(objects) in self._granted:
            return
        renamed = rbac.with_suffix(objects, f"-{len(self._granted)}" if self._granted else "")
        self._granted.append(list(objects))
        for manifest in renamed:
            self.ensure_namespace(manifest["metadata"].get("namespace", "default"))
            self.create(manifest)
        for role in renamed:
            for rule in role.get("rules", []):
                self._await_rule(rule, role["metadata"].get("namespace", ""))

    def ensure_namespace(self, name: str) -> None:
        if not self.api.find(f"/api/v1/namespaces/{name}"):
            self.api.post("/api/v1/namespaces", {"metadata": {"name": name}})

    def _await_rule(self, rule: Json, namespace: str) -> None:
        resource, _, subresource = rule["resources"][0].partition("/")
        attributes = {
            "namespace": namespace,
            "group": rule["apiGroups"][0],
            "resource": resource,
            "subresource": subresource,
            "name": rule.get("resourceNames", [""])[0],
            "verb": rule["verbs"][0],
        }
        user = f"system:serviceaccount:{rbac.NAMESPACE}:{rbac.ACCOUNT}"
        review = {"spec": {"user": user, "resourceAttributes": attributes}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        until(f"{user} may use {rule}", lambda: self.api.post(reviews, review)["status"]["allowed"])

    def _get(self, path: str) -> Json:
        found: Json | None = self.api.find(path)
        if found is None:
            raise KeyError(f"{path} does not exist")
        return found


def _ready_condition(ready: bool, reports: bool) -> Json:
    if ready:
        condition = {"status": "True", "reason": "KubeletReady"}
    elif reports:
        condition = {"status": "False", "reason": "KubeletNotReady"}
    else:
        condition = {"status": "Unknown", "reason": "NodeStatusUnknown"}
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"type": "Ready", **condition, "lastHeartbeatTime": now, "lastTransitionTime": now}


def _token_id(token: str) -> str:
    """The claim of a JSON web token by which the audit log tells daemons apart."""
    _header, payload, _signature = token.split(".")
    claims = json.loads(base64.urlsafe_b64decode(payload + "=="))
    return str(claims.get("jti") or claims["kubernetes.io"]["pod"]["uid"])


def _split(name: str) -> tuple[str, str]:
    namespace, _, name = name.rpartition("/")
    return namespace or "default", name


def _service_path(name: str) -> str:
    namespace, name = _split(name)
    return f"/api/v1/namespaces/{namespace}/services/{name}"


def _port(port: Port) -> Json:
    if isinstance(port, dict):
        return port
    number, _, protocol = str(port).partition("/")
    protocol = protocol or "TCP"
    return {"name": f"{protocol.lower()}-{number}", "port": int(number), "protocol": protocol}
