"""Short ways to ask about a Service's load balancer, and to make what people make by hand. Import it as `lb`.

Whatever reads a load balancer here first waits until Octavia is not busy with it, as the daemon may write at any time.
"""

import base64
from collections.abc import Sequence
from typing import Any

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import pkcs12

from .certificates import self_signed
from .cluster import Cluster, Port
from .daemon import Daemon
from .project import Project
from .rest import ApiError, Json
from .world import World

PREFIX = "loadbalancer.openstack.org/"
INTERNAL = {"service.beta.kubernetes.io/openstack-internal-load-balancer": "true"}
EXTERNAL = dict.fromkeys(INTERNAL, "false")
MANAGED_GROUPS = {"LoadBalancer": {"manage-security-groups": True}}
OVN = {"LoadBalancer": {"lb-provider": "ovn"}}
# A replacement waits until its monitor could have failed a member, which takes half a minute by default.
QUICK_PROBES = {
    PREFIX + "health-monitor-delay": "2",
    PREFIX + "health-monitor-timeout": "1",
    PREFIX + "health-monitor-max-retries-down": "1",
}
# The writes to Octavia for a new Service with one TCP port.
CREATION = ["POST loadbalancers"]
CREATION_ON_OVN = [*CREATION, "POST healthmonitors"]


def notes(values: dict[str, Any]) -> dict[str, Any]:
    """Annotations, with the prefix added."""
    return {PREFIX + key: value for key, value in values.items()}


def balancer_id(world: World, service: str, cluster: Cluster | None = None) -> str:
    def recorded() -> str:
        annotations = (cluster or world.cluster).service(service)["metadata"].get("annotations", {})
        return str(annotations[PREFIX + "load-balancer-id"])

    return world.until(f"Service {service} records a load balancer", recorded)


def active(world: World, service: str = "web") -> Json:
    """The load balancer with its children, once all of them are at rest."""
    __tracebackhide__ = True
    return world.until(f"the load balancer of {service} is ACTIVE", lambda: _if_active(world, service))


def _if_active(world: World, service: str) -> Json:
    try:
        balancer = world.load_balancer(service)
    except ApiError as error:
        assert error.status != 404, "the recorded load balancer is gone"
        raise
    assert balancer["provisioning_status"] == "ACTIVE", balancer["provisioning_status"]
    # The children are read after the load balancer, and a write may have come in between.
    children = balancer["listeners"] + balancer["pools"]
    for each_pool in balancer["pools"]:
        children += each_pool["members"]
    assert not any("PENDING" in child["provisioning_status"] for child in children)
    return balancer


def pool(world: World, service: str, index: int = 0) -> Json:
    """Of the listener with this index, in the order of their ports."""
    found: Json | None = active(world, service)["listeners"][index]["pool"]
    assert found, "the listener has no pool"
    return found


def shape(world: World, service: str) -> list[tuple[str, int, str]]:
    """Each listener's protocol and port, with its pool's protocol. No pool may be left over."""
    balancer = active(world, service)
    listeners = balancer["listeners"]
    assert len(balancer["pools"]) == len(listeners)
    assert all(listener["pool"] for listener in listeners)
    return [(listener["protocol"], listener["protocol_port"], listener["pool"]["protocol"]) for listener in listeners]


def weights(world: World, service: str, index: int = 0) -> dict[str, int]:
    return {member["name"]: member["weight"] for member in pool(world, service, index)["members"]}


def node_ports(world: World, service: str) -> list[int]:
    return [port["nodePort"] for port in world.cluster.service(service)["spec"]["ports"]]


def await_condition(world: World, service: str, kind: str, status: str, says: str = "") -> Json:
    """`kind` is Ready, Configured or Healthy."""
    __tracebackhide__ = True

    def found() -> Json:
        condition = world.cluster.condition(world.cluster.service(service), f"LoadBalancer{kind}")
        assert condition.get("status") == status and says in condition["message"], condition
        return condition

    return world.until(f"{service} has {kind}={status} saying {says!r}", found)


def await_event(world: World, service: str, reason: str) -> Json:
    __tracebackhide__ = True
    return world.until(f"{service} has the Event {reason}", lambda: world.cluster.events(service, reason))[-1]


def delete_services(world: World, *names: str) -> None:
    __tracebackhide__ = True
    for name in names:
        world.cluster.delete_service(name)
    world.until("the Services are gone", lambda: not any(world.cluster.has_service(name) for name in names))


