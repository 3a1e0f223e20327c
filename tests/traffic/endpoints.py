"""Writes a Service's EndpointSlices, as no kubelet and no controller manager runs."""

from collections.abc import Sequence

from harness import Cluster

from .hosts import POD_PORT, Node

SLICES = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"


def place_pods(
    cluster: Cluster,
    service: str,
    nodes: Sequence[Node],
    *,
    unready: Sequence[Node] = (),
    terminating: Sequence[Node] = (),
) -> None:
    """Makes the pods of these Nodes the Service's endpoints, on all of its ports."""
    conditions = dict.fromkeys(nodes, {"ready": True})
    conditions |= dict.fromkeys(unready, {"ready": False, "serving": False})
    conditions |= dict.fromkeys(terminating, {"ready": False, "serving": True, "terminating": True})
    spec = cluster.service(service)["spec"]
    ports = [{"name": port["name"], "protocol": port["protocol"], "port": POD_PORT} for port in spec["ports"]]
    for family in spec["ipFamilies"]:
        name = f"{service}-{family.lower()}"
        endpoints = [
            {
                "addresses": [node.pod.ipv4 if family == "IPv4" else node.pod.ipv6],
                "nodeName": node.name,
                "targetRef": {"kind": "Pod", "name": node.name},
                "conditions": of_its_pod,
            }
            for node, of_its_pod in conditions.items()
        ]
        content = {"addressType": family, "ports": ports, "endpoints": endpoints}
        if cluster.api.find(f"{SLICES}/{name}"):
            cluster.api.patch(f"{SLICES}/{name}", content)
        else:
            metadata = {"name": name, "labels": {"kubernetes.io/service-name": service}}
            cluster.api.post(SLICES, {"metadata": metadata} | content)
