{{- if (.Values.prometheusRule).enabled }}
{{- if not (.Values.serviceMonitor).enabled }}
{{- fail "prometheusRule.enabled needs serviceMonitor.enabled, or there are no metrics to alert on" }}
{{- end }}
{{- $ours := printf "namespace=%q,service=%q" .Release.Namespace (include "occm.name" .) }}
{{- /* For Prometheus to expand. The label is there only with named clouds. */}}
{{- $inCloud := "{{ with $labels.cloud }} in cloud {{ . }}{{ end }}" -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "occm.metadata" (list . (include "occm.name" .) .Release.Namespace .Values.prometheusRule.additionalLabels) }}
spec:
  groups:
    - name: openstack-cloud-controller-manager
      rules:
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
        - alert: OpenStackInventoryIsStale
          expr: cloudprovider_openstack_inventory_age_seconds{ {{- $ours -}} } > 600
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: OpenStack could not be listed{{ $inCloud }} for ten minutes, so drift goes unnoticed.
        - alert: OpenStackNodeHasNoServer
          expr: cloudprovider_openstack_unmatched_nodes{ {{- $ours -}} } > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: A Node matches no server. Its Events say what was tried.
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
{{- end }}
