"""What a new simulator contains: the part of the real lab's seed that tests build on. Addresses are only data."""

from . import nova
from .keystone import admin
from .neutron import networks
from .state import State

PUBLIC_CIDR = "172.24.0.0/22"


def populate(state: State, public_cidr: str) -> None:
    admin.create(state, "domains", {"id": "default", "name": "Default"})
    for role in ("admin", "member", "reader", "load-balancer_member"):
        admin.create(state, "roles", {"name": role})
    project = admin.create(state, "projects", {"name": "admin"})
    user = admin.create(state, "users", {"name": "admin", "password": "lab-password"})
    state.roles[user["id"], project["id"]] = {"admin", "member", "reader"}
    _populate_region(state, project["id"], public_cidr)


def add_region(state: State, name: str, public_cidr: str) -> State:
    [project] = state.where("projects", name="admin", domain_id="default")
    region = state.add_region(name)
    _populate_region(region, project["id"], public_cidr)
    return region


def _populate_region(state: State, admin_project_id: str, public_cidr: str) -> None:
    public = networks.add_network(state, admin_project_id, {"name": "public", "router:external": True})
    subnet = {"name": "public-v4", "ip_version": 4, "cidr": public_cidr, "enable_dhcp": False}
    networks.add_subnet(state, admin_project_id, public, subnet)

    nova.add_flavor(state, {"name": "m1.small", "vcpus": 1, "ram": 2048, "disk": 20})
    nova.add_flavor(state, {"name": "m1.large", "vcpus": 4, "ram": 8192, "disk": 80})
