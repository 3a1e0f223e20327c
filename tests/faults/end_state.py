"""What the cloud and the cluster must look like once the work is done, worked out from the documented behaviour.

It shares no code with the daemon's planners, and knows only the settings that the fault scenarios use.
"""

from collections.abc import Iterator
from typing import Any

from harness import Cluster, Json
from harness.cluster import SHUTDOWN, UNINITIALIZED

from .bystanders import FOREIGN_NODE, MALFORMED_SERVICE, UNMATCHED_NODE, Bystanders
from .snapshot import Snapshot

PREFIX = "loadbalancer.openstack.org/"
INTERNAL = "service.beta.kubernetes.io/openstack-internal-load-balancer"
EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers"
_FINALIZER = "service.kubernetes.io/load-balancer-cleanup"


def _expect(what: str, found: object, wanted: object) -> Iterator[str]:
    if found != wanted:
        yield f"{what}: found {found!r}, wanted {wanted!r}"


def _annotation(service: Json, key: str) -> Any:
    return service["metadata"].get("annotations", {}).get(key)


class EndState:
    def __init__(self, now: Snapshot, bystanders: Bystanders) -> None:
        self.now, self.bystanders = now, bystanders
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
        self.claimed = set(bystanders.ids)

    def differences(self) -> list[str]:
        found = [*self._nodes(), *self._routes()]
        for name, service in self.now.services.items():
            if name != MALFORMED_SERVICE:
                found += (f"Service {name}: {difference}" for difference in self._service(name, service))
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

    def _service(self, name: str, service: Json) -> Iterator[str]:
        metadata, published = service["metadata"], service["status"]["loadBalancer"].get("ingress", [])
        if "deletionTimestamp" in metadata:
            yield "is still being deleted"
            return
        wanted = service["spec"]["type"] == "LoadBalancer"
        yield from _expect("has the finalizer", _FINALIZER in metadata.get("finalizers", []), wanted)
        if not wanted:
            yield from _expect("addresses", published, [])
            return
        balancer = self.now.cloud["loadbalancers"].get(_annotation(service, PREFIX + "load-balancer-id"))
        if not balancer or balancer["id"] in self.bystanders.ids:
            yield "records no load balancer of its own"
            return
        tag = f"kube_service_kubernetes_default_{name}"
        self.claimed |= {balancer["id"], balancer["vip_port_id"]}
        yield from _expect("status", balancer["provisioning_status"], "ACTIVE")
        users = {
            f"kube_service_kubernetes_default_{other}"
            for other, user in self.now.services.items()
            if _annotation(user, PREFIX + "load-balancer-id") == balancer["id"]
        }
        yield from _expect("users", {one for one in balancer["tags"] if one.startswith("kube_service_")}, users)

        floating = self.now.where("floatingips", port_id=balancer["vip_port_id"])
        yield from _expect("floating IPs", len(floating), 0 if _annotation(service, INTERNAL) == "true" else 1)
        self.claimed |= {one["id"] for one in floating}
        address = floating[0]["floating_ip_address"] if floating else balancer["vip_address"]
        yield from _expect("addresses", [entry.get("ip") for entry in published], [address])

        listeners = [one for one in self.now.parts(balancer, "listeners") if tag in one["tags"]]
        by_port = {(one["protocol"], one["protocol_port"]): one for one in listeners}
        ports = {(port["protocol"], port["port"]): port for port in service["spec"]["ports"]}
        yield from _expect("listeners", sorted(by_port), sorted(ports))
        for key in by_port.keys() & ports.keys():
            yield from (f"{key}: {difference}" for difference in self._listener(service, ports[key], by_port[key]))
        yield from self._security_group(service)

    def _listener(self, service: Json, port: Json, listener: Json) -> Iterator[str]:
        spec = service["spec"]
        ranges = sorted(spec.get("loadBalancerSourceRanges", ["0.0.0.0/0"]))
        yield from _expect("source ranges", listener["allowed_cidrs"] or ["0.0.0.0/0"], ranges)
        yield from _expect(
            "limit", listener["connection_limit"], int(_annotation(service, PREFIX + "connection-limit") or -1)
        )
        self.claimed.add(listener["id"])
        if not (pool := self.now.cloud["pools"].get(listener["default_pool_id"])):
            yield "has no pool"
            return
        self.claimed.add(pool["id"])
        proxied = _annotation(service, PREFIX + "proxy-protocol") == "v2" and port["protocol"] == "TCP"
        yield from _expect("pool protocol", pool["protocol"], "PROXYV2" if proxied else port["protocol"])
        yield from _expect("affinity", bool(pool["session_persistence"]), spec["sessionAffinity"] == "ClientIP")
        monitored = _annotation(service, PREFIX + "enable-health-monitor") == "true"
        yield from _expect("has a monitor", "healthmonitor_id" in pool, monitored)
        members = self.now.parts(pool, "members")
        yield from _expect(
            "members",
            sorted((one["name"], one["address"], one["protocol_port"], one["weight"]) for one in members),
            sorted((name, address, port["nodePort"], 1) for name, address in self.members.items()),
        )
        yield from _expect("statuses", {one["provisioning_status"] for one in (listener, pool, *members)}, {"ACTIVE"})

    def _security_group(self, service: Json) -> Iterator[str]:
        metadata = service["metadata"]
        groups = self.now.where("security_groups", name=f"lb-sg-{metadata['uid']}-default-{metadata['name']}")
        yield from _expect("security groups", len(groups), 1)
        for group in groups[:1]:
            self.claimed.add(group["id"])
            rules = [rule for rule in group["security_group_rules"] if rule["direction"] == "ingress"]
            yield from _expect(
                "open node ports",
                sorted((rule["protocol"], rule["port_range_min"]) for rule in rules),
                sorted((port["protocol"].lower(), port["nodePort"]) for port in service["spec"]["ports"]),
            )
            holders = {name for name, port in self.ports.items() if group["id"] in port["security_groups"]}
            yield from _expect("servers in the security group", holders, set(self.members))

    def _leaks(self) -> Iterator[str]:
        tables = ("loadbalancers", "listeners", "pools", "floatingips", "security_groups")
        records = [(table, record) for table in tables for record in self.now.where(table)]
        records += [("ports", port) for port in self.now.where("ports", device_owner="Octavia")]
        for table, record in records:
            # Octavia's own security groups are in its project, "service".
            if record["id"] not in self.claimed and record["project_id"] != "service":
                yield f"no Service needs {table} record {record['id']} {record.get('name') or record['description']!r}"
