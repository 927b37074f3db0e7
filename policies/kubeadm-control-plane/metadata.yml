rules:
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: [v1beta2]
    resources: [kubeadmcontrolplanes]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: ["*"]
    resources: [kubeadmcontrolplanes]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: ["*"]
    resources: [kubeadmcontrolplanes/scale]
    operations: [UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: KubeadmControlPlane validation
  io.artifacthub.keywords: cluster-api, kubeadm, control plane, etcd
  io.artifacthub.resources: KubeadmControlPlane
  io.kubewarden.policy.description: Rejects a KubeadmControlPlane, or a change or scaling of one, that Cluster API cannot carry out safely
  io.kubewarden.policy.category: Cluster API
  io.kubewarden.policy.severity: high
