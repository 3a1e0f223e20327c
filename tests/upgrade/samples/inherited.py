"""What the Go controller left, with each kind of edit that it ignored and that format 1 therefore held back."""

from collections.abc import Sequence

from harness import Daemon, Json, Worker, World, go_state
from harness import balancers as lb
from harness.balancers import EXTERNAL, INTERNAL, PREFIX, notes
from harness.cluster import Port
from upgrade.sample import Sample

from .steps import EXCLUDED, set_label, start_with_nodes

FORWARDED = notes({"x-forwarded-for": "true"})
SELECTED = "example.org/balanced"
SERVICES = ("nothing", "affinity", "health-port", "address", "network", "udp", "protocol", "group", "several")


def populate(world: World, daemon: Daemon) -> None:
    cluster = world.cluster
    # Format 1 initialises the Nodes as the Go controller does, and is stopped before it can see a Service.
    workers = start_with_nodes(world, daemon, "worker-0", "worker-1", "excluded", "unselected")
    daemon.stop()
    for name in ("worker-0", "worker-1", "excluded"):
        set_label(world, name, SELECTED, "true")
    set_label(world, "excluded", EXCLUDED, "true")
    members, former_members = workers[:2], workers[2:]

    def built_by_go(name: str, ports: Sequence[Port] = (80,), annotations: Json = INTERNAL, **spec: str) -> None:
        cluster.add_service(name, ports, annotations, **spec)
        go_state.build(world, name, members)

    built_by_go("nothing")

    built_by_go("affinity")
    cluster.edit_service("affinity", sessionAffinity="ClientIP")

    monitored = INTERNAL | notes({"enable-health-monitor": "true"})
    built_by_go("health-port", annotations=monitored, externalTrafficPolicy="Local")
    _drop_monitor_ports(world, "health-port")

    built_by_go("address", annotations={})
    cluster.edit_service("address", loadBalancerIP=world.project.add_floating_ip()["floating_ip_address"])

    built_by_go("network")
    cluster.edit_service("network", annotations=EXTERNAL | notes({"floating-network-id": ""}))

    built_by_go("udp", ["53/UDP"], INTERNAL | FORWARDED)
    _make_first_listener_http(world, "udp")

    built_by_go("protocol")
    cluster.edit_service("protocol", annotations=FORWARDED)

    built_by_go("group")
    _put_group_on(world, "group", former_members)

    built_by_go("several", [80, 443, 8080], sessionAffinity="ClientIP")
    _make_first_listener_http(world, "several")
    tls = notes({"port.443.default-tls-container-ref": lb.certificate(world.project, "a.example")})
    cluster.edit_service("several", annotations=EXTERNAL | tls, sessionAffinity="None")

    daemon.start()
    world.until(
        "each Service has its record",
        lambda: all(PREFIX + "inherited" in cluster.service(name)["metadata"]["annotations"] for name in SERVICES),
    )
    # In serial mode, new members get names of another form.
    lb.serving(world, "serial", annotations=INTERNAL)


def _drop_monitor_ports(world: World, service: str) -> None:
    """In serial mode the Go controller sets none."""
    balancer, pool = lb.balancer_id(world, service), lb.pool(world, service)
    for member in pool["members"]:
        path = f"/pools/{pool['id']}/members/{member['id']}"
        lb.by_hand(world.project, balancer, "PUT", path, {"member": {"monitor_port": None}})


def _make_first_listener_http(world: World, service: str) -> None:
    """As the Go controller builds any port under `x-forwarded-for`."""
    balancer = lb.balancer_id(world, service)
    old = lb.active(world, service)["listeners"][0]

    def write(method: str, path: str, body: Json | None = None) -> Json:
        reply: Json = lb.by_hand(world.project, balancer, method, path, body)
        return reply

    write("DELETE", f"/pools/{old['pool']['id']}")
    write("DELETE", f"/listeners/{old['id']}")
    listener = {key: old[key] for key in ("name", "protocol_port", "tags", "allowed_cidrs")}
    listener |= {"protocol": "HTTP", "insert_headers": {"X-Forwarded-For": "true"}, "loadbalancer_id": balancer}
    listener = write("POST", "/listeners", {"listener": listener})["listener"]
    pool = {key: old["pool"][key] for key in ("name", "lb_algorithm", "session_persistence")}
    pool = write("POST", "/pools", {"pool": pool | {"protocol": "HTTP", "listener_id": listener["id"]}})["pool"]
    fields = ("name", "address", "protocol_port", "subnet_id")
    members = [{key: member[key] for key in fields} for member in old["pool"]["members"]]
    write("PUT", f"/pools/{pool['id']}/members", {"members": members})


def _put_group_on(world: World, service: str, workers: Sequence[Worker]) -> None:
    group = lb.group_of(world.project, service)["id"]
    for worker in workers:
        port = world.project.port(worker.server)
        groups = [*port["security_groups"], group]
        world.project.neutron.put(f"/ports/{port['id']}", {"port": {"security_groups": groups}})


SAMPLE = Sample(
    "inherited",
    populate,
    {
        "LoadBalancer": {
            "manage-security-groups": True,
            "node-selector": f"{SELECTED}=true",
            # Format 1 holds back `healthCheckNodePort` only in this mode.
            "provider-requires-serial-api-calls": True,
        }
    },
)
