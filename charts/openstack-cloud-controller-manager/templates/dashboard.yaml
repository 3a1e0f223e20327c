{{- if (.Values.dashboard).enabled }}
{{- $labels := .Values.dashboard.labels | default (dict "grafana_dashboard" "1") -}}
apiVersion: v1
kind: ConfigMap
{{ include "occm.metadata" (list . (print (include "occm.name" .) "-dashboard") (.Values.dashboard.namespace | default .Release.Namespace) $labels) }}
data:
  openstack-cloud-controller-manager.json: {{ .Files.Get "dashboard.json" | quote }}
{{- end }}