def octavia_writes(daemon: Daemon, *, accepted: bool = False) -> list[str]:
    """Such as `PUT pools/members`: the method, and the path without its ids. `accepted` leaves refused ones out."""
    writes = []
    for write in daemon.cloud_writes():
        if write.service != "octavia" or (accepted and write.status >= 400):
            continue
        # Collections and ids alternate.
        segments = write.path.split("/lbaas/")[1].split("/")
        writes.append(f"{write.method} {'/'.join(segments[::2])}")
    return writes


def group_of(project: Project, service: str) -> Json:
    """The security group of a Service in the default namespace."""
    groups = project.neutron.list("/security-groups", project_id=project.id)
    return [group for group in groups if group["name"].endswith(f"-default-{service}")][0]


def rules(project: Project, service: str) -> set[tuple[str, int, str]]:
    """The protocol, port and source of each rule in the Service's security group."""
    stored = group_of(project, service)["security_group_rules"]
    return {(rule["protocol"], rule["port_range_min"], rule["remote_ip_prefix"]) for rule in stored}


def by_hand(project: Project, balancer: str, method: str, path: str, body: Json | None = None) -> Any:
    """One write to Octavia, made between the daemon's own."""
    project.await_active(balancer)
    reply = project.octavia.call(method, path, body)
    project.await_active(balancer)
    return reply


def hand_made(project: Project, name: str, **fields: Any) -> Json:
    """A load balancer that no controller made. Waits until it is ACTIVE."""
    fields = {"vip_subnet_id": project.network.subnet_id} | fields
    made = project.octavia.create("/loadbalancers", "loadbalancer", name=name, **fields)
    project.await_active(made["id"])
    return made


def certificate(project: Project, host: str, *, as_authority: bool = False) -> str:
    """Stores a self-signed certificate in Barbican, with its key or as a CA, and returns the reference."""
    key, signed = self_signed(host)
    if as_authority:
        payload = signed.public_bytes(serialization.Encoding.PEM)
    else:
        payload = pkcs12.serialize_key_and_certificates(host.encode(), key, signed, None, serialization.NoEncryption())
    secret = {
        "name": host,
        "payload": base64.b64encode(payload).decode(),
        "payload_content_type": "application/octet-stream",
        "payload_content_encoding": "base64",
    }
    return str(project.barbican.post("/secrets", secret)["secret_ref"])


def serving(
    world: World, service: str = "web", ports: Sequence[Port] = (80,), annotations: Json | None = None, **spec: Any
) -> str:
    """Adds a Service, waits until nothing is left to do for it, and returns its address."""
    __tracebackhide__ = True
    world.cluster.add_service(service, ports, annotations, **spec)
    address = world.address(service)
    await_event(world, service, "EnsuredLoadBalancer")
    return address


def attached(world: World, service: str = "web") -> str | None:
    """The floating IP that is on the Service's load balancer."""
    floating_ip = active(world, service)["floating_ip"]
    return str(floating_ip["floating_ip_address"]) if floating_ip else None


def allocated(world: World) -> set[str]:
    """All floating IPs of the project."""
    return {ip["floating_ip_address"] for ip in world.project.floating_ips()}


def listener_ports(world: World, service: str = "web") -> list[int]:
    return [listener["protocol_port"] for listener in active(world, service)["listeners"]]


def delete_by_hand(world: World, service: str = "web") -> str:
    """Deletes the Service's load balancer, and returns its id."""
    balancer: str = active(world, service)["id"]
    world.project.octavia.delete(f"/loadbalancers/{balancer}", cascade="true")
    world.until("it is gone", lambda: world.project.octavia.find(f"/loadbalancers/{balancer}") is None)
    return balancer


def await_replacement(world: World, old: str, service: str = "web") -> None:
    __tracebackhide__ = True
    world.until("it is replaced", lambda: balancer_id(world, service) != old and active(world, service)["listeners"])


def fault(world: World, **fields: Any) -> None:
    """Injects a fault of the simulator that only daemons meet. It lasts, unless `times` says otherwise."""
    world.simulator.post("/faults", {"times": None, "user_agent": "scenario-"} | fields)


def add_flavor(project: Project, name: str) -> str:
    """A flavor, in the simulator's Octavia. Returns its id."""
    return str(project.cloud.admin.octavia.create("/flavors", "flavor", name=name)["id"])


def add_zone(project: Project, name: str) -> None:
    """An availability zone, in the simulator's Octavia."""
    project.cloud.admin.octavia.create("/availabilityzones", "availability_zone", name=name)
