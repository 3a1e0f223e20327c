"""Octavia, with the `amphora` and `ovn` providers. Importing a module registers its routes."""

from . import listeners, load_balancers, members, monitors, pools, queries
from .common import routes

__all__ = ["listeners", "load_balancers", "members", "monitors", "pools", "queries", "routes"]
