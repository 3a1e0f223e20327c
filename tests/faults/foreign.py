"""Other people's resources in the same project, which the daemon must leave exactly as they are (INV-1).

They look as much like the daemon's own as they can. Most belong to another cluster that is also called `kubernetes`,
also has a Service default/web, and runs the Go controller.
"""

from collections.abc import Iterator

from harness import Json, Project, Server

from .sites import Site
from .snapshot import Snapshot

# Inside this cluster's CIDR, so only the next hop shows that the route is not this cluster's.
_POD_CIDR = "10.159.255.0/24"


class ForeignResources:
    """Creates them. All else that the cloud holds by then counts as foreign too, except the router."""

    def __init__(self, site: Site) -> None:
        project = site.project
        server = project.boot("stranger")
        _add_pod_route(project, server)
        balancer = _add_load_balancer(project, server)
        description = "Floating IP for Kubernetes external service default/web from cluster kubernetes"
        project.add_floating_ip(port_id=balancer["vip_port_id"], description=description)
        project.add_floating_ip(description=description)
        project.neutron.create("/security-groups", "security_group", name=f"lb-sg-{server.id}-default-web")
        project.await_active(balancer["id"])

        self.route = (_POD_CIDR, server.ipv4)
        self.ids: set[str] = set()
        self._tables = Snapshot.take(site).cloud
        del self._tables["routers"]
        for records in self._tables.values():
            self.ids.update(records)

    def changes(self, now: Snapshot) -> Iterator[str]:
        for table, records in self._tables.items():
            for record_id, original in records.items():
                current = now.cloud[table].get(record_id)
                if current != original:
                    yield f"someone else's {table} record {original} became {current}"
        if self.route not in now.routes():
            yield f"someone else's route {self.route} is gone"


def _add_pod_route(project: Project, server: Server) -> None:
    route = {"destination": _POD_CIDR, "nexthop": server.ipv4}
    project.neutron.put(f"/routers/{project.router_id}/add_extraroutes", {"router": {"routes": [route]}})
    port_id = project.port(server)["id"]
    project.neutron.put(f"/ports/{port_id}", {"port": {"allowed_address_pairs": [{"ip_address": _POD_CIDR}]}})


def _add_load_balancer(project: Project, server: Server) -> Json:
    name = "kube_service_kubernetes_default_web"
    member = {"name": server.name, "address": server.ipv4, "protocol_port": 30080}
    pool = {"name": f"pool_0_{name}", "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN", "members": [member]}
    listener = {
        "name": f"listener_0_{name}",
        "protocol": "TCP",
        "protocol_port": 80,
        "tags": [name],
        "default_pool": pool,
    }
    fields = {"name": name, "tags": [name], "listeners": [listener], "vip_subnet_id": project.network.subnet_id}
    return project.octavia.create("/loadbalancers", "loadbalancer", **fields)
