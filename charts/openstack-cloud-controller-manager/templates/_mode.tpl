{{/*
What `mode` changes. A release that runs beside another controller gets names and a port of its own, whatever other
values it is given, so that it can take that controller's values file as it is.
*/}}
{{- define "occm.isDryRun" -}}
{{ if eq (toString .Values.mode) "dry-run" }}yes{{ end }}
{{- end }}

{{- define "occm.isClassOnly" -}}
{{ if eq (toString .Values.mode) "load-balancer-class-only" }}yes{{ end }}
{{- end }}

{{- define "occm.suffix" -}}
{{ if include "occm.isDryRun" . }}-dry-run{{ else if include "occm.isClassOnly" . }}-class-only{{ end }}
{{- end }}

{{- define "occm.port" -}}
{{ if include "occm.isDryRun" . }}10268{{ else if include "occm.isClassOnly" . }}10278{{ else }}10258{{ end }}
{{- end }}

{{- define "occm.lease" -}}
{{ if include "occm.isClassOnly" . }}openstack-load-balancer-class{{ else }}cloud-controller-manager{{ end }}
{{- end }}

{{- define "occm.serviceAccount" -}}
{{ .Values.serviceAccountName }}{{ include "occm.suffix" . }}
{{- end }}

{{/* A Secret that is not the chart's own may well be the other controller's. */}}
{{- define "occm.secretName" -}}
{{ .Values.secret.name | default "cloud-config" }}{{ if .Values.secret.create }}{{ include "occm.suffix" . }}{{ end }}
{{- end }}
