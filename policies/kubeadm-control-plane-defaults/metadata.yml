rules:
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: [v1beta2]
    resources: [kubeadmcontrolplanes]
    operations: [CREATE, UPDATE]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: ["*"]
    resources: [kubeadmcontrolplanes]
    operations: [CREATE, UPDATE]
mutating: true
backgroundAudit: false
contextAwareResources: []
hostCapabilities: []
annotations:
  io.artifacthub.displayName: KubeadmControlPlane defaults
  io.artifacthub.keywords: cluster-api, kubeadm, control plane, defaults
  io.artifacthub.resources: KubeadmControlPlane
  io.kubewarden.policy.description: Fills in the replica count, version prefix and rollout strategy of a KubeadmControlPlane
  io.kubewarden.policy.category: Cluster API
  io.kubewarden.policy.severity: low
