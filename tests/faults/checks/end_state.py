"""What the cloud and the cluster must look like once the work is done, worked out from the documented behaviour.

It shares no code with the daemon's planners, and knows only the settings that the fault scenarios use. While it checks
each Service, it notes which resources that Service accounts for. Whatever is left at the end has leaked.
"""

from collections.abc import Iterator
from ipaddress import ip_address, ip_network

from harness import Cluster, Json, tls_secrets
from harness.cluster import DISRUPTED, EXCLUDED, SHUTDOWN, UNINITIALIZED

from .. import services
from ..bad_objects import BAD_NODES, MALFORMED_SERVICE
from ..ground_truth import GroundTruth
from ..services import KEPT_TAG, PREFIX, annotation
from ..snapshot import Snapshot
from .refusals import Refusals

_NODE_SUBNET = "10.0.0.0/19"
_EVERYONE = ["0.0.0.0/0"]


def _expect(what: str, found: object, wanted: object) -> Iterator[str]:
    if found != wanted:
        yield f"{what}: found {found!r}, wanted {wanted!r}"


def _expect_tags(what: str, record: Json, wanted: set[str]) -> Iterator[str]:
    yield from _expect(f"{what} tags", set(filter(services.is_users_tag, record["tags"])), wanted)


class EndState:
    """Each method that starts with `_check` yields what differs from the end state."""

    def __init__(self, now: Snapshot, truth: GroundTruth) -> None:
        self._now = now
        self._truth = truth
        self._site = truth.site
        self._foreign = truth.foreign
        self._refusals = Refusals(now, truth)
        self._accounted_for = truth.foreign.ids | truth.user_provided
        self._nodes = {name: node for name, node in now.nodes.items() if name not in BAD_NODES}
        # By the server's name, which is also its Node's.
        self._servers = {server["name"]: server for server in now.where("servers")}
        self._all_ports = {name: _ports_of(server, now) for name, server in self._servers.items()}
        # The one on the Nodes' subnet, which is the member and the next hop.
        self._server_ports: dict[str, Json] = {}
        for name, ports in self._all_ports.items():
            for port in ports:
                if ip_address(port["fixed_ips"][0]["ip_address"]) in ip_network(_NODE_SUBNET):
                    self._server_ports[name] = port
        # The address of each Node that belongs in the pools.
        self._members: dict[str, str] = {}
        for name, node in self._nodes.items():
            if name in self._server_ports and not _is_leaving(node):
                self._members[name] = self._server_address(name)
        # These keep their security groups, so that they can return at once.
        self._in_groups = set(self._members.items())
        for name, node in self._nodes.items():
            if self._is_down(name, node):
                self._members.pop(name, None)

    def differences(self) -> list[str]:
        found: list[str] = []
        for name, node in self._nodes.items():
            found += self._check_node(name, node)
        found += self._check_routes()
        for name, service in self._now.services.items():
            if name != MALFORMED_SERVICE:
                found += [f"Service {name}: {difference}" for difference in self._check_service(service)]
        found += self._check_leaks()
        return found

    # Nodes and routes

    def _check_node(self, name: str, node: Json) -> Iterator[str]:
        if name not in self._server_ports:
            yield f"Node {name} outlives its server"
            return
        server = self._servers[name]

        wanted_taints = {SHUTDOWN} if self._is_down(name, node) else set()
        taints = {taint["key"] for taint in node["spec"].get("taints", [])}
        yield from _expect(f"{name}'s taints", taints & {UNINITIALIZED, SHUTDOWN}, wanted_taints)

        yield from _expect(f"{name}'s providerID", node["spec"].get("providerID"), f"openstack:///{server['id']}")

        addresses = {entry["address"] for entry in node["status"].get("addresses", [])}
        of_ports = {fixed["ip_address"] for port in self._all_ports[name] for fixed in port["fixed_ips"]}
        yield from _expect(f"{name}'s addresses", addresses, of_ports)

        network_unavailable = Cluster.condition(node, "NetworkUnavailable").get("status")
        yield from _expect(f"{name} is unrouted", network_unavailable, "False")

    def _check_routes(self) -> Iterator[str]:
        cidrs = {name: node["spec"]["podCIDR"] for name, node in self._nodes.items() if name in self._server_ports}
        wanted_routes = {(cidr, self._server_address(name)) for name, cidr in cidrs.items()}
        yield from _expect("routes", self._now.routes() - {self._foreign.route}, wanted_routes)
        for name, port in self._server_ports.items():
            if port["id"] not in self._foreign.ids:
                pairs = [pair["ip_address"] for pair in port["allowed_address_pairs"]]
                wanted_pairs = [cidrs[name]] if name in cidrs else []
                yield from _expect(f"{name}'s address pairs", pairs, wanted_pairs)

    # Services

    def _check_service(self, service: Json) -> Iterator[str]:
        if "deletionTimestamp" in service["metadata"]:
            yield "is still being deleted"
            return
        if not services.wants_balancer(service):
            yield from _expect("has the finalizer", services.has_finalizer(service), False)
            yield from _expect("addresses", services.published(service), [])
            return

        balancers = self._refusals.balancers_of(service)
        reasons = self._refusals.reasons(service)
        if self._refusals.is_held_in_a_move(service):
            yield from self._check_refused(service, balancers)
        elif len(balancers) > 1:
            yield f"is on {len(balancers)} load balancers"
        elif reasons:
            for difference in self._check_refused(service, balancers):
                yield f"{difference}, while {reasons[0]}"
        elif not balancers:
            yield f"has no load balancer, and says {services.problems(service)}"
        else:
            differences = list(self._check_served(service, balancers[0]))
            if differences:
                yield f"{'; '.join(differences)}; it says {services.problems(service)}"

    def _check_balancer(self, service: Json, balancer: Json) -> Iterator[str]:
        """What holds whether the Service is served or refused."""
        self._accounted_for |= {balancer["id"], balancer["vip_port_id"]}
        self._account_for(*self._now.floating_ips_of(balancer))
        yield from _expect("has the finalizer", services.has_finalizer(service), True)
        yield from _expect("status", balancer["provisioning_status"], "ACTIVE")
        name_tags = {tag for tag in balancer["tags"] if tag.startswith("kube_service_")}
        wanted_tags = {services.name_tag(user) for user in self._refusals.services_on(balancer)}
        yield from _expect("users", name_tags, wanted_tags)

    # A Service that must get all that it asks for

    def _check_served(self, service: Json, balancer: Json) -> Iterator[str]:
        yield from self._check_balancer(service, balancer)
        yield from _expect("recorded id", annotation(service, services.BALANCER_ID), balancer["id"])
        group_tag = services.group_tag(service)
        if group_tag and group_tag not in balancer["tags"]:
            yield f"its load balancer lacks {group_tag}"
        users = self._refusals.services_on(balancer)
        asked = {tag for user in users for tag in services.asked_tags(user, services.BALANCER_TAGS)}
        yield from _expect_tags("load balancer's", balancer, asked)
        for setting, field in ((services.PROVIDER, "provider"), (services.ZONE, "availability_zone")):
            yield from _expect(field, balancer[field], annotation(service, setting) or balancer[field])
        yield from self._check_address(service, balancer)

        listeners = self._listeners(service, balancer)
        ports = services.ports(service)
        yield from _expect("listeners", sorted(listeners), sorted(ports))
        for key in listeners.keys() & ports.keys():
            for difference in self._check_listener(service, balancer, ports[key], listeners[key]):
                yield f"{key}: {difference}"
        yield from self._check_security_group(service, balancer)

    def _check_address(self, service: Json, balancer: Json) -> Iterator[str]:
        wants_public = not services.is_internal(service)
        address = self._balancer_address(balancer)
        yield from _expect("is public", self._now.is_public(balancer), wants_public)
        yield from _expect("addresses", services.published(service), [address])
        requested = services.requested_address(service)
        if wants_public and requested:
            yield from _expect("address", address, requested)

    def _check_listener(self, service: Json, balancer: Json, port: Json, listener: Json) -> Iterator[str]:
        self._account_for(listener)
        yield from _expect("is open", listener["admin_state_up"], True)
        wanted_ranges = _EVERYONE if balancer["provider"] == "ovn" else services.source_ranges(service)
        yield from _expect("source ranges", listener["allowed_cidrs"] or _EVERYONE, wanted_ranges)
        wanted_limit = int(annotation(service, PREFIX + "connection-limit") or -1)
        yield from _expect("limit", listener["connection_limit"], wanted_limit)
        yield from _expect_tags("listener's", listener, services.asked_tags(service, services.LISTENER_TAGS))
        yield from self._check_certificate(service, port, listener)

        pool = self._now.cloud["pools"].get(listener["default_pool_id"])
        if not pool:
            yield "has no pool"
            return
        yield from self._check_pool(service, port, pool)
        records = [listener, pool, *self._now.linked(pool, "members")]
        yield from _expect("statuses", {record["provisioning_status"] for record in records}, {"ACTIVE"})

    def _check_certificate(self, service: Json, port: Json, listener: Json) -> Iterator[str]:
        """Its copy is named after the digest of what the Secret holds now."""
        name = annotation(service, services.TLS_SECRET) if port["protocol"] == "TCP" else None
        copies = self._now.where("secrets", secret_ref=listener["default_tls_container_ref"])
        yield from _expect("certificate", [tls_secrets.source_of(copy) for copy in copies], [name] if name else [])
        for copy in copies:
            self._account_for(copy)
            yield from _expect("is renewed", self._truth.certificate_digest in copy["name"], True)

    def _check_pool(self, service: Json, port: Json, pool: Json) -> Iterator[str]:
        self._account_for(pool)
        yield from _expect_tags("pool's", pool, services.asked_tags(service, services.POOL_TAGS))
        wants_proxy = annotation(service, PREFIX + "proxy-protocol") == "v2" and port["protocol"] == "TCP"
        has_tls = annotation(service, services.TLS_SECRET) and port["protocol"] == "TCP"
        plain_protocol = "HTTP" if has_tls else port["protocol"]
        yield from _expect("pool protocol", pool["protocol"], "PROXYV2" if wants_proxy else plain_protocol)
        wants_affinity = service["spec"]["sessionAffinity"] == "ClientIP"
        yield from _expect("affinity", bool(pool["session_persistence"]), wants_affinity)
        asked = annotation(service, PREFIX + "enable-health-monitor")
        wants_monitor = asked == "true" if asked else port["protocol"] == "TCP"
        yield from _expect("has a monitor", "healthmonitor_id" in pool, wants_monitor)

        members = [
            (member["name"], member["address"], member["protocol_port"], member["weight"])
            for member in self._judged_members(pool)
        ]
        full_weight = 1
        wanted_members = [
            (name, address, port["nodePort"], full_weight) for name, address in self._wanted_in(pool).items()
        ]
        yield from _expect("members", sorted(members), sorted(wanted_members))

    def _check_security_group(self, service: Json, balancer: Json) -> Iterator[str]:
        groups = self._security_groups(service)
        yield from _expect("security groups", len(groups), 1)
        if not groups:
            return
        group = groups[0]
        self._account_for(group)

        rules = [
            (rule["protocol"], rule["port_range_min"] or 0, rule["remote_ip_prefix"])
            for rule in group["security_group_rules"]
            if rule["direction"] == "ingress"
        ]
        # OVN keeps the client's address, and an amphora connects from its own.
        sources = services.source_ranges(service) if balancer["provider"] == "ovn" else [_NODE_SUBNET]
        wanted_rules = []
        for port in service["spec"]["ports"]:
            wanted_rules += [(port["protocol"].lower(), port["nodePort"], source) for source in sources]
        yield from _expect("open node ports", sorted(rules), sorted(wanted_rules))

        in_group = set()
        for name, ports in self._all_ports.items():
            in_group |= {
                (name, port["fixed_ips"][0]["ip_address"]) for port in ports if group["id"] in port["security_groups"]
            }
        # A Node that is about to go keeps the groups that it has.
        in_group = {(name, address) for name, address in in_group if not _is_disrupted(self._nodes.get(name))}
        # One that has been silent since the daemon started gets no new group.
        wanted = {entry for entry in self._in_groups if entry in in_group or _is_ready(self._nodes[entry[0]])}
        yield from _expect("servers in the security group", in_group, wanted)

    # A Service that may be refused

    def _check_refused(self, service: Json, balancers: list[Json]) -> Iterator[str]:
        """It says so, and what it has goes on following the Nodes."""
        if not services.problems(service):
            yield "no condition is False"
        published = services.published(service)
        self._account_for(*self._security_groups(service))
        self._account_for(*(copy for copy in self._now.where("secrets") if service["metadata"]["uid"] in copy["name"]))
        for floating_ip in self._now.where("floatingips"):
            if services.uid_tag(service) in floating_ip["tags"] or floating_ip["floating_ip_address"] in published:
                self._account_for(floating_ip)

        own_addresses = set()
        for balancer in balancers:
            own_addresses |= {self._balancer_address(balancer), balancer["vip_address"]}
        publishes_own_or_none = len(published) <= 1 and own_addresses.issuperset(published)
        for balancer in balancers:
            yield from self._check_balancer(service, balancer)
            if not publishes_own_or_none:
                # A floating IP that is detached stays published until it can be put back.
                yield from _expect("is public", self._now.is_public(balancer), False)
            yield from self._check_listeners_of_refused(service, balancer)

    def _check_listeners_of_refused(self, service: Json, balancer: Json) -> Iterator[str]:
        must_be_closed = services.is_internal(service) and self._now.is_public(balancer)
        for key, listener in self._listeners(service, balancer).items():
            self._accounted_for |= {listener["id"], listener["default_pool_id"]}
            if must_be_closed:
                yield from _expect(f"{key} is open", listener["admin_state_up"], False)
            elif key in services.ports(service):
                pool = self._now.cloud["pools"].get(listener["default_pool_id"], {"members": []})
                members = {member["name"] for member in self._judged_members(pool)}
                yield from _expect(f"{key}: members", members, set(self._wanted_in(pool)))

    # Leaks

    def _account_for(self, *records: Json) -> None:
        self._accounted_for.update(record["id"] for record in records)

    def _check_leaks(self) -> Iterator[str]:
        for table in ("loadbalancers", "listeners", "pools", "floatingips", "security_groups", "ports", "secrets"):
            for record in self._now.where(table):
                if record["id"] not in self._accounted_for and _needs_a_service(table, record):
                    name = record.get("name") or record["description"]
                    yield f"no Service needs {table} record {record['id']} {name!r}"

    # Lookups

    def _is_down(self, name: str, node: Json) -> bool:
        is_stopped = self._servers.get(name, {}).get("status") == "SHUTOFF"
        return is_stopped and not _is_ready(node)

    def _wanted_in(self, pool: Json) -> dict[str, str]:
        """A Node that is not Ready stays in its pools, and joins no new one."""
        present = {member["name"] for member in self._judged_members(pool)}
        members = self._members.items()
        return {name: address for name, address in members if name in present or _is_ready(self._nodes[name])}

    def _judged_members(self, pool: Json) -> list[Json]:
        """The Node of a cloud that does not answer stays in the pools that it is in."""
        members = self._now.linked(pool, "members")
        return [member for member in members if not self._site.placement.site_of_node(member["name"]).is_cut_off]

    def _server_address(self, name: str) -> str:
        return str(self._server_ports[name]["fixed_ips"][0]["ip_address"])

    def _balancer_address(self, balancer: Json) -> str:
        floating_ips = self._now.floating_ips_of(balancer)
        return str(floating_ips[0]["floating_ip_address"] if floating_ips else balancer["vip_address"])

    def _listeners(self, service: Json, balancer: Json) -> dict[tuple[str, int], Json]:
        """The Service's own, by protocol and port."""
        return {
            services.port_of(listener): listener
            for listener in self._now.linked(balancer, "listeners")
            if services.name_tag(service) in listener["tags"]
        }

    def _security_groups(self, service: Json) -> list[Json]:
        return self._now.where("security_groups", name=services.security_group_name(service))


def _is_ready(node: Json) -> bool:
    return bool(Cluster.condition(node, "Ready")["status"] == "True")


def _is_disrupted(node: Json | None) -> bool:
    return node is not None and any(taint["key"] == DISRUPTED for taint in node["spec"].get("taints", []))


def _is_leaving(node: Json) -> bool:
    return _is_disrupted(node) or EXCLUDED in node["metadata"].get("labels", {})


def _ports_of(server: Json, now: Snapshot) -> list[Json]:
    """With the subports of its trunks."""
    ports = now.where("ports", device_id=server["id"])
    subports = [subport for port in ports for subport in port.get("trunk_details", {}).get("sub_ports", [])]
    return ports + [now.cloud["ports"][subport["port_id"]] for subport in subports]


def _needs_a_service(table: str, record: Json) -> bool:
    """Whether the record has leaked unless a Service accounts for it. Of the ports, only VIP ports can."""
    if table == "ports" and not record["device_id"].startswith("lb-"):
        return False
    is_octavias_own = record["project_id"] == "service"
    is_default_security_group = record.get("name") == "default"
    return not (is_octavias_own or is_default_security_group or KEPT_TAG in record.get("tags", []))
