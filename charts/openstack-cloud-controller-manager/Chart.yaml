apiVersion: v2
name: openstack-cloud-controller-manager
description: Nodes, pod routes and Octavia load balancers for Kubernetes on OpenStack
type: application
version: 0.1.0
appVersion: 0.1.0
