"""Keystone, Nova, Neutron, Octavia, Placement, Glance and Barbican, as processes on loopback."""
