"""What Octavia does in Neutron: the VIP port, and an amphora's port and security group."""

from ..neutron import common as neutron
from ..neutron import networks, ports, security_groups
from ..state import Json, State, new_id
from ..web import Refusal, Request
from .common import invalid, is_ovn

_SERVICE_PROJECT = "service"


def visible(request: Request, table: str, record_id: str) -> Json:
    try:
        return neutron.get(request, table, record_id)
    except Refusal as refusal:
        raise Refusal(400, f"{neutron.NOUNS[table]} {record_id} not found.") from refusal


def allocate(request: Request, load_balancer: Json) -> None:
    """Fills in the VIP fields, making a port unless the caller brought one."""
    subnet_id = load_balancer["vip_subnet_id"]
    if load_balancer["vip_port_id"]:
        port = visible(request, "ports", load_balancer["vip_port_id"])
        addresses = [fixed for fixed in port["fixed_ips"] if subnet_id in (None, fixed["subnet_id"])]
        addresses = [fixed for fixed in addresses if load_balancer["vip_address"] in (None, fixed["ip_address"])]
        if len(addresses) != 1:
            raise invalid("VIP port's subnet could not be determined. Please specify either a VIP subnet or address.")
        for extra in load_balancer["additional_vips"]:
            addresses += [fixed for fixed in port["fixed_ips"] if fixed["subnet_id"] == extra.get("subnet_id")]
    else:
        port = load_balancer["_port"] = _new_port(request, load_balancer)
        addresses = port["fixed_ips"]
    load_balancer |= {
        "vip_port_id": port["id"],
        "vip_network_id": port["network_id"],
        "vip_subnet_id": addresses[0]["subnet_id"],
        "vip_address": addresses[0]["ip_address"],
        "additional_vips": [fixed | {"port_id": port["id"]} for fixed in addresses[1:]],
    }


def _new_port(request: Request, load_balancer: Json) -> Json:
    state, subnet_id, network_id = request.state, load_balancer["vip_subnet_id"], load_balancer["vip_network_id"]
    if not subnet_id and not network_id:
        raise invalid("VIP must contain one of: vip_port_id, vip_network_id, vip_subnet_id.")
    network = visible(request, "networks", network_id or visible(request, "subnets", subnet_id)["network_id"])
    if subnet_id and subnet_id not in network["subnets"]:
        raise Refusal(400, f"Subnet {subnet_id} not found.")
    if not network["subnets"]:
        raise invalid("Supplied network does not contain a subnet.")
    if not subnet_id and not load_balancer["vip_address"]:
        subnet_id = min(networks.subnets_of(state, network), key=lambda subnet: subnet["ip_version"])["id"]
    wanted = [{"subnet_id": subnet_id, "ip_address": load_balancer["vip_address"]}, *load_balancer["additional_vips"]]
    if any(visible(request, "subnets", e.get("subnet_id", ""))["network_id"] != network["id"] for e in wanted[1:]):
        raise invalid("All VIP subnets must belong to the same network.")
    if len({fixed["subnet_id"] for fixed in wanted}) < len(wanted):
        raise invalid("Duplicate VIP subnet(s) specified. Only one IP can be bound per subnet.")
    identity = load_balancer["id"]
    fields = {"name": f"octavia-lb-{identity}", "device_owner": "Octavia", "admin_state_up": False}
    if is_ovn(load_balancer):
        fields = {"name": f"ovn-lb-vip-{identity}", "device_owner": "ovn-lb:vip"}
    try:
        return ports.create(
            state, load_balancer["project_id"], network, fields | {"device_id": f"lb-{identity}", "fixed_ips": wanted}
        )
    except Refusal as refusal:
        if refusal.kind == "IpAddressAlreadyAllocated":
            raise Refusal(409, f"The VIP IP address is already in use: {refusal.message}") from refusal
        raise


def plug_amphora(state: State, load_balancer: Json) -> None:
    """The owner of the network sees the amphora's port, but not the security group on it."""
    group = security_groups.add_group(state, _SERVICE_PROJECT, {"name": f"lb-{load_balancer['id']}"})
    load_balancer["_group"] = group
    if port := state.tables["ports"].get(load_balancer["vip_port_id"]):
        ports.rewrite(state, port, {"security_groups": [group["id"]]})
    fields = {
        "name": f"octavia-lb-vrrp-{new_id()}",
        "device_id": new_id(),
        "device_owner": "compute:nova",
        "status": "ACTIVE",
        "port_security_enabled": True,
        "security_groups": [group["id"]],
        "fixed_ips": [{"subnet_id": load_balancer["vip_subnet_id"]}],
    }
    port = ports.create(state, _SERVICE_PROJECT, state.tables["networks"][load_balancer["vip_network_id"]], fields)
    port["allowed_address_pairs"] = [{"mac_address": port["mac_address"], "ip_address": load_balancer["vip_address"]}]
    load_balancer["_amphora_port"] = port


def release(state: State, load_balancer: Json) -> None:
    for key in ("_port", "_amphora_port"):
        if (port := load_balancer.pop(key, None)) and port["id"] in state.tables["ports"]:
            ports.remove(state, port)
    if group := load_balancer.pop("_group", None):
        if brought := state.tables["ports"].get(load_balancer["vip_port_id"]):
            ports.rewrite(state, brought, {"security_groups": []})
        security_groups.remove_group(state, group)
