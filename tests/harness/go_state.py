"""Builds, through the APIs, what the Go controller (v1.34) leaves for a Service with managed security groups.

It stands in for the Go controller's binary, so names, descriptions and tags must be exactly Go's.
It knows only Services in the default namespace of a cluster called `kubernetes`.
"""

from collections.abc import Sequence

from .balancers import INTERNAL, PREFIX, by_hand, notes
from .project import Project
from .rest import Json
from .world import Worker, World

FINALIZER = "service.kubernetes.io/load-balancer-cleanup"


def settled_nodes(world: World, count: int = 2) -> list[Worker]:
    """As the Go controller leaves them."""
    workers = world.join(*(f"worker-{number}" for number in range(count)), uninitialized=False)
    for worker in workers:
        world.cluster.patch_node(worker.name, {"spec": {"providerID": worker.server.provider_id}})
        addresses = [{"type": "InternalIP", "address": ip} for ip in (worker.server.ipv4, worker.server.ipv6)]
        world.cluster.api.patch(f"/api/v1/nodes/{worker.name}/status", {"status": {"addresses": addresses}})
    return workers


def route(world: World, workers: Sequence[Worker]) -> None:
    """Gives the Nodes their routes, address pairs and condition, as the Go controller does."""
    project = world.project
    routes = [{"destination": worker.pod_cidr, "nexthop": worker.server.ipv4} for worker in workers]
    project.neutron.put(f"/routers/{project.router_id}", {"router": {"routes": routes}})
    routed = {"type": "NetworkUnavailable", "status": "False", "reason": "RouteCreated"}
    status = {"status": {"conditions": [routed | {"message": "RouteController created a route"}]}}
    strategic = {"Content-Type": "application/strategic-merge-patch+json"}
    for worker in workers:
        pairs = {"allowed_address_pairs": [{"ip_address": worker.pod_cidr}]}
        project.neutron.put(f"/ports/{project.port(worker.server)['id']}", {"port": pairs})
        world.cluster.api.call("PATCH", f"/api/v1/nodes/{worker.name}/status", status, headers=strategic)


def build(world: World, name: str, workers: Sequence[Worker], *, on: str = "", record: bool = True) -> str:
    """For a Service that exists. Returns the load balancer's id.

    With `on`, it shares that load balancer. Without `record`, the Service's annotations and status are not written.
    """
    project = world.project
    service = world.cluster.service(name)
    subnet_id = project.network.subnet_v6_id if _is_ipv6(service) else project.network.subnet_id
    listeners = [_listener(service, index, workers, subnet_id) for index in range(len(service["spec"]["ports"]))]
    if on:
        balancer = _share_balancer(project, service, on, listeners)
        address = project.floating_ips(port_id=balancer["vip_port_id"])[0]["floating_ip_address"]
    else:
        balancer = _create_balancer(project, service, subnet_id, listeners)
        address = _create_address(project, service, balancer)
    _create_security_group(project, service, workers, subnet_id)
    if record:
        _record_on_service(world, service, balancer["id"], address)
    return str(balancer["id"])


# Reading the Service


def _annotations(service: Json) -> Json:
    annotations: Json = service["metadata"].get("annotations", {})
    return annotations


def _is_ipv6(service: Json) -> bool:
    return bool(service["spec"]["ipFamilies"][0] == "IPv6")


def _uses_proxy_protocol(service: Json) -> bool:
    return PREFIX + "proxy-protocol" in _annotations(service)


def _balancer_name(service: Json) -> str:
    return f"kube_service_kubernetes_default_{service['metadata']['name']}"


def _description(service: Json) -> str:
    return f"Kubernetes external service default/{service['metadata']['name']} from cluster kubernetes"


# Request bodies


def _listener(service: Json, index: int, workers: Sequence[Worker], subnet_id: str) -> Json:
    """For the Service's port with this index."""
    port = service["spec"]["ports"][index]
    everyone = "::/0" if _is_ipv6(service) else "0.0.0.0/0"
    return {
        "name": f"listener_{index}_{_balancer_name(service)}",
        "protocol": port["protocol"],
        "protocol_port": port["port"],
        "tags": [_balancer_name(service)],
        "allowed_cidrs": service["spec"].get("loadBalancerSourceRanges") or [everyone],
        "default_pool": _pool(service, index, workers, subnet_id),
    }


def _pool(service: Json, index: int, workers: Sequence[Worker], subnet_id: str) -> Json:
    spec = service["spec"]
    port = spec["ports"][index]
    is_monitored = PREFIX + "enable-health-monitor" in _annotations(service)
    members = []
    for worker in workers:
        address = worker.server.ipv6 if _is_ipv6(service) else worker.server.ipv4
        member = {"name": worker.name, "address": address, "protocol_port": port["nodePort"], "subnet_id": subnet_id}
        if is_monitored and spec.get("healthCheckNodePort"):
            member["monitor_port"] = spec["healthCheckNodePort"]
        members.append(member)
    pool = {
        "name": f"pool_{index}_{_balancer_name(service)}",
        "protocol": "PROXY" if _uses_proxy_protocol(service) else port["protocol"],
        "lb_algorithm": "ROUND_ROBIN",
        "members": members,
    }
    if spec["sessionAffinity"] == "ClientIP":
        pool["session_persistence"] = {"type": "SOURCE_IP"}
    if is_monitored:
        pool["healthmonitor"] = _monitor(service, index)
    return pool


