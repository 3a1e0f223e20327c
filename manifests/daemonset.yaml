# Generated from the chart by `make generate`. To change a setting, use a patch in kustomization.yaml.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: openstack-cloud-controller-manager
  namespace: kube-system
  labels:
    k8s-app: openstack-cloud-controller-manager
spec:
  selector:
    matchLabels:
      k8s-app: openstack-cloud-controller-manager
  updateStrategy:
    type: RollingUpdate
  template:
    metadata:
      labels:
        k8s-app: openstack-cloud-controller-manager
    spec:
      serviceAccountName: cloud-controller-manager
      hostNetwork: true
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: node-role.kubernetes.io/control-plane
                operator: Exists
            - matchExpressions:
              - key: node-role.kubernetes.io/controlplane
                operator: Exists
            - matchExpressions:
              - key: node-role.kubernetes.io/master
                operator: Exists
      dnsPolicy: Default
      priorityClassName: system-node-critical
      securityContext:
        runAsUser: 1001
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - operator: Exists
      containers:
      - name: openstack-cloud-controller-manager
        image: localhost/openstack-cloud-controller-manager:0.2.0
        args:
        - /bin/openstack-cloud-controller-manager
        - --v=2
        - --cloud-config=$(CLOUD_CONFIG)
        - --cluster-name=$(CLUSTER_NAME)
        - --cloud-provider=openstack
        - --use-service-account-credentials=false
        - --controllers=cloud-node,cloud-node-lifecycle,route,service
        - --bind-address=127.0.0.1
        env:
        - name: CLOUD_CONFIG
          value: /etc/config/cloud.conf
        - name: CLUSTER_NAME
          value: kubernetes
        livenessProbe:
          httpGet:
            scheme: HTTPS
            host: 127.0.0.1
            port: 10258
            path: /livez
          periodSeconds: 10
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet:
            scheme: HTTPS
            host: 127.0.0.1
            port: 10258
            path: /readyz
          periodSeconds: 10
          timeoutSeconds: 5
          failureThreshold: 6
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /etc/config
          name: cloud-config-volume
          readOnly: true
      volumes:
      - name: cloud-config-volume
        secret:
          secretName: cloud-config
