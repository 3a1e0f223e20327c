"""What the cloud and the cluster must look like once the work is done, worked out from the documented behaviour.

It shares no code with the daemon's planners, and knows only the settings that the fault scenarios use.
"""

from collections.abc import Iterator

from harness import Cluster, Json
from harness.cluster import SHUTDOWN, UNINITIALIZED

from . import services
from .addresses import KEPT
from .bystanders import FOREIGN_NODE, MALFORMED_SERVICE, UNMATCHED_NODE
from .facts import Facts
from .obstacles import Obstacles
from .services import PREFIX, annotation
from .snapshot import Snapshot

EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers"
_SUBNET = "10.0.0.0/19"


def _expect(what: str, found: object, wanted: object) -> Iterator[str]:
    if found != wanted:
        yield f"{what}: found {found!r}, wanted {wanted!r}"


class EndState:
    def __init__(self, now: Snapshot, facts: Facts) -> None:
        self.now, self.bystanders, self.obstacles = now, facts.bystanders, Obstacles(now, facts)
        self.nodes = {name: node for name, node in now.nodes.items() if name not in (FOREIGN_NODE, UNMATCHED_NODE)}
        self.ports = {
            server["name"]: port
            for server in now.where("servers")
            for port in now.where("ports", device_id=server["id"])
        }
        self.members = {
            name: self._address(name)
            for name, node in self.nodes.items()
            if name in self.ports and EXCLUDED not in node["metadata"].get("labels", {})
        }
        self.claimed = facts.bystanders.ids | facts.spares

    def differences(self) -> list[str]:
        found = [*self._nodes(), *self._routes()]
        for name, service in self.now.services.items():
            if name != MALFORMED_SERVICE:
                found += (f"Service {name}: {difference}" for difference in self._service(service))
        return [*found, *self._leaks()]

    def _address(self, server_name: str) -> str:
        return str(self.ports[server_name]["fixed_ips"][0]["ip_address"])

    def _nodes(self) -> Iterator[str]:
        for name, node in self.nodes.items():
            ready = Cluster.condition(node, "Ready")["status"] == "True"
            if name not in self.ports:
                yield f"Node {name} outlives its server"
                continue
            server = self.now.cloud["servers"][self.ports[name]["device_id"]]
            taints = {taint["key"] for taint in node["spec"].get("taints", [])} & {UNINITIALIZED, SHUTDOWN}
            yield from _expect(
                f"{name}'s taints", taints, {SHUTDOWN} if server["status"] == "SHUTOFF" and not ready else set()
            )
            yield from _expect(f"{name}'s providerID", node["spec"].get("providerID"), f"openstack:///{server['id']}")
            addresses = {entry["address"] for entry in node["status"].get("addresses", [])}
            yield from _expect(
                f"{name}'s addresses", addresses, {f["ip_address"] for f in self.ports[name]["fixed_ips"]}
            )
            yield from _expect(
                f"{name} is unrouted", Cluster.condition(node, "NetworkUnavailable").get("status"), "False"
            )

    def _routes(self) -> Iterator[str]:
        cidrs = {name: node["spec"]["podCIDR"] for name, node in self.nodes.items() if name in self.ports}
        wanted = {(cidr, self._address(name)) for name, cidr in cidrs.items()}
        yield from _expect("routes", self.now.routes() - {self.bystanders.route}, wanted)
        for name, port in self.ports.items():
            if port["id"] not in self.bystanders.ids:
                pairs = [pair["ip_address"] for pair in port["allowed_address_pairs"]]
                yield from _expect(f"{name}'s address pairs", pairs, [cidrs[name]] if name in cidrs else [])

    def _service(self, service: Json) -> Iterator[str]:
        if "deletionTimestamp" in service["metadata"]:
            yield "is still being deleted"
        elif not services.wants_balancer(service):
            yield from _expect("has the finalizer", services.has_finalizer(service), False)
            yield from _expect("addresses", services.published(service), [])
        elif self.obstacles.is_held_in_a_move(service, homes := self.obstacles.homes(service)):
            yield from self._refused(service, homes)
        elif len(homes) > 1:
            yield f"is on {len(homes)} load balancers"
        elif obstacles := self.obstacles.of(service):
            yield from (f"{difference}, while {obstacles[0]}" for difference in self._refused(service, homes))
        elif not homes:
            yield f"has no load balancer, and says {services.complaints(service)}"
        elif differences := list(self._served(service, homes[0])):
            yield f"{'; '.join(differences)}; it says {services.complaints(service)}"

    def _served(self, service: Json, balancer: Json) -> Iterator[str]:
        yield from self._balancer(service, balancer)
        yield from _expect("recorded id", annotation(service, services.BALANCER_ID), balancer["id"])
        if (group := services.group_tag(service)) and group not in balancer["tags"]:
            yield f"its load balancer lacks {group}"
        is_public = not services.is_internal(service)
        yield from _expect("is public", self.obstacles.is_public(balancer), is_public)
        yield from _expect("addresses", services.published(service), [self._address_of(balancer)])
        if is_public and (named := services.named_address(service)):
            yield from _expect("address", self._address_of(balancer), named)

        listeners, ports = self._listeners(service, balancer), services.ports(service)
        yield from _expect("listeners", sorted(listeners), sorted(ports))
        for key in listeners.keys() & ports.keys():
            yield from (f"{key}: {difference}" for difference in self._listener(service, ports[key], listeners[key]))
        yield from self._security_group(service, balancer)

    def _refused(self, service: Json, homes: list[Json]) -> Iterator[str]:
        """It says so, and what it has goes on following the Nodes."""
        if not services.complaints(service):
            yield "no condition is False"
        groups = self.now.where("security_groups", name=services.security_group_name(service))
        self.claimed |= {group["id"] for group in groups}
        for floating in self.now.where("floatingips"):
            is_tagged = f"occm.service={service['metadata']['uid']}" in floating["tags"]
            if is_tagged or floating["floating_ip_address"] in services.published(service):
                self.claimed.add(floating["id"])
        addresses = [[address] for home in homes for address in (self._address_of(home), home["vip_address"])]
        for balancer in homes:
            yield from self._balancer(service, balancer)
            if services.published(service) not in ([], *addresses):
                # A floating IP that is detached stays published until it can be put back.
                yield from _expect("is public", self.obstacles.is_public(balancer), False)
            must_be_closed = services.is_internal(service) and self.obstacles.is_public(balancer)
            for key, listener in self._listeners(service, balancer).items():
                self.claimed |= {listener["id"], listener["default_pool_id"]}
                if must_be_closed:
                    yield from _expect(f"{key} is open", listener["admin_state_up"], False)
                elif key in services.ports(service):
                    pool = self.now.cloud["pools"].get(listener["default_pool_id"], {"members": []})
                    members = {member["name"] for member in self.now.parts(pool, "members")}
                    yield from _expect(f"{key}: members", members, set(self.members))

    def _balancer(self, service: Json, balancer: Json) -> Iterator[str]:
        floating = self.now.where("floatingips", port_id=balancer["vip_port_id"])
        self.claimed |= {balancer["id"], balancer["vip_port_id"], *(one["id"] for one in floating)}
        yield from _expect("has the finalizer", services.has_finalizer(service), True)
        yield from _expect("status", balancer["provisioning_status"], "ACTIVE")
        users = {services.name_tag(user) for user in self.obstacles.users(balancer)}
        yield from _expect("users", {tag for tag in balancer["tags"] if tag.startswith("kube_service_")}, users)

    def _address_of(self, balancer: Json) -> str:
        floating = self.now.where("floatingips", port_id=balancer["vip_port_id"])
        return str(floating[0]["floating_ip_address"] if floating else balancer["vip_address"])

    def _listeners(self, service: Json, balancer: Json) -> dict[tuple[str, int], Json]:
        own = (one for one in self.now.parts(balancer, "listeners") if services.name_tag(service) in one["tags"])
        return {(one["protocol"], one["protocol_port"]): one for one in own}

    def _listener(self, service: Json, port: Json, listener: Json) -> Iterator[str]:
        spec = service["spec"]
        is_ovn = self.now.parts(listener, "loadbalancers")[0]["provider"] == "ovn"
        ranges = ["0.0.0.0/0"] if is_ovn else services.ranges(service)
        yield from _expect("is open", listener["admin_state_up"], True)
        yield from _expect("source ranges", listener["allowed_cidrs"] or ["0.0.0.0/0"], ranges)
        yield from _expect(
            "limit", listener["connection_limit"], int(annotation(service, PREFIX + "connection-limit") or -1)
        )
        self.claimed.add(listener["id"])
        if not (pool := self.now.cloud["pools"].get(listener["default_pool_id"])):
            yield "has no pool"
            return
        self.claimed.add(pool["id"])
        proxied = annotation(service, PREFIX + "proxy-protocol") == "v2" and port["protocol"] == "TCP"
        yield from _expect("pool protocol", pool["protocol"], "PROXYV2" if proxied else port["protocol"])
        yield from _expect("affinity", bool(pool["session_persistence"]), spec["sessionAffinity"] == "ClientIP")
        monitored = annotation(service, PREFIX + "enable-health-monitor") == "true"
        yield from _expect("has a monitor", "healthmonitor_id" in pool, monitored)
        members = self.now.parts(pool, "members")
        yield from _expect(
            "members",
            sorted((one["name"], one["address"], one["protocol_port"], one["weight"]) for one in members),
            sorted((name, address, port["nodePort"], 1) for name, address in self.members.items()),
        )
        yield from _expect("statuses", {one["provisioning_status"] for one in (listener, pool, *members)}, {"ACTIVE"})

    def _security_group(self, service: Json, balancer: Json) -> Iterator[str]:
        groups = self.now.where("security_groups", name=services.security_group_name(service))
        sources = services.ranges(service) if balancer["provider"] == "ovn" else [_SUBNET]
        yield from _expect("security groups", len(groups), 1)
        for group in groups[:1]:
            self.claimed.add(group["id"])
            rules = [rule for rule in group["security_group_rules"] if rule["direction"] == "ingress"]
            yield from _expect(
                "open node ports",
                sorted((rule["protocol"], rule["port_range_min"] or 0, rule["remote_ip_prefix"]) for rule in rules),
                sorted(
                    (port["protocol"].lower(), port["nodePort"], source)
                    for port in service["spec"]["ports"]
                    for source in sources
                ),
            )
            holders = {name for name, port in self.ports.items() if group["id"] in port["security_groups"]}
            yield from _expect("servers in the security group", holders, set(self.members))

    def _leaks(self) -> Iterator[str]:
        tables = ("loadbalancers", "listeners", "pools", "floatingips", "security_groups")
        records = [(table, record) for table in tables for record in self.now.where(table)]
        records += [("ports", port) for port in self.now.where("ports") if port["device_id"].startswith("lb-")]
        for table, record in records:
            # Octavia's own security groups are in its project, "service", and Neutron gives each project a default one.
            is_spared = record["project_id"] == "service" or record.get("name") == "default" or KEPT in record["tags"]
            if record["id"] not in self.claimed and not is_spared:
                yield f"no Service needs {table} record {record['id']} {record.get('name') or record['description']!r}"
