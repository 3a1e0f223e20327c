"""A stateful stand-in for Keystone, Nova, Neutron, Octavia and Barbican. See README.md beside this file."""
