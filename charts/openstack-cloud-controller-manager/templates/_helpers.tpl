{{/* Names and selectors equal those of the Go controller's chart, so that either can replace the other in place. */}}

{{- define "occm.name" -}}
{{- $suffix := include "occm.suffix" . -}}
{{ .Values.nameOverride | default .Chart.Name | trunc (sub 63 (len $suffix) | int) | trimSuffix "-" }}{{ $suffix }}
{{- end }}

{{- define "occm.chart" -}}
{{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "occm.podSelector" -}}
{{ dict "app" (include "occm.name" .) "component" "controllermanager" "release" .Release.Name | toYaml }}
{{- end }}

{{/* Takes (list $ name namespace extraLabels). Cluster-wide objects have an empty namespace. */}}
{{- define "occm.metadata" -}}
{{- $root := index . 0 -}}
{{- $labels := dict
  "app.kubernetes.io/name" (include "occm.name" $root)
  "app.kubernetes.io/instance" $root.Release.Name
  "app.kubernetes.io/version" $root.Chart.AppVersion
  "app.kubernetes.io/managed-by" $root.Release.Service
  "helm.sh/chart" (include "occm.chart" $root) -}}
metadata:
  name: {{ index . 1 | quote }}
  {{- with index . 2 }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- mergeOverwrite $labels (index . 3 | default dict) | toYaml | nindent 4 }}
  {{- with $root.Values.commonAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- define "occm.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ include "occm.text" (list "image.tag" (.tag | default $.Chart.AppVersion)) }}{{ end }}
{{- end }}
{{- end }}

{{/*
Takes (list name value). Helm reads every number as a float, so it would print a million as 1e+06 and 1.10 as 1.1,
and it rounds a long number.
*/}}
{{- define "occm.text" -}}
{{- $value := index . 1 }}
{{- $isNumber := kindIs "float64" $value }}
{{- if and $isNumber (or (ge $value 1e15) (le $value -1e15) (ne (floor $value) $value)) }}
  {{- fail (printf "%s is a number that Helm may have changed: put it in quotes" (index . 0)) }}
{{- end -}}
{{ if $isNumber }}{{ int64 $value }}{{ else }}{{ $value }}{{ end }}
{{- end }}

{{- define "occm.extraArgs" -}}
{{ with .Values.controllerExtraArgs }}{{ tpl . $ | trim }}{{ end }}
{{- end }}

{{/* The extra arguments on one line, without YAML's quotes and comments, for finding a flag in them. */}}
{{- define "occm.extraFlags" -}}
{{ include "occm.extraArgs" . | fromYamlArray | join " " | replace "_" "-" }}
{{- end }}

{{/* Not empty on the host's network. Values that were kept from an earlier release lack the key. */}}
{{- define "occm.onHostNetwork" -}}
{{ if ne (toString .Values.hostNetwork) "false" }}yes{{ end }}
{{- end }}

{{/* Not empty while the kubelet can reach the health paths on the chart's port without logging in. */}}
{{- define "occm.canProbe" -}}
{{- $reachable := include "occm.onHostNetwork" . | empty | ternary "0\\.0\\.0\\.0" "0\\.0\\.0\\.0|127\\.0\\.0\\.1" -}}
{{- $usual := printf "--bind-address[= ](%s)( |$)|--secure-port[= ]%s( |$)" $reachable (include "occm.port" .) -}}
{{- $flags := regexReplaceAll $usual (include "occm.extraFlags" .) "" -}}
{{ if not (regexMatch "--(bind-address|secure-port|authorization-always-allow-paths)" $flags) }}yes{{ end }}
{{- end }}

{{/* Takes (list $ path). On the host's network, the pod has no address until it has initialised its own Node. */}}
{{- define "occm.probe" -}}
httpGet:
  scheme: HTTPS
  {{- if include "occm.onHostNetwork" (index . 0) }}
  host: 127.0.0.1
  {{- end }}
  port: {{ include "occm.port" (index . 0) }}
  path: {{ index . 1 }}
periodSeconds: 10
timeoutSeconds: 5
failureThreshold: 6
{{- end }}

{{/* Helm merges the user's values with our defaults, and the API server refuses one of those beside these privileges. */}}
{{- define "occm.securityContext" -}}
{{- $context := .Values.securityContext | default dict -}}
{{- if or $context.privileged (has "CAP_SYS_ADMIN" (($context.capabilities).add | default list)) -}}
  {{- $context = omit $context "allowPrivilegeEscalation" -}}
{{- end -}}
{{ with $context }}{{ toYaml . }}{{ end }}
{{- end }}
