{{- $nodes := include "occm.runs" (list . "cloud-node") }}
{{- $lifecycle := include "occm.runs" (list . "cloud-node-lifecycle") }}
{{- $routes := include "occm.runs" (list . "route") }}
{{- $services := include "occm.runs" (list . "service") }}
{{- $flags := include "occm.extraFlags" . }}
{{- $writes := not (include "occm.isDryRun" .) }}
{{- $otherLease := regexMatch "--(leader-elect-resource-name|load-balancer-class-only)" $flags }}
{{- $clouds := include "occm.enabledClouds" . | fromJsonArray }}
{{- $ovn := false }}
{{- range prepend $clouds "" }}
  {{- if eq (include "occm.cloudConfName" (list $ . "lb-provider")) "ovn" }}{{ $ovn = true }}{{ end }}
{{- end }}
{{- $role := print .Values.clusterRoleName (include "occm.suffix" .) -}}
apiVersion: v1
kind: ServiceAccount
{{ include "occm.metadata" (list . (include "occm.serviceAccount" .) .Release.Namespace nil) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "occm.metadata" (list . $role "" nil) }}
rules:
  - apiGroups: [""]
    resources: [nodes, services]
    verbs: [list, watch]
  {{- if $writes }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  {{- if or $nodes $lifecycle }}
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, patch{{ if $lifecycle }}, delete{{ end }}]
  {{- end }}
  {{- if or $nodes $lifecycle $routes }}
  - apiGroups: [""]
    resources: [nodes/status]
    verbs: [patch]
  {{- end }}
  {{- end }}
  {{- if $services }}
  {{- if $writes }}
  - apiGroups: [""]
    resources: [services, services/status]
    verbs: [patch]
  {{- end }}
  {{- if or (.Values.rbac).podMembers $ovn }}
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  {{- end }}
  {{- if (.Values.rbac).podMembers }}
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  {{- if $writes }}
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  {{- end }}
  {{- end }}
  {{- if (.Values.rbac).tlsSecrets }}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
  {{- end }}
  {{- end }}
  {{- if $otherLease }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get{{ if $writes }}, create, update{{ end }}]
  {{- end }}
  {{- with (.Values.rbac).extraRules }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
---
{{ include "occm.binding" (list . "ClusterRoleBinding" $role "" "ClusterRole" $role) }}
---
{{- /* The Lease and the controllers' accounts are in kube-system wherever the chart is installed. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "occm.metadata" (list . $role "kube-system" nil) }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [extension-apiserver-authentication]
    verbs: [get]
  {{- if not $otherLease }}
  {{- if $writes }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  {{- end }}
  {{- /* In a dry run's pod, `status` reads who leads. */}}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "occm.lease" . }}]
    verbs: [get{{ if $writes }}, update{{ end }}]
  {{- end }}
  {{- if and $writes (regexMatch "--use-service-account-credentials( |$|=[1tT])" $flags) }}
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [create]
  - apiGroups: [""]
    resources: [serviceaccounts/token]
    resourceNames: [cloud-controller-manager, node-controller, route-controller, service-controller]
    verbs: [create]
  {{- end }}
---
{{ include "occm.binding" (list . "RoleBinding" $role "kube-system" "Role" $role) }}

{{- /* A renewed Lease shows that a Node's kubelet reports to this cluster, and not to one that it was copied from. */}}
{{- $heartbeats := print $role ":heartbeats" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "occm.metadata" (list . $heartbeats "kube-node-lease" nil) }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get]
---
{{ include "occm.binding" (list . "RoleBinding" $heartbeats "kube-node-lease" "Role" $heartbeats) }}

{{- range $cloud := prepend $clouds "" }}
{{- $values := $cloud | empty | ternary $.Values.rbac (get (include "occm.clouds" $ | fromJson) $cloud) | default dict }}
{{- $secretName := ($values.credentialsSecret).name | default (include "occm.cloudConfName" (list $ $cloud "secret-name")) }}
{{- if $secretName }}
{{- $namespace := ($values.credentialsSecret).namespace | default (include "occm.cloudConfName" (list $ $cloud "secret-namespace")) | default $.Release.Namespace }}
{{- $reader := list $role "credentials" $cloud | compact | join ":" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "occm.metadata" (list $ $reader $namespace nil) }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ quote $secretName }}]
    verbs: [get, list, watch]
---
{{ include "occm.binding" (list $ "RoleBinding" $reader $namespace "Role" $reader) }}
{{- end }}
{{- end }}

{{- if (.Values.serviceMonitor).enabled }}
---
{{ include "occm.binding" (list . "ClusterRoleBinding" (printf "system:%s:auth-delegate" (include "occm.name" .)) "" "ClusterRole" "system:auth-delegator") }}
{{- end }}
