{{/* The entries of `clouds`, as JSON. A null one is left out, as that is how Helm removes a value. */}}
{{- define "occm.clouds" -}}
{{- $clouds := dict }}
{{- range $name, $cloud := .Values.clouds | default dict }}
  {{- if eq $name "default" }}
    {{- fail "clouds.default: that is the name of the cloud in cloudConfig, so move its settings there or choose another name" }}
  {{- end }}
  {{- if not (regexMatch "^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$" $name) }}
    {{- fail (printf "clouds: %q is not a cloud's name, which has at most 63 letters, digits, '-', '_' and '.', and begins and ends with a letter or a digit" $name) }}
  {{- end }}
  {{- if not (kindIs "invalid" $cloud) }}{{ $_ := set $clouds $name ($cloud | default dict) }}{{ end }}
{{- end }}
{{- toJson $clouds }}
{{- end }}

{{/* The names that the chart passes with --cloud-name, as a JSON list. */}}
{{- define "occm.cloudFlags" -}}
{{- $names := list }}
{{- range $name, $cloud := include "occm.clouds" . | fromJson }}
  {{- if ne (toString $cloud.enabled) "false" }}{{ $names = append $names $name }}{{ end }}
{{- end }}
{{- toJson $names }}
{{- end }}

{{/* Those names, and the ones in controllerExtraArgs. */}}
{{- define "occm.enabledClouds" -}}
{{- $names := include "occm.cloudFlags" . | fromJsonArray }}
{{- range regexFindAll "--cloud[-_]name[= ]\\S+" (include "occm.extraArgs" . | fromYamlArray | join " ") -1 }}
  {{- range substr (len "--cloud-name=") -1 . | splitList "," }}
    {{- if has . $names }}{{ fail (printf "cloud %s is enabled twice: remove its --cloud-name from controllerExtraArgs" .) }}{{ end }}
    {{- $names = append $names . }}
  {{- end }}
{{- end }}
{{- toJson $names }}
{{- end }}

{{/* Takes (list name cloud), and gives those of that cloud's sections that have keys. */}}
{{- define "occm.namedSections" -}}
{{- $name := index . 0 }}
{{- $cloud := index . 1 }}
{{- $added := include "occm.addedToGlobal" (list (printf "clouds.%s." $name) $cloud (printf "ca-%s.crt" $name)) | fromJson }}
{{- $sections := dict
  (printf "Global %q" $name) (merge $added ($cloud.global | default dict))
  (printf "Networking %q" $name) $cloud.networking
  (printf "LoadBalancer %q" $name) $cloud.loadBalancer
  (printf "Metadata %q" $name) $cloud.metadata
  (printf "Route %q" $name) $cloud.route }}
{{- range $header, $keys := $sections }}
  {{- if $keys }}{{ "\n" }}{{ include "occm.section" (list $header $keys) }}{{ end }}
{{- end }}
{{- range $class, $keys := $cloud.loadBalancerClasses | default dict }}
  {{- "\n" }}{{ include "occm.classSection" (list (print $name "/" $class) $keys) }}
{{- end }}
{{- end }}

{{/*
Takes (list $ name), and gives the lines of cloud.conf that are in that cloud's sections. The default cloud's name is
empty here. Where no named cloud is enabled, it gives the whole file.
*/}}
{{- define "occm.linesOfCloud" -}}
{{- $root := index . 0 }}
{{- $name := index . 1 }}
{{- $several := include "occm.enabledClouds" $root | fromJsonArray }}
{{- $current := "" }}
{{- range regexSplit "[\\r\\n]+" (include "occm.cloudConf" $root) -1 }}
  {{- if and $several (hasPrefix "[" (trim .)) }}
    {{- $current = regexReplaceAll "^[^\"\\]]*(?:\"([^\"]*))?.*" . "${1}" }}
  {{- else if eq $current $name }}{{ . }}{{ "\n" }}
  {{- end }}
{{- end }}
{{- end }}

{{/*
What restarts the pods when it changes. With named clouds, it leaves out what the controller takes up while it runs,
so that one cloud's new credential does not interrupt the others.
*/}}
{{- define "occm.restartingSettings" -}}
{{- if include "occm.clouds" . | fromJson }}
  {{- $keys := list
    "auth-url" "application-credential-(id|name|secret)" "user-id" "username" "password" "token"
    "tenant-(id|name)" "(user-|tenant-)?domain-(id|name)" "trust-id" "trustee-(id|password)"
    "ca-file" "cafilecontents" "cert-file" "key-file" }}
  {{- $line := printf "(?im)^[ \\t]*(%s)[ \\t]*=.*\\n?" (join "|" $keys | replace "-" "[-_]") }}
  {{- regexReplaceAll $line (include "occm.cloudConf" .) "" }}
{{- else }}
  {{- print (include "occm.cloudConf" .) .Values.caBundle }}
{{- end }}
{{- end }}
