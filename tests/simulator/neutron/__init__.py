"""Neutron. Importing a module registers its routes."""

from . import floating_ips, networks, ports, queries, routers, security_groups, trunks
from .common import routes

__all__ = ["floating_ips", "networks", "ports", "queries", "routers", "routes", "security_groups", "trunks"]
