{{/*
The pod's `volumes` and the container's `mounts`.

The Go chart mounts two of the host's directories by default, and this chart does not. Values may rely on that: they
name a file in one, or replace only the volume or only the mount. Then the missing half is added.
*/}}
{{- define "occm.volumes" -}}
{{- $givenVolumes := .Values.extraVolumes | default list }}
{{- $givenMounts := .Values.extraVolumeMounts | default list }}
{{- $volumes := list }}
{{- $mounts := list }}
{{- if .Values.secret.enabled }}
  {{- $secret := dict "secretName" (include "occm.secretName" .) }}
  {{- $volumes = append $volumes (dict "name" "cloud-config-volume" "secret" $secret) }}
  {{- $mounts = append $mounts (dict "name" "cloud-config-volume" "mountPath" "/etc/config" "readOnly" true) }}
{{- end }}
{{- $volumes = concat $volumes $givenVolumes }}
{{- $mounts = concat $mounts $givenMounts }}

{{- $mountsOfInitContainers := list }}
{{- range .Values.extraInitContainers | default list }}
  {{- $mountsOfInitContainers = concat $mountsOfInitContainers (.volumeMounts | default list) }}
{{- end }}
{{- $settings := print (include "occm.cloudConf" .) (include "occm.extraArgs" .) (toJson .Values.extraEnv) }}
{{- range $name, $path := dict "flexvolume-dir" "/usr/libexec/kubernetes/kubelet-plugins/volume/exec" "k8s-certs" "/etc/kubernetes/pki" }}
  {{- $hasVolume := include "occm.hasNamed" (list $givenVolumes $name) }}
  {{- if and (not $givenMounts) (or $hasVolume (contains $path $settings)) }}
    {{- $mounts = append $mounts (dict "name" $name "mountPath" $path "readOnly" true) }}
  {{- end }}
  {{- if and (not $hasVolume) (include "occm.hasNamed" (list (concat $mounts $mountsOfInitContainers) $name)) }}
    {{- $volumes = append $volumes (dict "name" $name "hostPath" (dict "path" $path)) }}
  {{- end }}
{{- end }}
{{- dict "volumes" $volumes "mounts" $mounts | toYaml }}
{{- end }}

{{/* Takes (list entries name). Not empty if an entry has that name. */}}
{{- define "occm.hasNamed" -}}
{{- $name := index . 1 }}
{{- range index . 0 }}{{ if eq (toString .name) $name }}yes{{ end }}{{ end }}
{{- end }}
