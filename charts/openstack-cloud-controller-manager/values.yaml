# Every value of the Go controller's chart means the same here. A value that would have no effect is refused.

# With dry-run or load-balancer-class-only, the release runs beside another controller. Its objects then have the
# suffix -dry-run or -class-only, and its port is 10268 or 10278 in place of 10258.
mode: normal

image:
  # No image is published. Build one from the Dockerfile, push it, and name it here.
  repository: localhost/openstack-cloud-controller-manager
  # Empty means the chart's appVersion.
  tag: ""
  # `sha256:...`. Wins over the tag.
  digest: ""
  pullPolicy: ""
imagePullSecrets: []

cluster:
  # Part of every load balancer's name. When replacing the Go controller, keep its value.
  name: kubernetes
# The pod network, such as `10.244.0.0/16,fd00:10:244::/56`. Routes need it.
clusterCIDR: ""

# --- cloud.conf ---

secret:
  # Mounts the Secret at /etc/config.
  enabled: true
  # With false, the Secret is yours, and the four values below `secret` and the sections of `clouds` must stay empty.
  create: true
  name: cloud-config
  # The key in the Secret that holds cloud.conf.
  key: cloud.conf

# Sections of cloud.conf. A list repeats its key.
cloudConfig:
  global: {}
  #  auth-url: https://keystone.example:5000/v3
  #  region: RegionOne
  networking: {}
  #  internal-network-name: [cluster, storage]
  loadBalancer: {}
  # One [LoadBalancerClass "NAME"] section for each entry.
  loadBalancerClasses: {}
  #  office: {floating-subnet-id: ID}
  blockStorage: {}
  metadata: {}
  route: {}
# The whole of cloud.conf, as text. Wins over cloudConfig.
cloudConfigContents: ""
# Added to [Global], whichever of the two above is used.
applicationCredential:
  id: ""
  secret: ""
# PEM certificates that OpenStack's endpoints are verified against, in place of the image's roots.
caBundle: ""

# Further regions or projects, by name. Each entry is enabled with --cloud-name, and its sections are added to
# cloudConfig or cloudConfigContents. With any entry here, no cloud's new credential or CA restarts the pods.
clouds: {}
#  west:
#    # [Global "west"], and likewise networking, loadBalancer, loadBalancerClasses, metadata and route.
#    global: {auth-url: https://keystone.west.example:5000/v3, region: RegionTwo}
#    route: {router-id: ID}
#    applicationCredential: {id: ID, secret: SECRET}
#    caBundle: ""
#    # As rbac.credentialsSecret, for a secret-name in [Global "west"].
#    credentialsSecret: {name: "", namespace: ""}
#    # False keeps the sections and leaves out the flag.
#    enabled: true
#  # Enables the sections that cloudConfigContents or your own Secret has. A null entry counts as removed.
#  east: {enabled: true}

# --- What runs, and with which permissions ---

enabledControllers:
  - cloud-node
  - cloud-node-lifecycle
  - route
  - service
logVerbosityLevel: 2
# A string of YAML list lines, expanded as a template and placed after the chart's own arguments.
controllerExtraArgs: ""
# controllerExtraArgs: |-
#   - --cloud-resync-period=2m

# Permissions follow enabledControllers, controllerExtraArgs, serviceMonitor and these.
rbac:
  # Lets Services have pods as their members, and pods the readiness gate: list and watch on
  # EndpointSlices and pods, and patch on pods/status. EndpointSlices are granted anyway if the
  # chart sees lb-provider=ovn, whose Local Services need them.
  podMembers: false
  # Lets Services name TLS Secrets: get, list and watch on the Secrets of all namespaces.
  tlsSecrets: false
  # The Secret that cloud.conf names with secret-name and secret-namespace. Needed only
  # when the chart cannot see that for itself, as with secret.create=false.
  credentialsSecret:
    name: ""
    namespace: ""
  # Further rules for the ClusterRole.
  extraRules: []
clusterRoleName: system:cloud-controller-manager
serviceAccountName: cloud-controller-manager

# --- Where it runs ---

# This one entry, with an empty value, stands for any distribution's control plane: a Node with the
# role control-plane, controlplane or master, whatever the label's value. Set it to null to drop it.
# Other entries must match exactly.
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
# Until this pod runs, no Node is initialised, so no taint may keep it away.
tolerations:
  - operator: Exists
priorityClassName: system-node-critical
# With false, the pod needs the pod network, which often waits for the Nodes to be initialised.
# That suits a cluster in which this controller only makes load balancers.
hostNetwork: true
# The node's resolver: cluster DNS cannot start before the Nodes are initialised.
dnsPolicy: Default
hostAliases: []

# --- The pod ---

# Empty means requests of 10m CPU and 32Mi of memory, and no limits.
# Settled at 100 Nodes and 20 Services, an unoptimised build used 9m and a heap of 16 MiB.
resources: {}
# Empty means /livez and /readyz on port 10258. Those two are left out when
# controllerExtraArgs moves the endpoint or closes these paths.
livenessProbe: {}
readinessProbe: {}
podSecurityContext:
  runAsUser: 1001
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
extraEnv: []
extraInitContainers: []
# The Go chart's default volumes, k8s-certs and flexvolume-dir, are added only if other values rely on them.
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}
commonAnnotations: {}
nameOverride: ""

# --- Monitoring, through the Prometheus Operator ---

serviceMonitor:
  # Also opens port 10258 on all of the pod's addresses. /metrics needs a token that may get it.
  enabled: false
  additionalLabels: {}
# Alert rules. They need serviceMonitor.enabled.
prometheusRule:
  enabled: false
  additionalLabels: {}
  # The full URL at which your team reads docs/guides/troubleshooting.md. Each alert then links to its paragraph there.
  runbookURL: ""
# A ConfigMap with a Grafana dashboard, for Grafana's sidecar to load.
dashboard:
  enabled: false
  # Empty means the release's namespace.
  namespace: ""
  # Empty means grafana_dashboard: "1".
  labels: {}

# --- Shared clusters ---

# A ValidatingAdmissionPolicy for Services, which needs Kubernetes 1.30. "*" stands for every namespace.
admissionPolicy:
  enabled: false
  # May name an address, a port, a subnet, a certificate or a load balancer of the project, and have public addresses.
  trustedNamespaces: [kube-system]
  # May have public addresses.
  publicNamespaces: []
  # May have IPv6 addresses, as the two lists above may. Use ["*"] if your IPv6 subnets cannot be reached from outside.
  ipv6Namespaces: []
  # For each named cloud, the namespaces that may have load balancers there, such as {west: [shop]}.
  cloudNamespaces: {}
  # Users to whom it does not apply, such as the account that restores backups.
  exemptUsers: []
  # [Warn, Audit] tries the policy out, and refuses nothing.
  validationActions: [Deny]
