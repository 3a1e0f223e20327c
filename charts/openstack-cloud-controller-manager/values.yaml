# Every value of the Go controller's chart means the same here. A value that would have no effect is refused.
# `make generate` writes the table in README.md from the comments that begin with two hyphens.

# -- With `dry-run` or `load-balancer-class-only`, the release is a trial that runs beside another controller. Its
# objects then have the suffix `-dry-run` or `-class-only`, and its port is 10268 or 10278 in place of 10258.
mode: normal

image:
  # -- The repository to which you have pushed the image.
  repository: localhost/openstack-cloud-controller-manager
  # -- The image's tag. Empty means the chart's version.
  tag: ""
  # -- The image's digest, as `sha256:...`. It is used in place of the tag.
  digest: ""
  # -- The container's `imagePullPolicy`.
  pullPolicy: ""
# -- Secrets for pulling the image.
imagePullSecrets: []

cluster:
  # -- Part of every load balancer's name. When you replace the Go controller, keep the name that it had.
  name: kubernetes
# -- The pod network, such as `10.244.0.0/16,fd00:10:244::/56`. It is required if cloud.conf has `[Route] router-id`.
clusterCIDR: ""

# cloud.conf

secret:
  # -- Mounts the Secret with cloud.conf at `/etc/config`.
  enabled: true
  # -- With `false`, you make the Secret yourself. Then `cloudConfig`, `cloudConfigContents`, `applicationCredential`,
  # `caBundle` and the sections in `clouds` must stay empty.
  create: true
  # -- The Secret's name.
  name: cloud-config
  # -- The key in the Secret that holds cloud.conf.
  key: cloud.conf

cloudConfig:
  # -- The keys of `[Global]`, such as `{auth-url: "https://keystone.example:5000/v3", region: RegionOne}`.
  global: {}
  # -- The keys of `[Networking]`. In any section a list repeats its key, as in `{internal-network-name: [a, b]}`.
  networking: {}
  # -- The keys of `[LoadBalancer]`.
  loadBalancer: {}
  # -- One `[LoadBalancerClass "NAME"]` for each entry, such as `{office: {floating-subnet-id: ID}}`.
  loadBalancerClasses: {}
  # -- The keys of `[BlockStorage]`, for a Cinder CSI driver that reads the same Secret.
  blockStorage: {}
  # -- The keys of `[Metadata]`.
  metadata: {}
  # -- The keys of `[Route]`.
  route: {}
# -- The whole of cloud.conf as text, in place of `cloudConfig`.
cloudConfigContents: ""
applicationCredential:
  # -- The id of an application credential. It is added to `[Global]`.
  id: ""
  # -- That credential's secret.
  secret: ""
# -- PEM certificates against which OpenStack's endpoints are verified, in place of the image's CA roots.
caBundle: ""

# -- Further regions or projects, by name. The keys of an entry are described below the table.
clouds: {}

# What runs, and with which permissions

# -- The controllers that run. The chart grants only the permissions that these need.
enabledControllers:
  - cloud-node
  - cloud-node-lifecycle
  - route
  - service
# -- The value of `--v`.
logVerbosityLevel: 2
# -- Further flags, as [one string with a line for each](#further-flags). It is expanded as a template, and placed after
# the chart's own flags.
controllerExtraArgs: ""

rbac:
  # -- Lets Services have pods as their members, and pods have the readiness gate. It grants `list` and `watch` on
  # EndpointSlices and pods, and `patch` on the status of pods. The `ovn` provider needs the EndpointSlices too, so the
  # chart grants those by itself when its own cloud.conf has `lb-provider=ovn`.
  podMembers: false
  # -- Lets Services name TLS Secrets. It grants `get`, `list` and `watch` on the Secrets of all namespaces.
  tlsSecrets: false
  credentialsSecret:
    # -- The Secret that cloud.conf names with `secret-name`. Set it only if cloud.conf is in a Secret of your own,
    # which the chart cannot read.
    name: ""
    # -- That Secret's namespace.
    namespace: ""
  # -- Further rules for the ClusterRole.
  extraRules: []
