apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - daemonset.yaml
# No image is published. Name the repository to which you have pushed it here.
images:
  - name: localhost/openstack-cloud-controller-manager
    newName: localhost/openstack-cloud-controller-manager
