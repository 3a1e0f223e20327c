{{- include "occm.refuseUnusedValues" . }}
{{- $selector := include "occm.podSelector" . | fromYaml }}
{{- $monitored := (.Values.serviceMonitor).enabled }}
{{- $onHostNetwork := include "occm.onHostNetwork" . }}
{{- $isDryRun := include "occm.isDryRun" . }}
{{- $port := include "occm.port" . }}
{{- $storage := include "occm.volumes" . | fromYaml }}
{{- /* The Go chart's example lists bare names. */}}
{{- $pullSecrets := list }}
{{- range .Values.imagePullSecrets | default list }}
  {{- $pullSecrets = append $pullSecrets (kindIs "string" . | ternary (dict "name" .) .) }}
{{- end }}
{{- $role := "node-role.kubernetes.io/control-plane" }}
{{- $nodeLabels := dict }}
{{- $anyControlPlane := false }}
{{- range $label, $value := .Values.nodeSelector | default dict }}
  {{- if kindIs "invalid" $value }}
  {{- else if and (eq $label $role) (eq $value "") }}{{ $anyControlPlane = true }}
  {{- else }}{{ $_ := set $nodeLabels $label $value }}
  {{- end }}
{{- end -}}
apiVersion: apps/v1
kind: {{ if $isDryRun }}Deployment{{ else }}DaemonSet{{ end }}
{{ include "occm.metadata" (list . (include "occm.name" .) .Release.Namespace nil) }}
spec:
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  {{- if $isDryRun }}
  {{- /* A dry run takes no Lease, so each further pod would read the whole cloud again. */}}
  replicas: 1
  strategy:
    type: Recreate
  {{- else }}
  updateStrategy:
    type: RollingUpdate
  {{- end }}
  template:
    metadata:
      {{- $origin := dict "chart" (include "occm.chart" .) "heritage" .Release.Service }}
      labels: {{- mergeOverwrite $origin (.Values.podLabels | default dict) $selector | toYaml | nindent 8 }}
      {{- $checksum := dict "checksum/config" (include "occm.restartingSettings" . | sha256sum) }}
      annotations: {{- mergeOverwrite $checksum (.Values.commonAnnotations | default dict) (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "occm.serviceAccount" . | quote }}
      hostNetwork: {{ not (empty $onHostNetwork) }}
      {{- with $nodeLabels }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if $anyControlPlane }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              {{- range list "control-plane" "controlplane" "master" }}
              - matchExpressions:
                  - key: node-role.kubernetes.io/{{ . }}
                    operator: Exists
              {{- end }}
      {{- end }}
      {{- range $field, $value := dict
        "dnsPolicy" .Values.dnsPolicy
        "hostAliases" .Values.hostAliases
        "imagePullSecrets" $pullSecrets
        "initContainers" .Values.extraInitContainers
        "priorityClassName" .Values.priorityClassName
        "securityContext" .Values.podSecurityContext
        "tolerations" .Values.tolerations }}
      {{- if $value }}
      {{- dict $field $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: openstack-cloud-controller-manager
          image: {{ include "occm.image" . | quote }}
          {{- with .Values.image.pullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          args:
            - /bin/openstack-cloud-controller-manager
            - --v={{ .Values.logVerbosityLevel }}
            - --cloud-config=$(CLOUD_CONFIG)
            - --cluster-name=$(CLUSTER_NAME)
            - --cloud-provider=openstack
            - --use-service-account-credentials=false
            - {{ print "--controllers=" (join "," (.Values.enabledControllers | default list)) | quote }}
            - --bind-address={{ if or $monitored (not $onHostNetwork) }}0.0.0.0{{ else }}127.0.0.1{{ end }}
            {{- if include "occm.suffix" . }}
            - --{{ .Values.mode }}
            - --secure-port={{ $port }}
            {{- end }}
            {{- with .Values.clusterCIDR }}
            - {{ print "--cluster-cidr=" . | quote }}
            {{- end }}
            {{- range include "occm.cloudFlags" . | fromJsonArray }}
            - --cloud-name={{ . }}
            {{- end }}
            {{- with include "occm.extraArgs" . }}
            {{- nindent 12 . }}
            {{- end }}
          env:
            - name: CLOUD_CONFIG
              value: /etc/config/{{ .Values.secret.key | default "cloud.conf" }}
            - name: CLUSTER_NAME
              value: {{ include "occm.text" (list "cluster.name" .Values.cluster.name) | quote }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- if $monitored }}
          ports:
            - name: http
              containerPort: {{ $port }}
              {{- if $onHostNetwork }}
              hostPort: {{ $port }}
              {{- end }}
              protocol: TCP
          {{- end }}
          {{- range $field, $path := dict "livenessProbe" "/livez" "readinessProbe" "/readyz" }}
          {{- if get $.Values $field }}
          {{ $field }}: {{- get $.Values $field | toYaml | nindent 12 }}
          {{- else if include "occm.canProbe" $ }}
          {{ $field }}: {{- include "occm.probe" (list $ $path) | nindent 12 }}
          {{- end }}
          {{- end }}
          {{- /* Not a default in values.yaml, where Helm would merge it with a user's lower limit. */}}
          resources: {{- .Values.resources | default (dict "requests" (dict "cpu" "10m" "memory" "32Mi")) | toYaml | nindent 12 }}
          {{- with include "occm.securityContext" . }}
          securityContext: {{- nindent 12 . }}
          {{- end }}
          {{- with $storage.mounts }}
          volumeMounts: {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $storage.volumes }}
      volumes: {{- toYaml . | nindent 8 }}
      {{- end }}
