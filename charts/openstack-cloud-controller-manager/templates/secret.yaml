{{- if and .Values.secret.enabled .Values.secret.create }}
apiVersion: v1
kind: Secret
{{ include "occm.metadata" (list . (include "occm.secretName" .) .Release.Namespace nil) }}
type: Opaque
data:
  {{ .Values.secret.key | default "cloud.conf" | quote }}: {{ include "occm.cloudConf" . | b64enc }}
  {{- with .Values.caBundle }}
  ca.crt: {{ b64enc . }}
  {{- end }}
  {{- range $name, $cloud := include "occm.clouds" . | fromJson }}
  {{- with $cloud.caBundle }}
  ca-{{ $name }}.crt: {{ b64enc . }}
  {{- end }}
  {{- end }}
{{- else if and .Values.secret.enabled .Release.IsUpgrade }}
  {{- /* Helm deletes an object that the release no longer has, even if the operator has filled it anew. */}}
  {{- $name := include "occm.secretName" . }}
  {{- $annotations := lookup "v1" "Secret" .Release.Namespace $name | dig "metadata" "annotations" dict }}
  {{- $isThisReleases := eq (get $annotations "meta.helm.sh/release-name") .Release.Name }}
  {{- if and $isThisReleases (ne (get $annotations "helm.sh/resource-policy") "keep") }}
    {{- $remedy := printf "kubectl --namespace %s annotate secret %s helm.sh/resource-policy=keep" .Release.Namespace $name }}
    {{- fail (printf "with secret.create=false, Helm would delete Secret %s, which the pods mount. First run: %s" $name $remedy) }}
  {{- end }}
{{- end }}
