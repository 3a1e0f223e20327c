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
{{- end }}
