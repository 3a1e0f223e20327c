{{/* Takes (list $ kind name namespace roleKind roleName), and binds that role to the controller's account. */}}
{{- define "occm.binding" -}}
{{- $root := index . 0 -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ index . 1 }}
{{ include "occm.metadata" (list $root (index . 2) (index . 3) nil) }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ index . 4 }}
  name: {{ index . 5 | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "occm.serviceAccount" $root | quote }}
    namespace: {{ quote $root.Release.Namespace }}
{{- end }}

{{/* The name and the long name of each controller. A test compares them with the program's. */}}
{{- define "occm.controllers" -}}
- [cloud-node, cloud-node-controller]
- [cloud-node-lifecycle, cloud-node-lifecycle-controller]
- [service, service-lb-controller]
- [route, node-route-controller]
{{- end }}

{{/*
Takes (list $ name). Not empty if that controller runs. As in --controllers, which an
extra argument continues, the first mention decides, and `*` stands for those not mentioned.
*/}}
{{- define "occm.runs" -}}
{{- $root := index . 0 -}}
{{- $name := index . 1 -}}
{{- $names := list }}
{{- range include "occm.controllers" $root | fromYamlArray }}
  {{- if has $name . }}{{ $names = . }}{{ end }}
{{- end }}
{{- $entries := $root.Values.enabledControllers | default list | join "," | splitList "," -}}
{{- range regexFindAll "--controllers[= ]\\S+" (include "occm.extraFlags" $root) -1 }}
  {{- $entries = concat $entries (substr (len "--controllers=") -1 . | splitList ",") }}
{{- end }}
{{- $runs := has "*" $entries }}
{{- range reverse $entries }}
  {{- if has (trimPrefix "-" .) $names }}{{ $runs = not (hasPrefix "-" .) }}{{ end }}
{{- end }}
{{- if and $runs (or (has "service" $names) (not (include "occm.isClassOnly" $root))) }}yes{{ end }}
{{- end }}
