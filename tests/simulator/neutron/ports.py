"""Ports, with their addresses, allowed address pairs and security groups."""

from ..server import Reply
from ..state import Json, State
from ..web import Refusal, Request
from . import networks, security_groups
from .common import (
    bad_request,
    change,
    check_fields,
    check_quota,
    get,
    get_for_write,
    new_record,
    parse_create,
    parse_network,
    routes,
    view,
)

# The fields of a floating IP that is on no port.
DETACHED = {"port_id": None, "fixed_ip_address": None, "router_id": None, "port_details": None}
_WRITABLE = [
    "name",
    "admin_state_up",
    "device_id",
    "device_owner",
    "fixed_ips",
    "mac_address",
    "allowed_address_pairs",
    "security_groups",
    "port_security_enabled",
]


def create(state: State, project_id: str, network: Json, fields: Json) -> Json:
    if project_id:
        check_quota(state, project_id, "ports")
    secured = fields.get("port_security_enabled", network["port_security_enabled"])
    defaults = {
        "name": "",
        "network_id": network["id"],
        "status": "DOWN",
        "admin_state_up": True,
        "mac_address": "fa:16:3e:" + state.random.randbytes(3).hex(":"),
        "device_id": "",
        "device_owner": "",
        "port_security_enabled": secured,
        "allowed_address_pairs": [],
        "security_groups": [],
    }
    port = new_record(project_id, defaults | fields)
    if secured and "security_groups" not in fields:
        port["security_groups"] = [security_groups.default_group(state, project_id)["id"]]
    port["allowed_address_pairs"] = _pairs(state, port, port["allowed_address_pairs"])
    _check_security(port)
    if "fixed_ips" in fields:
        port["fixed_ips"] = [networks.choose_address(state, network, wanted) for wanted in fields["fixed_ips"]]
    else:
        versions = sorted({subnet["ip_version"] for subnet in networks.subnets_of(state, network)})
        port["fixed_ips"] = [networks.choose_address(state, network, {}, version) for version in versions]
    _index(state, port)
    return state.add("ports", port)


def fixed_ips_of_device(state: State, device_id: str) -> list[Json]:
    fixed_ips = []
    for port in state.ports_of_device[device_id].values():
        fixed_ips += port["fixed_ips"]
    return fixed_ips


def _index(state: State, port: Json) -> None:
    state.ports_of_device[port["device_id"]][port["id"]] = port
    for fixed in port["fixed_ips"]:
        state.taken_addresses[fixed["subnet_id"]].add(fixed["ip_address"])


def _unindex(state: State, port: Json) -> None:
    del state.ports_of_device[port["device_id"]][port["id"]]
    for fixed in port["fixed_ips"]:
        state.taken_addresses[fixed["subnet_id"]].discard(fixed["ip_address"])


def rewrite(state: State, port: Json, changes: Json) -> None:
    _unindex(state, port)
    change(port, changes)
    _index(state, port)


def bind(state: State, port: Json, device_id: str, owner: str, status: str) -> None:
    rewrite(state, port, {"device_id": device_id, "device_owner": owner, "status": status})


def remove(state: State, port: Json) -> None:
    if "trunk_details" in port:
        raise Refusal(409, f"Port {port['id']} is currently a parent port for a trunk.", "PortInUseAsTrunkParent")
    for floating_ip in state.floating_ips_of_port.pop(port["id"], {}).values():
        change(floating_ip, DETACHED)
    _unindex(state, port)
    del state.tables["ports"][port["id"]]


def _pairs(state: State, port: Json, given: list[Json] | None) -> list[Json]:
    if given and "allowed-address-pairs" in state.behaviour.missing_extensions:
        raise bad_request("Unrecognized attribute(s) 'allowed_address_pairs'")
    most = state.behaviour.max_address_pairs
    if len(given or []) > most:
        message = f"The number of allowed address pair exceeds the maximum {most}."
        raise Refusal(400, message, "AllowedAddressPairExhausted")
    pairs: list[Json] = []
    for wanted in given or []:
        check_fields(wanted, ("ip_address", "mac_address"))
        parse_network(wanted.get("ip_address"), "allowed_address_pairs")
        pair = {"mac_address": wanted.get("mac_address", port["mac_address"]), "ip_address": wanted["ip_address"]}
        if pair in pairs:
            raise Refusal(400, f"Request contains duplicate address pair: {pair}.", "DuplicateAddressPairInRequest")
        pairs.append(pair)
    return pairs


def _check_security(port: Json) -> None:
    if not port["port_security_enabled"] and port["allowed_address_pairs"]:
        message = "Port Security must be enabled in order to have allowed address pairs on a port."
        raise Refusal(409, message, "AddressPairAndPortSecurityRequired")
    if not port["port_security_enabled"] and port["security_groups"]:
        message = "Port security must be enabled and port must have an IP address in order to use security groups."
        raise Refusal(400, message, "PortSecurityAndIPRequiredForSecurityGroups")


def _groups(request: Request, group_ids: list[str] | None) -> list[str]:
    return sorted({get(request, "security_groups", group_id)["id"] for group_id in group_ids or []})


def _check_policy(request: Request, verb: str, network: Json, fields: Json) -> None:
    """Only the network's owner may set these, even on a port of the caller's own."""
    for key in ("allowed_address_pairs", "port_security_enabled"):
        if key in fields and not request.owns(network):
            message = f"(rule:{verb}_port and rule:{verb}_port:{key}) is disallowed by policy"
            raise Refusal(403, message, "PolicyNotAuthorized")


@routes.on("POST", "/v2.0/ports")
def create_port(request: Request) -> Reply:
    project_id, fields = parse_create(request, "ports", (*_WRITABLE, "network_id"))
    network = get(request, "networks", fields.get("network_id", ""))
    _check_policy(request, "create", network, fields)
    if "security_groups" in fields:
        fields["security_groups"] = _groups(request, fields["security_groups"])
    return Reply(201, {"port": view(request, create(request.state, project_id, network, fields))})


@routes.on("PUT", "/v2.0/ports/{}")
def update_port(request: Request, port_id: str) -> Reply:
    state = request.state
    port = get_for_write(request, "ports", port_id)
    changes = check_fields(request.payload("port"), _WRITABLE)
    network = state.tables["networks"][port["network_id"]]
    _check_policy(request, "update", network, changes)
    if "allowed_address_pairs" in changes:
        changes["allowed_address_pairs"] = _pairs(state, port, changes["allowed_address_pairs"])
    if "security_groups" in changes:
        changes["security_groups"] = _groups(request, changes["security_groups"])
    if "fixed_ips" in changes:
        kept = {fixed["ip_address"]: fixed for fixed in port["fixed_ips"]}
        changes["fixed_ips"] = [
            kept.get(wanted.get("ip_address")) or networks.choose_address(state, network, wanted)
            for wanted in changes["fixed_ips"]
        ]
    _check_security(port | changes)
    rewrite(state, port, changes)
    return Reply(200, {"port": view(request, port)})


@routes.on("DELETE", "/v2.0/ports/{}")
def delete_port(request: Request, port_id: str) -> Reply:
    port = get_for_write(request, "ports", port_id)
    if port["device_owner"].startswith("network:"):
        raise Refusal(409, f"Port {port_id} cannot be deleted directly via the port API.", "ServicePortInUse")
    remove(request.state, port)
    return Reply(204)