def _monitor(service: Json, index: int) -> Json:
    name = f"monitor_{index}_{_balancer_name(service)}"
    monitor = {"name": name, "delay": 5, "timeout": 3, "max_retries": 1, "max_retries_down": 3}
    if service["spec"].get("healthCheckNodePort"):
        return monitor | {"type": "HTTP", "http_method": "GET", "url_path": "/healthz", "expected_codes": "200"}
    is_udp = service["spec"]["ports"][index]["protocol"] == "UDP"
    return monitor | {"type": "UDP-CONNECT" if is_udp else "TCP"}


# Writing


def _create_balancer(project: Project, service: Json, subnet_id: str, listeners: Sequence[Json]) -> Json:
    balancer = project.octavia.create(
        "/loadbalancers",
        "loadbalancer",
        name=_balancer_name(service),
        description=_description(service),
        tags=[_balancer_name(service)],
        provider="amphora",
        vip_subnet_id=subnet_id,
        listeners=listeners,
    )
    project.await_active(balancer["id"])
    return balancer


def _share_balancer(project: Project, service: Json, balancer_id: str, listeners: Sequence[Json]) -> Json:
    def write(method: str, path: str, body: Json) -> Json:
        reply: Json = by_hand(project, balancer_id, method, path, body)
        return reply

    for listener in listeners:
        pool = listener.pop("default_pool")
        members = pool.pop("members")
        listener = write("POST", "/listeners", {"listener": listener | {"loadbalancer_id": balancer_id}})["listener"]
        pool = write("POST", "/pools", {"pool": pool | {"listener_id": listener["id"]}})["pool"]
        write("PUT", f"/pools/{pool['id']}/members", {"members": members})
    balancer: Json = project.octavia.get(f"/loadbalancers/{balancer_id}")["loadbalancer"]
    tags = [*balancer["tags"], _balancer_name(service)]
    write("PUT", f"/loadbalancers/{balancer_id}", {"loadbalancer": {"tags": tags}})
    return balancer


def _create_address(project: Project, service: Json, balancer: Json) -> str:
    """A new floating IP, or the VIP if the Service needs none."""
    is_internal = INTERNAL.items() <= _annotations(service).items()
    if is_internal or _is_ipv6(service):
        return str(balancer["vip_address"])
    description = f"Floating IP for {_description(service)}"
    floating_ip = project.add_floating_ip(port_id=balancer["vip_port_id"], description=description)
    return str(floating_ip["floating_ip_address"])


def _create_security_group(project: Project, service: Json, workers: Sequence[Worker], subnet_id: str) -> None:
    neutron = project.neutron
    name = service["metadata"]["name"]
    spec = service["spec"]
    group = neutron.create(
        "/security-groups",
        "security_group",
        name=f"lb-sg-{service['metadata']['uid']}-default-{name}",
        description=f"Security Group for default/{name} Service LoadBalancer in cluster kubernetes",
    )
    for default_rule in group["security_group_rules"]:
        neutron.delete(f"/security-group-rules/{default_rule['id']}")

    node_ports = [(port["protocol"].lower(), port["nodePort"]) for port in spec["ports"]]
    if "healthCheckNodePort" in spec:
        node_ports.append(("tcp", spec["healthCheckNodePort"]))
    subnet_cidr = neutron.get(f"/subnets/{subnet_id}")["subnet"]["cidr"]
    for protocol, node_port in node_ports:
        neutron.create(
            "/security-group-rules",
            "security_group_rule",
            security_group_id=group["id"],
            direction="ingress",
            ethertype=spec["ipFamilies"][0],
            protocol=protocol,
            port_range_min=node_port,
            port_range_max=node_port,
            remote_ip_prefix=subnet_cidr,
        )

    for worker in workers:
        port = project.port(worker.server)
        neutron.put(f"/ports/{port['id']}", {"port": {"security_groups": [*port["security_groups"], group["id"]]}})


def _record_on_service(world: World, service: Json, balancer_id: str, address: str) -> None:
    path = f"/api/v1/namespaces/default/services/{service['metadata']['name']}"
    annotations = notes({"load-balancer-id": balancer_id, "load-balancer-address": address})
    world.cluster.api.patch(path, {"metadata": {"annotations": annotations, "finalizers": [FINALIZER]}})
    ingress = {"ip": address, "ipMode": "Proxy" if _uses_proxy_protocol(service) else "VIP"}
    world.cluster.api.patch(f"{path}/status", {"status": {"loadBalancer": {"ingress": [ingress]}}})
