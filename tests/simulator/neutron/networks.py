"""Networks, subnets and the handing out of addresses."""

from ipaddress import ip_address
from itertools import chain

from ..server import Reply
from ..state import Json, State, new_id, singular
from ..web import Refusal, Request
from .common import (
    answer,
    change,
    check_fields,
    check_quota,
    get_for_write,
    new_record,
    parse_create,
    parse_network,
    routes,
)

# The fields that can be updated, with their defaults.
_NETWORK = {
    "name": "",
    "admin_state_up": True,
    "shared": False,
    "router:external": False,
    "port_security_enabled": True,
    "mtu": 1500,
}
_SUBNET: Json = {
    "name": "",
    "enable_dhcp": True,
    "ipv6_address_mode": None,
    "ipv6_ra_mode": None,
    "dns_nameservers": [],
    "host_routes": [],
}


def add_network(state: State, project_id: str, fields: Json) -> Json:
    return state.add("networks", new_record(project_id, _NETWORK | {"status": "ACTIVE", "subnets": []} | fields))


def add_subnet(state: State, project_id: str, network: Json, fields: Json) -> Json:
    block = parse_network(fields.get("cidr"), "cidr")
    last = block[-2] if block.version == 4 else block[-1]
    derived = {"gateway_ip": str(block[1]), "allocation_pools": [{"start": str(block[2]), "end": str(last)}]}
    fixed = {"network_id": network["id"], "cidr": str(block), "ip_version": block.version, "_block": block}
    subnet = new_record(project_id, _SUBNET | derived | fields | fixed)
    subnet["_pools"] = [(ip_address(pool["start"]), ip_address(pool["end"])) for pool in subnet["allocation_pools"]]
    change(network, {"subnets": [*network["subnets"], subnet["id"]]})
    return state.add("subnets", subnet)


def subnets_of(state: State, network: Json) -> list[Json]:
    return [state.tables["subnets"][subnet_id] for subnet_id in network["subnets"]]


def _free_address(state: State, subnet: Json) -> str | None:
    taken = state.taken_addresses[subnet["id"]]
    for first, last in subnet["_pools"]:
        size = int(last) - int(first) + 1
        # Neutron too picks at random from a window at the start, so no test can count on an order.
        draws = (state.random.randrange(min(size, 1000 + 2 * len(taken))) for _ in range(50))
        for offset in chain(draws, range(size)):
            address = str(first + offset)
            if address not in taken:
                return address
    return None


def _named_address(state: State, subnets: list[Json], text: str) -> Json:
    address = parse_network(text, "ip_address").network_address
    for subnet in subnets:
        if address not in subnet["_block"]:
            continue
        if str(address) in state.taken_addresses[subnet["id"]]:
            message = f"IP address {address} already allocated in subnet {subnet['id']}"
            raise Refusal(409, message, "IpAddressAlreadyAllocated")
        return {"subnet_id": subnet["id"], "ip_address": str(address)}
    message = f"IP address {address} is not a valid IP for any of the subnets on the specified network."
    raise Refusal(400, message, "InvalidIpForNetwork")


def choose_address(state: State, network: Json, wanted: Json, version: int | None = None) -> Json:
    """A free `fixed_ips` entry that agrees with the subnet and address in `wanted`. It is not yet taken."""
    subnets = [subnet for subnet in subnets_of(state, network) if wanted.get("subnet_id") in (None, subnet["id"])]
    if wanted.get("subnet_id") and not subnets:
        message = f"Invalid input for operation: subnet {wanted['subnet_id']} is not on network {network['id']}."
        raise Refusal(400, message, "InvalidInput")
    if wanted.get("ip_address"):
        return _named_address(state, subnets, wanted["ip_address"])
    for subnet in subnets:
        if version not in (None, subnet["ip_version"]):
            continue
        free = _free_address(state, subnet)
        if free:
            return {"subnet_id": subnet["id"], "ip_address": free}
    raise Refusal(409, f"No more IP addresses available on network {network['id']}.", "IpAddressGenerationFailure")


@routes.on("POST", "/v2.0/networks")
def create_network(request: Request) -> Reply:
    project_id, fields = parse_create(request, "networks", _NETWORK)
    if fields.get("router:external") or fields.get("shared"):
        request.require_admin()
    check_quota(request.state, project_id, "networks")
    return answer(201, "networks", add_network(request.state, project_id, fields))


@routes.on("POST", "/v2.0/rbac-policies")
def share_network(request: Request) -> Reply:
    fields = request.payload("rbac_policy")
    if (fields.get("object_type"), fields.get("action")) != ("network", "access_as_shared"):
        raise Refusal(501, "Only the sharing of a network is simulated.")
    network = get_for_write(request, "networks", fields.get("object_id", ""))
    target = fields.get("target_tenant") or fields["target_project"]
    if target in network.get("_shared_with", ()):
        raise Refusal(409, "An RBAC policy already exists with those values.", "DuplicateRbacPolicy")
    if target == "*":
        request.require_admin()
        network["shared"] = True
    network.setdefault("_shared_with", []).append(target)
    return Reply(201, {"rbac_policy": fields | {"id": new_id(), "project_id": request.project_id}})


@routes.on("POST", "/v2.0/subnets")
def create_subnet(request: Request) -> Reply:
    allowed = (*_SUBNET, "network_id", "cidr", "ip_version", "gateway_ip", "allocation_pools")
    project_id, fields = parse_create(request, "subnets", allowed)
    network = get_for_write(request, "networks", fields.get("network_id", ""))
    check_quota(request.state, project_id, "subnets")
    return answer(201, "subnets", add_subnet(request.state, project_id, network, fields))


@routes.on("PUT", "/v2.0/(networks|subnets)/{}")
def update(request: Request, table: str, record_id: str) -> Reply:
    record = get_for_write(request, table, record_id)
    change(record, check_fields(request.payload(singular(table)), _NETWORK if table == "networks" else _SUBNET))
    return answer(200, table, record)


@routes.on("DELETE", "/v2.0/subnets/{}")
def delete_subnet(request: Request, subnet_id: str) -> Reply:
    state = request.state
    subnet = get_for_write(request, "subnets", subnet_id)
    if state.taken_addresses[subnet_id]:
        raise Refusal(409, f"Unable to complete operation on subnet {subnet_id}: ports use it.", "SubnetInUse")
    state.tables["networks"][subnet["network_id"]]["subnets"].remove(subnet_id)
    del state.tables["subnets"][subnet_id]
    return Reply(204)


@routes.on("DELETE", "/v2.0/networks/{}")
def delete_network(request: Request, network_id: str) -> Reply:
    state = request.state
    network = get_for_write(request, "networks", network_id)
    if state.where("ports", network_id=network_id):
        raise Refusal(409, f"Unable to complete operation on network {network_id}: ports use it.", "NetworkInUse")
    for subnet_id in network["subnets"]:
        del state.tables["subnets"][subnet_id]
    del state.tables["networks"][network_id]
    return Reply(204)
