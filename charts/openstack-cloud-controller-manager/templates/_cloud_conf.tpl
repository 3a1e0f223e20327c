{{/* Takes (list header keys). Every value is quoted, with the four escapes that the format has. */}}
{{- define "occm.section" -}}
[{{ index . 0 }}]
{{- range $key, $values := index . 1 | default dict }}
{{- range $value := kindIs "slice" $values | ternary $values (list $values) }}
{{- if not (kindIs "invalid" $value) }}
{{- $text := include "occm.text" (list (print "the cloud.conf key " $key) $value) }}
{{ $key }} = "{{ $text | replace "\\" "\\\\" | replace "\"" "\\\"" | replace "\n" "\\n" | replace "\t" "\\t" }}"
{{- end }}
{{- end }}
{{- end }}
{{ end }}

{{/* Takes (list name keys). */}}
{{- define "occm.classSection" -}}
{{- $header := printf "LoadBalancerClass \"%s\"" (index . 0 | replace "\\" "\\\\" | replace "\"" "\\\"") }}
{{- include "occm.section" (list $header (index . 1)) }}
{{- end }}

{{/* Takes (list prefix values caFileName), and gives the keys that applicationCredential and caBundle stand for, as JSON. */}}
{{- define "occm.addedToGlobal" -}}
{{- $prefix := index . 0 }}
{{- $values := index . 1 }}
{{- $added := dict }}
{{- with $values.applicationCredential }}
  {{- if or .id .secret }}
    {{- $_ := set $added "application-credential-id" (required (print $prefix "applicationCredential.id is missing") .id) }}
    {{- $_ := set $added "application-credential-secret" (required (print $prefix "applicationCredential.secret is missing") .secret) }}
  {{- end }}
{{- end }}
{{- if $values.caBundle }}
  {{- $_ := set $added "ca-file" (print "/etc/config/" (index . 2)) }}
{{- end }}
{{- toJson $added }}
{{- end }}

{{- define "occm.cloudConf" -}}
{{- $clouds := include "occm.clouds" . | fromJson }}
{{- $added := include "occm.addedToGlobal" (list "" .Values "ca.crt") | fromJson }}
{{- if and $added (not (and .Values.secret.enabled .Values.secret.create)) }}
  {{- fail "applicationCredential and caBundle go into the chart's own Secret: set secret.create=true, or put them in yours" }}
{{- end }}

{{- if .Values.cloudConfigContents }}
  {{- .Values.cloudConfigContents }}
  {{- if $added }}{{ "\n" }}{{ include "occm.section" (list "Global" $added) }}{{ end }}
{{- else }}
  {{- $config := .Values.cloudConfig | default dict }}
  {{- $global := merge $added ($config.global | default dict) }}
  {{- $sections := list
    (include "occm.section" (list "Networking" $config.networking))
    (include "occm.section" (list "LoadBalancer" $config.loadBalancer)) }}
  {{- /* Beside named clouds there need be no default one. */}}
  {{- if or $global (not $clouds) }}
    {{- $sections = prepend $sections (include "occm.section" (list "Global" $global)) }}
  {{- end }}
  {{- range $name, $keys := $config.loadBalancerClasses | default dict }}
    {{- $sections = append $sections (include "occm.classSection" (list $name $keys)) }}
  {{- end }}
  {{- concat $sections (list
    (include "occm.section" (list "BlockStorage" $config.blockStorage))
    (include "occm.section" (list "Metadata" $config.metadata))
    (include "occm.section" (list "Route" $config.route))) | join "\n" }}
{{- end }}
{{- range $name, $cloud := $clouds }}{{ include "occm.namedSections" (list $name $cloud) }}{{ end }}
{{- end }}

{{/* Takes (list $ cloud key), and gives the last value of that key in that cloud's sections. For Kubernetes names only. */}}
{{- define "occm.cloudConfName" -}}
{{- $pattern := printf "(?im)^[ \\t]*%s[ \\t]*=[ \\t]*\"?([a-z0-9.-]+)" (index . 2) -}}
{{- with regexFindAll $pattern (include "occm.linesOfCloud" (initial .)) -1 }}{{ regexReplaceAll $pattern (last .) "${1}" }}{{ end }}
{{- end }}
