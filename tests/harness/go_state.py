"""Builds, through the APIs, what the Go controller (v1.34) leaves for a Service with managed security groups."""

from collections.abc import Sequence

from .balancers import INTERNAL, PREFIX, by_hand, notes
from .rest import Json
from .world import Worker, World

FINALIZER = "service.kubernetes.io/load-balancer-cleanup"


def build(world: World, name: str, workers: Sequence[Worker], *, on: str = "", record: bool = True) -> str:
    """For a Service that exists. With `on`, it shares that load balancer. Returns the load balancer's id."""
    project, service = world.project, world.cluster.service(name)
    annotations, ipv6 = service["metadata"].get("annotations", {}), service["spec"]["ipFamilies"][0] == "IPv6"
    full_name = f"kube_service_kubernetes_default_{name}"
    subnet = project.network.subnet_v6_id if ipv6 else project.network.subnet_id
    listeners = [_listener(service, index, workers, subnet) for index in range(len(service["spec"]["ports"]))]
    if on:
        balancer = _join(world, on, full_name, listeners)
    else:
        description = f"Kubernetes external service default/{name} from cluster kubernetes"
        fields = {"name": full_name, "description": description, "tags": [full_name], "listeners": listeners}
        balancer = project.octavia.create(
            "/loadbalancers", "loadbalancer", provider="amphora", vip_subnet_id=subnet, **fields
        )
        project.await_active(balancer["id"])
    address = balancer["vip_address"]
    if on:
        address = project.floating_ips(port_id=balancer["vip_port_id"])[0]["floating_ip_address"]
    elif not ipv6 and not INTERNAL.items() <= annotations.items():
        description = f"Floating IP for Kubernetes external service default/{name} from cluster kubernetes"
        address = project.add_floating_ip(port_id=balancer["vip_port_id"], description=description)[
            "floating_ip_address"
        ]
    _security_group(world, service, workers, subnet)
    if record:
        written = notes({"load-balancer-id": balancer["id"], "load-balancer-address": address})
        path = f"/api/v1/namespaces/default/services/{name}"
        world.cluster.api.patch(path, {"metadata": {"annotations": written, "finalizers": [FINALIZER]}})
        mode = "Proxy" if PREFIX + "proxy-protocol" in annotations else "VIP"
        world.cluster.api.patch(
            f"{path}/status", {"status": {"loadBalancer": {"ingress": [{"ip": address, "ipMode": mode}]}}}
        )
    return str(balancer["id"])


def _listener(service: Json, index: int, workers: Sequence[Worker], subnet: str) -> Json:
    spec, annotations = service["spec"], service["metadata"].get("annotations", {})
    port, ipv6 = spec["ports"][index], spec["ipFamilies"][0] == "IPv6"
    full_name = f"kube_service_kubernetes_default_{service['metadata']['name']}"
    monitored = PREFIX + "enable-health-monitor" in annotations
    health_port = spec.get("healthCheckNodePort") if monitored else None
    members = [
        {"name": worker.name, "address": worker.server.ipv6 if ipv6 else worker.server.ipv4}
        | {"protocol_port": port["nodePort"], "subnet_id": subnet}
        | ({"monitor_port": health_port} if health_port else {})
        for worker in workers
    ]
    protocol = "PROXY" if PREFIX + "proxy-protocol" in annotations else port["protocol"]
    pool = {"name": f"pool_{index}_{full_name}", "protocol": protocol, "lb_algorithm": "ROUND_ROBIN"}
    pool["members"] = members
    if spec["sessionAffinity"] == "ClientIP":
        pool["session_persistence"] = {"type": "SOURCE_IP"}
    if monitored:
        kind = {"type": "UDP-CONNECT" if port["protocol"] == "UDP" else "TCP"}
        if health_port:
            kind = {"type": "HTTP", "http_method": "GET", "url_path": "/healthz", "expected_codes": "200"}
        timings = {"delay": 5, "timeout": 3, "max_retries": 1, "max_retries_down": 3}
        pool["healthmonitor"] = {"name": f"monitor_{index}_{full_name}", **kind, **timings}
    return {
        "name": f"listener_{index}_{full_name}",
        "protocol": port["protocol"],
        "protocol_port": port["port"],
        "tags": [full_name],
        "allowed_cidrs": spec.get("loadBalancerSourceRanges") or ["::/0" if ipv6 else "0.0.0.0/0"],
        "default_pool": pool,
    }


def _join(world: World, balancer_id: str, full_name: str, listeners: Sequence[Json]) -> Json:
    def write(method: str, path: str, body: Json) -> Json:
        reply: Json = by_hand(world.project, balancer_id, method, path, body)
        return reply

    for listener in listeners:
        pool = listener.pop("default_pool")
        members = pool.pop("members")
        made = write("POST", "/listeners", {"listener": listener | {"loadbalancer_id": balancer_id}})["listener"]
        pool = write("POST", "/pools", {"pool": pool | {"listener_id": made["id"]}})["pool"]
        write("PUT", f"/pools/{pool['id']}/members", {"members": members})
    balancer: Json = world.project.octavia.get(f"/loadbalancers/{balancer_id}")["loadbalancer"]
    write("PUT", f"/loadbalancers/{balancer_id}", {"loadbalancer": {"tags": [*balancer["tags"], full_name]}})
    return balancer


def _security_group(world: World, service: Json, workers: Sequence[Worker], subnet_id: str) -> None:
    neutron, name, spec = world.project.neutron, service["metadata"]["name"], service["spec"]
    group = neutron.create(
        "/security-groups",
        "security_group",
        name=f"lb-sg-{service['metadata']['uid']}-default-{name}",
        description=f"Security Group for default/{name} Service LoadBalancer in cluster kubernetes",
    )
    for rule in group["security_group_rules"]:
        neutron.delete(f"/security-group-rules/{rule['id']}")
    opened = [(port["protocol"].lower(), port["nodePort"]) for port in spec["ports"]]
    opened += [("tcp", spec["healthCheckNodePort"])] if "healthCheckNodePort" in spec else []
    source = {"remote_ip_prefix": neutron.get(f"/subnets/{subnet_id}")["subnet"]["cidr"]}
    for protocol, port in opened:
        what = {"direction": "ingress", "ethertype": spec["ipFamilies"][0], "protocol": protocol}
        where = {"security_group_id": group["id"], "port_range_min": port, "port_range_max": port}
        neutron.create("/security-group-rules", "security_group_rule", **what, **where, **source)
    for worker in workers:
        held = world.project.port(worker.server)
        neutron.put(f"/ports/{held['id']}", {"port": {"security_groups": [*held["security_groups"], group["id"]]}})