# -- The name of the ClusterRole and of its binding.
clusterRoleName: system:cloud-controller-manager
# -- The name of the ServiceAccount.
serviceAccountName: cloud-controller-manager

# Where it runs

# -- The default entry selects any Node with the role `control-plane`, `controlplane` or `master`, whatever the label's
# value. Set that entry to `null` to drop it. Other entries must match exactly.
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
# -- No Node is initialised until this pod runs, so by default it tolerates every taint.
tolerations:
  - operator: Exists
# -- The pod's priority class.
priorityClassName: system-node-critical
# -- With `false` the pod needs the pod network, which often waits for the Nodes to be initialised. That suits a
# cluster in which this controller only makes load balancers.
hostNetwork: true
# -- The default is the Node's resolver, because cluster DNS cannot start before the Nodes are initialised.
dnsPolicy: Default
# -- Entries for the pod's `/etc/hosts`.
hostAliases: []

# The pod

# -- Empty means requests of 10m CPU and 32Mi of memory, and no limits.
resources: {}
# -- Empty means a probe of `/livez`. That default is left out if `controllerExtraArgs` changes the controller's port or
# address, or turns the port off.
livenessProbe: {}
# -- Empty means a probe of `/readyz`, which is left out in the same cases.
readinessProbe: {}
# -- The pod's `securityContext`.
podSecurityContext:
  runAsUser: 1001
  seccompProfile:
    type: RuntimeDefault
# -- The container's `securityContext`.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
# -- Environment variables, such as `HTTPS_PROXY`.
extraEnv: []
# -- Init containers.
extraInitContainers: []
# -- Further volumes. The Go controller's chart also mounts the host's `/etc/kubernetes/pki` and FlexVolume directory.
# This chart mounts one of them only if cloud.conf, a flag, a variable or a mount in your values names it.
extraVolumes: []
# -- Further mounts for the container.
extraVolumeMounts: []
# -- Annotations for the pod.
podAnnotations: {}
# -- Labels for the pod.
podLabels: {}
# -- Annotations for every object of the release.
commonAnnotations: {}
# -- The DaemonSet's name, in place of the chart's. A parent chart's alias replaces the chart's name too.
nameOverride: ""

# Monitoring, through the Prometheus Operator

serviceMonitor:
  # -- Makes a ServiceMonitor, and opens the controller's port on all of the pod's addresses. Prometheus needs a token
  # that may `get` the URL `/metrics`.
  enabled: false
  # -- Labels for the ServiceMonitor.
  additionalLabels: {}
prometheusRule:
  # -- Makes a PrometheusRule with the alerts. It needs `serviceMonitor.enabled`.
  enabled: false
  # -- Labels for the PrometheusRule.
  additionalLabels: {}
  # -- The full URL at which your team reads docs/guides/troubleshooting.md. Each alert then links to its paragraph.
  runbookURL: ""
dashboard:
  # -- Makes a ConfigMap with a dashboard, for Grafana's sidecar to load.
  enabled: false
  # -- The ConfigMap's namespace. Empty means that of the release.
  namespace: ""
  # -- The ConfigMap's labels. Empty means `grafana_dashboard: "1"`.
  labels: {}

# Several teams in one cluster

admissionPolicy:
  # -- Makes a ValidatingAdmissionPolicy for Services, which needs Kubernetes 1.30. In the lists below, `"*"` stands
  # for every namespace.
  enabled: false
  # -- The namespaces that may have public addresses, and may name an address, a port, a subnet, a certificate or a
  # load balancer of the project.
  trustedNamespaces: [kube-system]
  # -- The namespaces that may have public addresses.
  publicNamespaces: []
  # -- The namespaces that may have IPv6 addresses, besides those of the two lists above. Use `["*"]` if your IPv6
  # subnets cannot be reached from outside.
  ipv6Namespaces: []
  # -- For each entry of `clouds`, the namespaces that may have load balancers there, such as `{west: [shop]}`.
  cloudNamespaces: {}
  # -- Users to whom the policy does not apply, such as the account that restores backups.
  exemptUsers: []
  # -- With `[Warn, Audit]` the policy refuses nothing, so that you can try it.
  validationActions: [Deny]
