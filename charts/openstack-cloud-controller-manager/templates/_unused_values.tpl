{{/*
Refuses, by name, each value that would have no effect. An empty one asks for nothing, and passes.
values.schema.json checks the types.
*/}}
{{- define "occm.refuseUnusedValues" -}}
{{- $known := include "occm.knownValues" . | fromYaml }}
{{- $clouds := include "occm.clouds" . | fromJson }}
{{- $cloudKeys := include "occm.knownValuesOfACloud" . | fromYamlArray }}
{{- range $name, $_ := $clouds }}{{ $_ := set $known (print "clouds." $name) $cloudKeys }}{{ end }}
{{- $complaints := list }}
{{- range $parent, $keys := $known }}
  {{- $prefix := eq $parent "top" | ternary "" (print $parent ".") }}
  {{- $given := eq $parent "top" | ternary $.Values (get $.Values $parent) }}
  {{- if hasPrefix "clouds." $parent }}{{ $given = get $clouds (trimPrefix "clouds." $parent) }}{{ end }}
  {{- range $key, $value := $given | default dict }}
    {{- $asksForSomething := or $value (kindIs "bool" $value) }}
    {{- $isInArguments := contains (print ".Values." $prefix $key) (toString $.Values.controllerExtraArgs) }}
    {{- if and $asksForSomething (not (has $key $keys)) (not $isInArguments) }}
      {{- $remedy := "remove it" }}
      {{- range $keys }}
        {{- if eq (lower .) (lower $key) }}{{ $remedy = printf "remove it, or spell it %s%s to apply it" $prefix . }}{{ end }}
      {{- end }}
      {{- $complaints = append $complaints (printf "%s%s is not a value of this chart: %s" $prefix $key $remedy) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if not (and .Values.secret.enabled .Values.secret.create) }}
  {{- $remedy := "goes into the chart's own Secret: remove it, or set secret.enabled=true and secret.create=true" }}
  {{- range $section, $keys := .Values.cloudConfig | default dict }}
    {{- if $keys }}{{ $complaints = append $complaints (printf "cloudConfig.%s %s" $section $remedy) }}{{ end }}
  {{- end }}
  {{- if .Values.cloudConfigContents }}{{ $complaints = append $complaints (print "cloudConfigContents " $remedy) }}{{ end }}
  {{- range $name, $cloud := $clouds }}
    {{- range $key, $value := omit $cloud "enabled" "credentialsSecret" }}
      {{- if and $value (has $key $cloudKeys) }}{{ $complaints = append $complaints (printf "clouds.%s.%s %s" $name $key $remedy) }}{{ end }}
    {{- end }}
  {{- end }}
{{- else if not .Values.cloudConfigContents }}
  {{- range $name := include "occm.cloudFlags" . | fromJsonArray }}
    {{- if not (get $clouds $name).global }}
      {{- $complaints = append $complaints (printf "clouds.%s.global is missing: give it, or put that section into cloudConfigContents or a Secret of your own" $name) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $names := list }}
{{- $longNames := list }}
{{- range include "occm.controllers" . | fromYamlArray }}
  {{- $names = append $names (first .) }}
  {{- $longNames = append $longNames (last .) }}
{{- end }}
{{- range .Values.enabledControllers | default list | join "," | splitList "," | compact }}
  {{- if and (ne . "*") (not (has (trimPrefix "-" .) (concat $names $longNames))) }}
    {{- $complaints = append $complaints (printf "enabledControllers has %q, which is none of *, %s" . (join ", " $names)) }}
  {{- end }}
{{- end }}

{{- if and (regexMatch ":[^/@]*$" .Values.image.repository) (not .Values.image.digest) }}
  {{- $complaints = append $complaints "image.repository ends in a tag or a digest: move that to image.tag or image.digest" }}
{{- end }}

{{- range $label, $value := include "occm.podSelector" . | fromYaml }}
  {{- $given := get ($.Values.podLabels | default dict) $label }}
  {{- if and $given (ne $given $value) }}
    {{- $complaints = append $complaints (printf "podLabels.%s is part of the DaemonSet's selector: remove it" $label) }}
  {{- end }}
{{- end }}

{{- if include "occm.suffix" . }}
  {{- if contains "10258" (toJson (list .Values.livenessProbe .Values.readinessProbe)) }}
    {{- $complaints = append $complaints "a probe has the port 10258, which is the other controller's: remove the probe" }}
  {{- end }}
  {{- range regexFindAll "--(secure-port|leader-elect-resource-name)" (include "occm.extraFlags" .) -1 }}
    {{- $complaints = append $complaints (printf "controllerExtraArgs has %s, which may name what the other controller holds: remove it" .) }}
  {{- end }}
{{- end }}
{{- if and (include "occm.isDryRun" .) (or (.Values.rbac).extraRules (.Values.admissionPolicy).enabled) }}
  {{- $complaints = append $complaints "a dry run changes nothing in the cluster: remove rbac.extraRules and admissionPolicy" }}
{{- end }}
{{- with $complaints }}{{ fail (print "\n" (join "\n" .)) }}{{ end }}
{{- end }}

{{/*
The keys of values.yaml, which a template cannot read; a test compares the two. Three more are not the user's own:
Helm and installers such as RKE2 add `global`, a parent chart's condition is `enabled`, and `common` is the Go chart's subchart.
*/}}
{{- define "occm.knownValues" -}}
top: [
  global, enabled, common,
  mode, image, imagePullSecrets, cluster, clusterCIDR, secret, cloudConfig, cloudConfigContents, applicationCredential,
  caBundle, clouds, enabledControllers, logVerbosityLevel, controllerExtraArgs, rbac, clusterRoleName, serviceAccountName,
  nodeSelector, tolerations, priorityClassName, hostNetwork, dnsPolicy, hostAliases, resources, livenessProbe,
  readinessProbe, podSecurityContext, securityContext, extraEnv, extraInitContainers, extraVolumes, extraVolumeMounts,
  podAnnotations, podLabels, commonAnnotations, nameOverride, serviceMonitor, prometheusRule, dashboard,
  admissionPolicy ]
image: [repository, tag, digest, pullPolicy]
cluster: [name]
secret: [enabled, create, name, key]
cloudConfig: [global, networking, loadBalancer, loadBalancerClasses, blockStorage, metadata, route]
serviceMonitor: [enabled, additionalLabels]
{{- end }}

{{- define "occm.knownValuesOfACloud" -}}
[enabled, global, networking, loadBalancer, loadBalancerClasses, metadata, route, applicationCredential, caBundle, credentialsSecret]
{{- end }}
