"""Reads what a Service asks for and what it publishes, and gives the names and tags that stand for it in the cloud.

The spellings are repeated here on purpose: a check must not learn them from the daemon.
"""

from harness import Cluster, Json
from harness.records import annotations_in_effect

PREFIX = "loadbalancer.openstack.org/"
INTERNAL = "service.beta.kubernetes.io/openstack-internal-load-balancer"
BALANCER_ID = PREFIX + "load-balancer-id"
CLOUD = PREFIX + "cloud"
PORT_ID = PREFIX + "port-id"
GROUP = PREFIX + "share-group"
SHARE_WITH = PREFIX + "share-with-namespaces"
KEEP = PREFIX + "keep-floatingip"
BALANCER_TAGS = PREFIX + "load-balancer-tags"
LISTENER_TAGS = PREFIX + "listener-tags"
POOL_TAGS = PREFIX + "pool-tags"
TLS_SECRET = PREFIX + "tls-secret"
REPLACE = PREFIX + "replace-on-change"
PROVIDER = PREFIX + "provider"
ZONE = PREFIX + "availability-zone"
CLOUD_RECORD = "LoadBalancerCloud"
NAME_TAG = "kube_service_kubernetes_"
KEPT_TAG = "occm.kept"
_FINALIZER = "service.kubernetes.io/load-balancer-cleanup"


def name_of(service: Json) -> str:
    """As `Cluster` takes it: `web` in the default namespace, or `namespace/web`."""
    return "{namespace}/{name}".format(**service["metadata"]).removeprefix("default/")


def name_tag(service: Json) -> str:
    return NAME_TAG + "{namespace}_{name}".format(**service["metadata"])


def uid_tag(service: Json) -> str:
    return f"occm.service={service['metadata']['uid']}"


def security_group_name(service: Json) -> str:
    return "lb-sg-{uid}-{namespace}-{name}".format(**service["metadata"])


def annotation(service: Json, key: str) -> str | None:
    return annotations_in_effect(service).get(key)


def asked_tags(service: Json, key: str) -> set[str]:
    """Those that a user may ask for."""
    return set(filter(is_users_tag, (annotation(service, key) or "").replace(",", " ").split()))


def is_users_tag(tag: str) -> bool:
    return not tag.startswith(("occm.", "kube_service_"))


def has_finalizer(service: Json) -> bool:
    return _FINALIZER in service["metadata"].get("finalizers", [])


def wants_balancer(service: Json) -> bool:
    return service["spec"]["type"] == "LoadBalancer" and "deletionTimestamp" not in service["metadata"]


def is_internal(service: Json) -> bool:
    return annotation(service, INTERNAL) == "true"


def keeps_address(service: Json) -> bool:
    return annotation(service, KEEP) == "true"


def requested_address(service: Json) -> str | None:
    address: str | None = service["spec"].get("loadBalancerIP")
    return address


def source_ranges(service: Json) -> list[str]:
    return sorted(service["spec"].get("loadBalancerSourceRanges") or ["0.0.0.0/0"])


def ports(service: Json) -> dict[tuple[str, int], Json]:
    """By protocol and number."""
    return {(port["protocol"], port["port"]): port for port in service["spec"]["ports"]}


def port_of(listener: Json) -> tuple[str, int]:
    """The key in `ports` that the listener stands for."""
    return "UDP" if listener["protocol"] == "UDP" else "TCP", listener["protocol_port"]


def group_tag(service: Json) -> str | None:
    """The tag on the load balancer of the share group that the Service names."""
    group = annotation(service, GROUP)
    if not group:
        return None
    if "/" in group:
        return f"occm.group={group}"
    return f"occm.group={service['metadata']['namespace']}/{group}"


def published(service: Json) -> list[str]:
    return [entry["ip"] for entry in service["status"]["loadBalancer"].get("ingress", [])]


def recorded_address(service: Json) -> str:
    """In its status or its annotation, whichever the daemon has written. Empty if in neither."""
    return next(iter(published(service)), annotation(service, PREFIX + "load-balancer-address") or "")


def requests_or_publishes(service: Json, address: str) -> bool:
    return address == requested_address(service) or address in published(service)


def problems(service: Json) -> list[str]:
    """The messages of its conditions that are False."""
    conditions = [Cluster.condition(service, kind) for kind in ("LoadBalancerReady", "LoadBalancerConfigured")]
    return [condition["message"] for condition in conditions if condition.get("status") == "False"]
