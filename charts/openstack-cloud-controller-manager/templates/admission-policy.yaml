{{- if (.Values.admissionPolicy).enabled }}
{{- $policy := .Values.admissionPolicy }}
{{- $name := include "occm.name" . }}
{{- $trusted := $policy.trustedNamespaces | default list }}
{{- $public := concat $trusted ($policy.publicNamespaces | default list) }}
{{- $ipv6 := concat $public ($policy.ipv6Namespaces | default list) }}
{{- $inClouds := list }}
{{- range $cloud, $namespaces := $policy.cloudNamespaces }}
  {{- range $namespaces }}{{ $inClouds = append $inClouds (print $cloud "/" .) }}{{ end }}
{{- end }}
{{- /* They record the load balancer on its Service: this release, the one that it runs beside, and their delegates. */}}
{{- $exempt := concat ($policy.exemptUsers | default list) (list
  (printf "system:serviceaccount:%s:%s" .Release.Namespace (include "occm.serviceAccount" .))
  (printf "system:serviceaccount:%s:%s" .Release.Namespace .Values.serviceAccountName)
  "system:serviceaccount:kube-system:cloud-controller-manager"
  "system:serviceaccount:kube-system:cloud-controller-manager-class-only"
  "system:serviceaccount:kube-system:service-controller") | uniq }}
{{- /* The conditions whose messages the controller reads back. */}}
{{- $records := list "LoadBalancerAnnotations" "LoadBalancerCloud" "LoadBalancerInherited" "LoadBalancerOwned" }}
{{- /* Those that name something of the project, and those by which the controller remembers what it has named. */}}
{{- $annotations := list
  "load-balancer-id" "port-id" "subnet-id" "network-id" "member-subnet-id"
  "default-tls-container-ref" "sni-container-refs" "backend-ca-container-ref"
  "load-balancer-address" "provisioning" "inherited" "replacements" "stored-certificates" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "occm.metadata" (list . $name "" nil) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        # A write to the status can change annotations too.
        resources: [services, services/status]
  matchConditions:
    - name: not-an-exempt-user
      expression: {{ printf "!(request.userInfo.username in %s)" (toJson $exempt) | quote }}
    - name: not-a-trusted-namespace
      expression: {{ printf "!%s.exists(name, name in ['*', request.namespace])" (toJson $trusted) | quote }}
  variables:
    {{- range $variable, $service := dict "isServed" "object" "wasServed" "oldObject" }}
    - name: {{ $variable }}
      expression: >-
        {{ $service }} != null && {{ $service }}.spec.?type.orValue('') == 'LoadBalancer'
        && {{ $service }}.spec.?loadBalancerClass.orValue('openstack.org/octavia') == 'openstack.org/octavia'
    {{- end }}
    {{- range $variable, $service := dict "isPublic" "object" "wasPublic" "oldObject" }}
    - name: {{ $variable }}
      expression: >-
        {{ $service }} != null
        && {{ $service }}.metadata.?annotations[?'service.beta.kubernetes.io/openstack-internal-load-balancer'].orValue('') != 'true'
    {{- end }}
    {{- range $variable, $service := dict "hasIPv6" "object" "hadIPv6" "oldObject" }}
    - name: {{ $variable }}
      expression: >-
        {{ $service }} != null && 'IPv6' in {{ $service }}.spec.?ipFamilies.orValue([])
    {{- end }}
    {{- range $variable, $service := dict "ingress" "object" "oldIngress" "oldObject" }}
    - name: {{ $variable }}
      expression: >-
        {{ $service }} == null ? [] : {{ $service }}.?status.?loadBalancer.?ingress.orValue([])
    {{- end }}
    - name: cloud
      expression: object.metadata.?annotations[?'loadbalancer.openstack.org/cloud'].orValue('')
    # An annotation is checked whatever the type, so one that a Service has already may stay.
    - name: newAnnotations
      expression: >-
        object.metadata.?annotations.orValue({}).filter(key,
          key.matches('loadbalancer[.]openstack[.]org/(.*[.])?({{ join "|" $annotations }})$')
          && !(object.metadata.annotations[key] in ['', '{}'])
          && !(oldObject != null && oldObject.metadata.?annotations[?key].orValue('') == object.metadata.annotations[key]))
  validations:
    - expression: >-
        variables.cloud in ['', 'default']
        || (oldObject != null && oldObject.metadata.?annotations[?'loadbalancer.openstack.org/cloud'].orValue('') == variables.cloud)
        || {{ toJson $inClouds }}.exists(pair, pair in [variables.cloud + '/*', variables.cloud + '/' + request.namespace])
      message: >-
        this namespace may not use that cloud; remove the annotation loadbalancer.openstack.org/cloud, or ask the
        operator of the cluster
      reason: Forbidden
    - expression: size(variables.newAnnotations) == 0
      messageExpression: >-
        'only a trusted namespace may set ' + variables.newAnnotations[0] + '; remove it, or ask the operator of the cluster'
      reason: Forbidden
    - expression: >-
        !variables.isServed || object.spec.?loadBalancerIP.orValue('') == ''
        || (variables.wasServed && oldObject.spec.?loadBalancerIP.orValue('') == object.spec.loadBalancerIP)
      message: only a trusted namespace may set spec.loadBalancerIP; remove it, or ask the operator of the cluster
      reason: Forbidden
    # kube-proxy takes the traffic for these addresses whatever the Service's type and class.
    - expression: >-
        object.spec.?externalIPs.orValue([]).all(address,
          oldObject != null && address in oldObject.spec.?externalIPs.orValue([])
          && (variables.wasServed || !variables.isServed))
      message: only a trusted namespace may set spec.externalIPs; remove it, or ask the operator of the cluster
      reason: Forbidden
    - expression: >-
        !(variables.isServed && variables.isPublic) || (variables.wasServed && variables.wasPublic)
        || {{ toJson $public }}.exists(name, name in ['*', request.namespace])
      message: >-
        this namespace may not have public addresses; set the annotation
        service.beta.kubernetes.io/openstack-internal-load-balancer to "true", or ask the operator of the cluster
      reason: Forbidden
    # An IPv6 VIP needs no floating IP to be reached from outside.
    - expression: >-
        !(variables.isServed && variables.hasIPv6) || (variables.wasServed && variables.hadIPv6)
        || {{ toJson $ipv6 }}.exists(name, name in ['*', request.namespace])
      message: >-
        this namespace may not have IPv6 addresses, which can be public even on an internal load balancer; set
        spec.ipFamilies to [IPv4] and spec.ipFamilyPolicy to SingleStack, or ask the operator of the cluster
      reason: Forbidden
    - expression: >-
        !variables.isServed || variables.ingress.all(entry, entry in variables.oldIngress)
      message: only the controller may publish an address in status.loadBalancer
      reason: Forbidden
    - expression: >-
        object.?status.?conditions.orValue([]).all(condition, !(condition.type in {{ toJson $records }})
          || (oldObject != null && condition in oldObject.?status.?conditions.orValue([])))
      message: only the controller may set the conditions {{ join ", " $records }}
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "occm.metadata" (list . $name "" nil) }}
spec:
  policyName: {{ $name }}
  validationActions: {{ $policy.validationActions | default (list "Deny") | toJson }}
{{- end }}
