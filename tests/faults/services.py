"""Reads what a Service asks for and what it publishes."""

from harness import Cluster, Json

PREFIX = "loadbalancer.openstack.org/"
INTERNAL = "service.beta.kubernetes.io/openstack-internal-load-balancer"
BALANCER_ID = PREFIX + "load-balancer-id"
PORT_ID = PREFIX + "port-id"
GROUP = PREFIX + "share-group"
SHARE_WITH = PREFIX + "share-with-namespaces"
KEEP = PREFIX + "keep-floatingip"
NAME_TAG = "kube_service_kubernetes_"
_FINALIZER = "service.kubernetes.io/load-balancer-cleanup"


def name_of(service: Json) -> str:
    """As `Cluster` takes it: `web` in the default namespace, or `namespace/web`."""
    return "{namespace}/{name}".format(**service["metadata"]).removeprefix("default/")


def name_tag(service: Json) -> str:
    return NAME_TAG + "{namespace}_{name}".format(**service["metadata"])


def security_group_name(service: Json) -> str:
    return "lb-sg-{uid}-{namespace}-{name}".format(**service["metadata"])


def annotation(service: Json, key: str) -> str | None:
    value: str | None = service["metadata"].get("annotations", {}).get(key)
    return value


def has_finalizer(service: Json) -> bool:
    return _FINALIZER in service["metadata"].get("finalizers", [])


def wants_balancer(service: Json) -> bool:
    return service["spec"]["type"] == "LoadBalancer" and "deletionTimestamp" not in service["metadata"]


def is_internal(service: Json) -> bool:
    return annotation(service, INTERNAL) == "true"


def named_address(service: Json) -> str | None:
    address: str | None = service["spec"].get("loadBalancerIP")
    return address


def ranges(service: Json) -> list[str]:
    return sorted(service["spec"].get("loadBalancerSourceRanges") or ["0.0.0.0/0"])


def ports(service: Json) -> dict[tuple[str, int], Json]:
    return {(port["protocol"], port["port"]): port for port in service["spec"]["ports"]}


def group_tag(service: Json) -> str | None:
    """The tag on the load balancer of the share group that the Service names."""
    if not (group := annotation(service, GROUP)):
        return None
    return f"occm.group={group}" if "/" in group else f"occm.group={service['metadata']['namespace']}/{group}"


def published(service: Json) -> list[str]:
    return [entry["ip"] for entry in service["status"]["loadBalancer"].get("ingress", [])]


def complaints(service: Json) -> list[str]:
    conditions = (Cluster.condition(service, kind) for kind in ("LoadBalancerReady", "LoadBalancerConfigured"))
    return [condition["message"] for condition in conditions if condition.get("status") == "False"]
