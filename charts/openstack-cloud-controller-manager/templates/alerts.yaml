{{- if (.Values.prometheusRule).enabled }}
{{- if not (.Values.serviceMonitor).enabled }}
{{- fail "prometheusRule.enabled needs serviceMonitor.enabled, or there are no metrics to alert on" }}
{{- end }}
{{- if include "occm.isDryRun" . }}
{{- fail "a dry run never leads, so it has nothing to alert on: set prometheusRule.enabled=false" }}
{{- end }}
{{- $guide := .Values.prometheusRule.runbookURL | default "" }}
{{- $rules := include "occm.alerts" . | fromYamlArray }}
{{- range $rules }}
  {{- $_ := set .annotations "description" (print "The paragraph " .alert " in the controller's docs/guides/troubleshooting.md says what to do.") }}
  {{- /* Alertmanager can make no link of a relative path. */}}
  {{- if contains "://" $guide }}
    {{- $_ := set .annotations "runbook_url" (print $guide "#" (lower .alert)) }}
  {{- end }}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "occm.metadata" (list . (include "occm.name" .) .Release.Namespace .Values.prometheusRule.additionalLabels) }}
spec:
  groups:
    - name: openstack-cloud-controller-manager
      rules: {{- toYaml $rules | nindent 8 }}
{{- end }}
