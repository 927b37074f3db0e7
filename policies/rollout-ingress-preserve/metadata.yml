rules:
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    resources: [ingresses]
    operations: [UPDATE]
  - apiGroups: [networking.k8s.io, extensions]
    apiVersions: ["*"]
    resources: [ingresses]
    operations: [UPDATE]
mutating: true
backgroundAudit: false
contextAwareResources:
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Rollout Ingress preservation
  io.artifacthub.keywords: argo-rollouts, gitops, ingress, nginx, alb
  io.artifacthub.resources: Ingress
  io.kubewarden.policy.description: Puts back the weights and routes of Argo Rollouts when another writer's update to an Ingress would undo them
  io.kubewarden.policy.category: Argo Rollouts
  io.kubewarden.policy.severity: medium
