"""One OpenStack project, made through the ordinary APIs of either cloud.

Each scenario has its own, so that scenarios can share the real services. The router and network are made on first use.
"""

import copy
import ipaddress
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from lab.openstack.layout import PASSWORD

from . import cloud_conf
from .account import Account
from .cloud import Cloud
from .cloud_conf import Sections
from .rest import Json
from .waiting import until


@dataclass(frozen=True)
class Network:
    id: str
    name: str
    subnet_id: str
    subnet_v6_id: str
    """Empty on a network without IPv6."""


@dataclass(frozen=True)
class Server:
    """As it was when it had booted. The addresses are the first of each family, or empty."""

    id: str
    name: str
    ipv4: str
    ipv6: str

    @property
    def provider_id(self) -> str:
        return f"openstack:///{self.id}"


class Project(Account):
    """Logged in as the project's only user, who has the project's name and is no admin."""

    password = PASSWORD

    def __init__(self, cloud: Cloud) -> None:
        self.cloud = cloud
        self.name = f"test-{uuid.uuid4().hex[:10]}"
        keystone = cloud.admin.keystone
        named = {"name": self.name, "domain_id": "default"}
        self.id: str = keystone.create("/projects", "project", **named)["id"]
        self.user_id: str = keystone.create("/users", "user", password=PASSWORD, **named)["id"]
        for role in keystone.list("/roles"):
            if role["name"] in ("member", "load-balancer_member"):
                keystone.put(f"/projects/{self.id}/users/{self.user_id}/roles/{role['id']}")
        super().__init__(cloud.auth_url, self.name, self.name, cloud.region)
        if cloud.profile.is_admin:
            # A token keeps the roles that it was issued with, so this account's own calls stay a member's.
            [admin] = keystone.list("/roles", name="admin")
            keystone.put(f"/projects/{self.id}/users/{self.user_id}/roles/{admin['id']}")
        rules = cloud.profile.access_rules
        self.credential = self.new_credential(access_rules=rules) if rules else self.new_credential()
        self.reset_behaviour()

    @property
    def region(self) -> str:
        return self.cloud.region

    def in_region(self, cloud: Cloud) -> "Project":
        """The same project, user and credential in another region of the same Keystone, with nothing in it yet."""
        other = copy.copy(self)
        for regional in ("router_id", "network", "_flavors"):
            vars(other).pop(regional, None)
        other.cloud = cloud
        Account.__init__(other, cloud.auth_url, self.name, self.name, cloud.region)
        other.reset_behaviour()
        return other

    # Credentials and cloud.conf

    def new_credential(self, **fields: Any) -> Json:
        """An application credential, with its `id`, `name` and `secret`."""
        fields = {"name": uuid.uuid4().hex} | fields
        return self.keystone.create(
            f"/users/{self.user_id}/application_credentials", "application_credential", **fields
        )

    def revoke(self, credential: Json) -> None:
        self.keystone.delete(f"/users/{self.user_id}/application_credentials/{credential['id']}")

    def login_section(self, credential: Json | None = None) -> dict[str, object]:
        credential = credential or self.credential
        return {
            "auth-url": self.cloud.auth_url,
            "region": self.region,
            "application-credential-id": credential["id"],
            "application-credential-secret": credential["secret"],
        }

    def sections(self, name: str = "") -> Sections:
        """Its part of cloud.conf: as the cloud of this name, or else as the default one."""
        defaults: Sections = {
            "Global": self.login_section(),
            "LoadBalancer": {
                "floating-network-id": self.cloud.external_network_id,
                "subnet-id": self.network.subnet_id,
            },
            "Route": {"router-id": self.router_id},
        }
        defaults = cloud_conf.merge(defaults, self.cloud.profile.cloud_conf)
        return {f'{section} "{name}"' if name else section: keys for section, keys in defaults.items()}

    def cloud_conf(self, overrides: Sections | None = None, clouds: Mapping[str, "Project"] | None = None) -> str:
        """With this project as the default cloud, and `clouds` as the named ones."""
        sections = self.sections()
        for name, project in (clouds or {}).items():
            sections = cloud_conf.merge(sections, project.sections(name))
        return cloud_conf.render(cloud_conf.merge(sections, overrides or {}))

    # Networks

    @cached_property
    def router_id(self) -> str:
        gateway = {"network_id": self.cloud.external_network_id}
        return str(self.neutron.create("/routers", "router", name="cluster", external_gateway_info=gateway)["id"])

    @cached_property
    def network(self) -> Network:
        """Where servers boot by default. Made on first use."""
        return self.add_network("cluster", "10.0.0.0/19", "2001:db8:1::/64")

    def add_network(self, name: str, cidr: str, cidr_v6: str = "", *, routed: bool = True, **subnet: Any) -> Network:
        """`subnet` has further fields of the IPv4 subnet."""
        network_id = self.neutron.create("/networks", "network", name=name)["id"]

        def add_subnet(version: int, cidr: str, **more: Any) -> str:
            fields = {"name": f"{name}-v{version}", "network_id": network_id, "ip_version": version, "cidr": cidr}
            subnet_id: str = self.neutron.create("/subnets", "subnet", **fields, **more)["id"]
            if routed:
                self.neutron.put(f"/routers/{self.router_id}/add_router_interface", {"subnet_id": subnet_id})
            return subnet_id

        stateful = {"ipv6_address_mode": "dhcpv6-stateful", "ipv6_ra_mode": "dhcpv6-stateful"}
        subnet_id = add_subnet(4, cidr, **subnet)
        subnet_v6_id = add_subnet(6, cidr_v6, **stateful) if cidr_v6 else ""
        return Network(network_id, name, subnet_id, subnet_v6_id)

    def share(self, network: Network, other: "Project") -> None:
        """Lets another project of the same region boot servers on the network."""
        policy = {"object_type": "network", "object_id": network.id, "action": "access_as_shared"}
        self.neutron.create("/rbac-policies", "rbac_policy", target_tenant=other.id, **policy)

    def routes(self) -> set[tuple[str, str]]:
        """The router's (destination, next hop) pairs."""
        router = self.neutron.get(f"/routers/{self.router_id}")["router"]
        return {(route["destination"], route["nexthop"]) for route in router["routes"]}

    def port(self, server: Server) -> Json:
        """The port that has the server's first address."""
        address = server.ipv4 or server.ipv6
        for port in self.neutron.list("/ports", device_id=server.id):
            if any(fixed["ip_address"] == address for fixed in port["fixed_ips"]):
                return port
        raise IndexError(f"server {server.name} has no port with the address {address}")

    def add_trunk(self, parent: Network, tagged: Network) -> tuple[Json, Json]:
        """Returns its parent port, for a server to boot with, and its one subport."""
        port, subport = (self.neutron.create("/ports", "port", network_id=network.id) for network in (parent, tagged))
        vlan = {"port_id": subport["id"], "segmentation_type": "vlan", "segmentation_id": 72}
        self.neutron.create("/trunks", "trunk", port_id=port["id"], sub_ports=[vlan])
        return port, subport

    def address_pairs(self, server: Server) -> set[str]:
        return {pair["ip_address"] for pair in self.port(server)["allowed_address_pairs"]}

    def add_floating_ip(self, **fields: Any) -> Json:
        fields = {"floating_network_id": self.cloud.external_network_id} | fields
        return self.neutron.create("/floatingips", "floatingip", **fields)

    def floating_ips(self, **query: object) -> list[Json]:
        return self.neutron.list("/floatingips", **query)

    # Servers

    def boot(self, name: str, **fields: Any) -> Server:
        return self.boot_all([name], **fields)[0]

    def boot_all(
        self, names: Sequence[str], *, flavor: str = "m1.small", networks: Sequence[Network | Json] = (), **fields: Any
    ) -> list[Server]:
        """Waits until all are ACTIVE. A network may also be given as Nova takes it: `{"port": ID}`."""
        networks = networks or [self.network]
        nics = [{"uuid": network.id} if isinstance(network, Network) else network for network in networks]
        fields = {"imageRef": self.cloud.image_id, "flavorRef": self._flavors[flavor], "networks": nics} | fields
        ids = [self.nova.create("/servers", "server", name=name, **fields)["id"] for name in names]
        return [_server(self._await_server(server_id, "ACTIVE")) for server_id in ids]

    def stop(self, server: Server) -> None:
        self.act(server, {"os-stop": None}, "SHUTOFF")

    def start(self, server: Server) -> None:
        self.act(server, {"os-start": None}, "ACTIVE")

    def act(self, server: Server, action: Json, then_status: str) -> None:
        self.nova.post(f"/servers/{server.id}/action", action)
        self._await_server(server.id, then_status)

    def delete(self, *servers: Server) -> None:
        """Waits until Nova answers 404."""

        def gone(server: Server) -> bool:
            return self.nova.find(f"/servers/{server.id}") is None

        for server in servers:
            self.nova.delete(f"/servers/{server.id}")
        for server in servers:
            until(f"server {server.name} is gone", partial(gone, server), pause=self.pause)

    @cached_property
    def _flavors(self) -> dict[str, str]:
        return {flavor["name"]: flavor["id"] for flavor in self.nova.list("/flavors")}

    def _await_server(self, server_id: str, status: str) -> Json:
        def reached() -> Json | None:
            server: Json = self.nova.get(f"/servers/{server_id}")["server"]
            if server["status"] == "ERROR":
                raise RuntimeError(f"server {server['name']} failed: {server.get('fault')}")
            return server if server["status"] == status and not server.get("OS-EXT-STS:task_state") else None

        return until(f"server {server_id} is {status}", reached, 300, pause=self.pause)

    @property
    def pause(self) -> float:
        """Seconds between polls: each read costs the real services tens of milliseconds."""
        return 1.0 if self.cloud.is_real else 0.2

    # Load balancers

    def load_balancers(self, **query: object) -> list[Json]:
        return self.octavia.list("/loadbalancers", **query)

    def load_balancer(self, load_balancer_id: str) -> Json:
        """The whole tree, as Octavia's own objects.

        `listeners` (by port, then protocol) and `pools` are complete. Each listener has its `pool`,
        each pool its `members` and `healthmonitor`, the root its `floating_ip`; None where absent.
        """
        tree: Json = self.octavia.get(f"/loadbalancers/{load_balancer_id}")["loadbalancer"]
        pools = {pool["id"]: pool for pool in self.octavia.list("/pools", loadbalancer_id=load_balancer_id)}
        for pool in pools.values():
            pool["members"] = self._members(pool)
            pool["healthmonitor"] = self._monitor(pool)
        listeners = self.octavia.list("/listeners", load_balancer_id=load_balancer_id)
        for listener in listeners:
            listener["pool"] = pools.get(listener["default_pool_id"])
        floating_ips = self.floating_ips(port_id=tree["vip_port_id"]) if tree["vip_port_id"] else []
        return tree | {
            "listeners": sorted(listeners, key=lambda listener: (listener["protocol_port"], listener["protocol"])),
            "pools": list(pools.values()),
            "floating_ip": floating_ips[0] if floating_ips else None,
        }

    def _members(self, pool: Json) -> list[Json]:
        """By address. The pool may have been deleted since it was listed."""
        reply = self.octavia.find(f"/pools/{pool['id']}/members")
        return sorted(reply["members"], key=lambda member: member["address"]) if reply else []

    def _monitor(self, pool: Json) -> Json | None:
        if not pool.get("healthmonitor_id"):
            return None
        reply = self.octavia.find(f"/healthmonitors/{pool['healthmonitor_id']}")
        return reply["healthmonitor"] if reply else None

    def await_active(self, load_balancer_id: str) -> None:
        """For use between a test's own writes to Octavia."""

        def active() -> bool:
            status = self.octavia.get(f"/loadbalancers/{load_balancer_id}")["loadbalancer"]["provisioning_status"]
            assert status == "ACTIVE", status
            return True

        until(f"load balancer {load_balancer_id} is ACTIVE", active, pause=self.pause)

    def behave(self, **changes: object) -> None:
        """Sets `create_delay`, `update_delay`, `delete_delay` (seconds) or `fail_names` (globs).

        On the real cloud this affects this project's load balancers alone.
        """
        self.cloud.behave(self.id, changes)

    def reset_behaviour(self) -> None:
        """Short delays, so that every load balancer is seen pending, and no failures."""
        self.behave(create_delay=0.3, update_delay=0.1, delete_delay=0.1, fail_names=[])

    def force_status(self, resource_id: str, status: str) -> None:
        """Overwrites the provisioning status of a load balancer or of one of its parts."""
        self.cloud.force_status(resource_id, status)

    def leftovers(self) -> list[str]:
        """What Services can leave behind: load balancers, their ports, floating IPs and security groups."""
        groups = self.neutron.list("/security-groups", project_id=self.id)
        ports = self.neutron.list("/ports", project_id=self.id)
        found = [f"load balancer {balancer['name']}" for balancer in self.load_balancers()]
        found += [f"floating IP {floating_ip['floating_ip_address']}" for floating_ip in self.floating_ips()]
        found += [f"security group {group['name']}" for group in groups if group["name"] != "default"]
        found += [f"port {port['name']}" for port in ports if port["name"].startswith(("octavia-lb-", "ovn-lb-"))]
        return found


def _server(server: Json) -> Server:
    return Server(server["id"], server["name"], ipv4=_first_address(server, 4), ipv6=_first_address(server, 6))


def _first_address(server: Json, version: int) -> str:
    for entries in server["addresses"].values():
        for entry in entries:
            if ipaddress.ip_address(entry["addr"]).version == version:
                return str(entry["addr"])
    return ""
