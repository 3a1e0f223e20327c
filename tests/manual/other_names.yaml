# What the pages name that looks like a flag, a key, an annotation or a value of the controller's, and is none.

# Their command lines are not searched for our flags.
programs: [cosign, cargo, docker, git, helm, jq, kubectl, make, openstack, skopeo, tests/python]
flags of other programs: [
  --address, --force-conflicts, --from-file, --hostname, --hostname-override, --node-ip, --port, --provider-id,
  --reuse-values, --set, --take-ownership]
settings of other programs: [cluster.yml, disable-cloud-controller, kubelet-arg, node-name, proxy-url]
keys that the Go controller once had: [node-security-group, use-octavia]
names in Kubernetes: [cloud-config, cloud-controller-manager, cloud-controller-manager-class-only, control-plane,
  kube-node-lease, kube-system, openstack-cloud-controller-manager]
names in OpenStack: [key-manager, port-security, security-group-rules, security-groups]
names of installers and images: [cloud-provider-config, gardener-extension-provider-openstack, openstack-cluster, provider-os]
values of --controllers: [cloud-node, cloud-node-controller, cloud-node-lifecycle, cloud-node-lifecycle-controller,
  node-controller, node-route-controller, route-controller, service-controller, service-lb-controller]
other values: [200-204, backend-ca, dashboard.json, dry-run, host-id, load-balancer-class-only, new-ovn, old-ovn]
crates: [congestion-limiter, kube-leader-election, kube-lease-manager, tower-resilience-adaptive]
examples: [--name, cp-1, occm-east, occm-west, rack-1, team-b, worker-0, worker-1, worker-2]
misspelt on purpose: [cloudConfig.loadbalancer, internal-lbs]
