{{/* The alert rules, as a YAML list. Each has a paragraph under its own name in docs/guides/troubleshooting.md. */}}
{{- define "occm.alerts" -}}
{{- $ours := printf "namespace=%q,service=%q" .Release.Namespace (include "occm.name" .) }}
{{- /* In the series of a Service or a Secret, `namespace` is that object's own. */}}
{{- $ofAnyNamespace := printf "service=%q" (include "occm.name" .) }}
{{- /* For Prometheus to expand. The label `cloud` is there only with named clouds. */}}
{{- $inCloud := "{{ with $labels.cloud }} in cloud {{ . }}{{ end }}" }}
{{- $service := "Service {{ $labels.namespace }}/{{ $labels.name }}" }}
{{- $node := "Node {{ $labels.node }}" }}
{{- $reason := "{{ $labels.reason }}" }}
- alert: OpenStackControllerHasNoLeader
  expr: absent(cloudprovider_openstack_leader{ {{- $ours -}} } == 1)
  for: 5m
  labels: {severity: critical}
  annotations:
    summary: No controller leads, so new Nodes stay tainted and load balancers do not change.

- alert: OpenStackControllerCannotLogIn
  expr: cloudprovider_openstack_login_ok{ {{- $ours -}} } == 0
  for: 5m
  labels: {severity: critical}
  annotations:
    summary: The login to Keystone fails{{ $inCloud }}. The pod's log has the answer that it got.

- alert: OpenStackAPIIsFailing
  expr: >-
    increase(cloudprovider_openstack_api_calls_total{ {{- $ours -}} ,result="failed"}[5m])
    > ignoring(result) increase(cloudprovider_openstack_api_calls_total{ {{- $ours -}} ,result="served"}[5m])
    and ignoring(result) increase(cloudprovider_openstack_api_calls_total{ {{- $ours -}} ,result="failed"}[5m]) >= 2
  for: 5m
  labels: {severity: critical}
  annotations:
    summary: Most calls to {{ "{{ $labels.api | title }}" }}{{ $inCloud }} fail.

- alert: OpenStackInventoryIsStale
  expr: cloudprovider_openstack_inventory_age_seconds{ {{- $ours -}} } > 600
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: OpenStack could not be listed{{ $inCloud }} for ten minutes, so changes made by hand go unnoticed.

- alert: OpenStackServiceHasNoAddress
  expr: cloudprovider_openstack_service_without_address{ {{- $ofAnyNamespace -}} } > 0
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: {{ $service }} has had no address for ten minutes.

- alert: OpenStackServiceIsNotConfigured
  expr: cloudprovider_openstack_service_not_configured{ {{- $ofAnyNamespace -}} } > 0
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: {{ $service }} has a setting that is not in effect ({{ $reason }}).

- alert: OpenStackServiceIsHeldBack
  expr: cloudprovider_openstack_service_held_back{ {{- $ofAnyNamespace -}} } > 0
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: The load balancer of {{ $service }} is left alone for safety ({{ $reason }}).

- alert: OpenStackLoadBalancerInError
  expr: cloudprovider_openstack_load_balancers{ {{- $ours -}} ,state="ERROR"} > 0
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: A load balancer{{ $inCloud }} is in ERROR. Its Service's conditions say since when.

- alert: OpenStackLoadBalancerStuck
  expr: cloudprovider_openstack_load_balancer_oldest_pending_seconds{ {{- $ours -}} } > 900
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: Octavia{{ $inCloud }} has kept a load balancer pending for a quarter of an hour.

- alert: OpenStackNodeHasNoServer
  expr: cloudprovider_openstack_unmatched_nodes{ {{- $ours -}} } > 0
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: A Node matches no server. Its Events say what was tried.

- alert: OpenStackNodeIsNotInitialised
  expr: cloudprovider_openstack_node_uninitialised{ {{- $ours -}} } > 0
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: {{ $node }} is not initialised, so pods do not start on it.

- alert: OpenStackNodeIsNotRouted
  expr: cloudprovider_openstack_node_not_routed{ {{- $ours -}} } > 0
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: The router has no route to the pods of {{ $node }}.

- alert: OpenStackNodeIsHeldBack
  expr: cloudprovider_openstack_node_held_back{ {{- $ours -}} } > 0
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: {{ $node }} is not deleted or not routed, for safety ({{ $reason }}).

- alert: OpenStackRoutesAreHeldBack
  expr: cloudprovider_openstack_routes_held_back{ {{- $ours -}} } > 0
  for: 30m
  labels: {severity: warning}
  annotations:
    summary: Routes that no Node needs are kept on router {{ "{{ $labels.router }}" }} for safety.

- alert: OpenStackQuotaIsNearlyUsed
  expr: cloudprovider_openstack_quota_used{ {{- $ours -}} } / (cloudprovider_openstack_quota_limit{ {{- $ours -}} } > 0) >= 0.9
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: The quota for {{ "{{ $labels.resource }}" }}{{ $inCloud }} is used to {{ "{{ $value | humanizePercentage }}" }}.

- alert: OpenStackCredentialExpiresSoon
  expr: min without(instance, pod) (cloudprovider_openstack_credential_expiry_timestamp_seconds{ {{- $ours -}} }) - time() < 14 * 86400
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: The application credential{{ $inCloud }} expires within two weeks.

- alert: OpenStackCertificateExpiresSoon
  expr: cloudprovider_openstack_certificate_expiry_timestamp_seconds{ {{- $ofAnyNamespace -}} } - time() < 7 * 86400
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: The certificate in Secret {{ "{{ $labels.namespace }}/{{ $labels.secret }}" }} expires within a week.
{{- end }}
