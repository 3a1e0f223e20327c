"""What a new simulator contains: the part of the real lab's seed that tests build on. Addresses are only data."""

from . import keystone, nova
from .neutron import networks
from .state import State


def plant(state: State) -> None:
    keystone.create(state, "domains", {"id": "default", "name": "Default"})
    for role in ("admin", "member", "reader", "load-balancer_member"):
        keystone.create(state, "roles", {"name": role})
    project = keystone.create(state, "projects", {"name": "admin"})
    user = keystone.create(state, "users", {"name": "admin", "password": "lab-password"})
    state.roles[user["id"], project["id"]] = {"admin", "member", "reader"}

    public = networks.add_network(state, project["id"], {"name": "public", "router:external": True})
    subnet = {"name": "public-v4", "ip_version": 4, "cidr": "172.24.0.0/22", "enable_dhcp": False}
    networks.add_subnet(state, project["id"], public, subnet)

    nova.add_flavor(state, {"name": "m1.small", "vcpus": 1, "ram": 2048, "disk": 20})
    nova.add_flavor(state, {"name": "m1.large", "vcpus": 4, "ram": 8192, "disk": 80})
