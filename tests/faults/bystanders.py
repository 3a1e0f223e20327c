"""What shares the project and the cluster with the objects under test: other people's resources, and bad objects."""

from collections.abc import Iterator

from harness import Json, World

from .snapshot import Snapshot

FOREIGN_NODE = "elsewhere"
UNMATCHED_NODE = "serverless"
MALFORMED_SERVICE = "malformed"
MALFORMED_KEY = "service.beta.kubernetes.io/openstack-internal-load-balancer"
_POD_CIDR = "10.159.255.0/24"


class Bystanders:
    """Another cluster called `kubernetes`, as the Go controller leaves it, and a user's spare floating IP."""

    def __init__(self, world: World) -> None:
        project = world.project
        server = project.boot("stranger")
        # Inside this cluster's CIDR, so only the next hop shows that it is not this cluster's.
        self.route = (_POD_CIDR, server.ipv4)
        route = {"destination": _POD_CIDR, "nexthop": server.ipv4}
        project.neutron.put(f"/routers/{project.router_id}/add_extraroutes", {"router": {"routes": [route]}})
        port_id = project.port(server)["id"]
        project.neutron.put(f"/ports/{port_id}", {"port": {"allowed_address_pairs": [{"ip_address": _POD_CIDR}]}})

        name = "kube_service_kubernetes_default_web"
        members = [{"name": server.name, "address": server.ipv4, "protocol_port": 30080}]
        pool = {"name": f"pool_0_{name}", "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN", "members": members}
        listener = {"name": f"listener_0_{name}", "protocol": "TCP", "protocol_port": 80, "tags": [name]}
        fields = {"name": name, "tags": [name], "listeners": [listener | {"default_pool": pool}]}
        twin = project.octavia.create(
            "/loadbalancers", "loadbalancer", vip_subnet_id=project.network.subnet_id, **fields
        )
        description = "Floating IP for Kubernetes external service default/web from cluster kubernetes"
        project.add_floating_ip(port_id=twin["vip_port_id"], description=description)
        project.add_floating_ip(description=description)
        project.neutron.create("/security-groups", "security_group", name=f"lb-sg-{server.id}-default-web")
        project.await_active(twin["id"])

        cloud = Snapshot.take(world).cloud
        self.records: dict[tuple[str, str], Json] = {
            (table, key): record for table in cloud.keys() - {"routers"} for key, record in cloud[table].items()
        }
        self.ids = {key for _, key in self.records}

        world.cluster.add_node(FOREIGN_NODE, provider_id="aws:///eu-west-1a/i-0123456789", ready=False)
        world.cluster.add_node(UNMATCHED_NODE, ready=False)
        port = {"port": 80, "nodePort": 30001}
        world.cluster.add_service(MALFORMED_SERVICE, [port], {MALFORMED_KEY: "ture"})

    def harm(self, now: Snapshot) -> Iterator[str]:
        for (table, key), record in self.records.items():
            if (found := now.cloud[table].get(key)) != record:
                yield f"someone else's {table} record {record} became {found}"
        if self.route not in now.routes():
            yield f"someone else's route {self.route} is gone"
