apiVersion: v2
name: openstack-cloud-controller-manager
description: Nodes, pod routes and Octavia load balancers for Kubernetes on OpenStack
type: application
# `make generate` copies these two from Cargo.toml.
version: 0.2.0
appVersion: 0.2.0
