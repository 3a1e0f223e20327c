# What each installer gives the controller, as read in its source. The values are examples, and `$name` is the
# scenario's. The harness sets the flags for the provider, cloud.conf, the kubeconfig, the address and the port.
# `role` is a key of ROLES in test_installers.py.

# kubernetes-sigs/kubespray: roles/kubernetes-apps/external_cloud_controller/openstack
Kubespray:
  role: the Go controller's
  cluster name: cluster.local
  flags: [--v=1, --use-service-account-credentials=true]
  cloud.conf:
    Global:
      auth-url: $auth_url
      region: $region
      username: $user
      password: $password
      tenant-id: $project_id
      tenant-name: $project
      domain-name: Default
      ca-file: $ca_file
    LoadBalancer:
      subnet-id: $subnet_id
      floating-network-id: $external_network_id
      lb-provider: octavia
      use-octavia: true
      create-monitor: "False"
      monitor-delay: 1m
      monitor-timeout: 30s
      monitor-max-retries: 3
      manage-security-groups: "False"
      internal-lb: "False"
    Networking: {ipv6-support-disabled: false}
    Metadata: {search-order: "configDrive,metadataService"}

# gardener/gardener-extension-provider-openstack: charts/internal
Gardener:
  role: everything
  cluster name: shoot--team--production
  flags:
    - --v=2
    - --use-service-account-credentials
    - --leader-elect=true
    - --allocate-node-cidrs=true
    - --configure-cloud-routes=true
    - --cluster-cidr=10.128.0.0/11
    - --concurrent-service-syncs=10
    - --user-agent=$project
    - --authentication-kubeconfig=$kubeconfig
    - --authorization-kubeconfig=$kubeconfig
    - --tls-cert-file=$certificate
    - --tls-private-key-file=$key
    - --tls-cipher-suites=TLS_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
  cloud.conf:
    Global: {auth-url: $auth_url, username: $user, password: $password, tenant-name: $project, domain-name: Default}
    LoadBalancer:
      subnet-id: $subnet_id
      floating-network-id: $external_network_id
      lb-provider: amphora
      lb-version: v2
      use-octavia: true
      create-monitor: true
      monitor-delay: 60s
      monitor-timeout: 30s
      monitor-max-retries: 5
    Networking: {internal-network-name: $network}
    Route: {router-id: $router_id}
    Metadata: {request-timeout: 180s}

# openstack/magnum: magnum/drivers/common/templates/kubernetes/fragments
Magnum with Heat:
  role: the Go controller's, without services/status
  cluster name: 5d12f6fd-a196-4bf0-ae4c-1f639a523a52
  flags: [--v=2, --use-service-account-credentials=true]
  cloud.conf:
    Global:
      auth-url: $auth_url
      region: $region
      user-id: $trustee_id
      password: $password
      trust-id: $trust_id
      ca-file: $ca_file
    LoadBalancer:
      subnet-id: $subnet_id
      floating-network-id: $external_network_id
      lb-provider: amphora
      lb-method: ROUND_ROBIN
      use-octavia: "True"
      create-monitor: "True"
      monitor-delay: 1m
      monitor-timeout: 30s
      monitor-max-retries: 3
    BlockStorage: {bs-version: v2}
    Networking: {internal-network-name: $network}

# vexxhost/magnum-cluster-api, which renders the Go controller's chart
Magnum with k8s_cluster_api:
  role: the Go controller's
  cluster name: 5d12f6fd-a196-4bf0-ae4c-1f639a523a52
  flags: &of-the-go-chart
    - --v=2
    - --use-service-account-credentials=false
    - --controllers=cloud-node,cloud-node-lifecycle,route,service
  cloud.conf:
    Global:
      auth-url: $auth_url
      region: $region
      application-credential-id: $credential_id
      application-credential-secret: $credential_secret
      tls-insecure: false
      ca-file: $ca_file
    LoadBalancer: {lb-provider: amphora, lb-method: ROUND_ROBIN, create-monitor: "True"}

# azimuth-cloud/capi-helm-charts: charts/cluster-addons, which installs the Go controller's chart
Magnum with k8s_capi_helm:
  role: the Go controller's
  cluster name: production
  flags: *of-the-go-chart
  cloud.conf:
    Global: {use-clouds: true, clouds-file: $clouds_file, cloud: openstack, ca-file: $ca_file}
    LoadBalancer: {floating-network-id: $external_network_id}
    Networking: {internal-network-name: $network}
