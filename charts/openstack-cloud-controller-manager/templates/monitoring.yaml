{{- if (.Values.serviceMonitor).enabled }}
{{- $selector := include "occm.podSelector" . | fromYaml -}}
apiVersion: v1
kind: Service
{{ include "occm.metadata" (list . (include "occm.name" .) .Release.Namespace $selector) }}
spec:
  selector: {{- toYaml $selector | nindent 4 }}
  ports:
    # It speaks HTTPS. The name is the one that the Go controller's chart gave it.
    - name: http
      port: {{ include "occm.port" . }}
      protocol: TCP
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "occm.metadata" (list . (include "occm.name" .) .Release.Namespace .Values.serviceMonitor.additionalLabels) }}
spec:
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  jobLabel: component
  endpoints:
    - port: http
      scheme: https
      interval: 30s
      # Otherwise the controller's namespace would displace a Service's own in the metric of its operating status.
      honorLabels: true
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      # The certificate is self-signed, and made anew at each start.
      tlsConfig:
        insecureSkipVerify: true
{{- end }}
