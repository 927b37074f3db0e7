rules:
  - apiGroups: [argoproj.io]
    apiVersions: [v1alpha1]
    resources: [rollouts]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: networking.k8s.io/v1, kind: Ingress}
  - {apiVersion: extensions/v1beta1, kind: Ingress}
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout}
hostCapabilities: [kubernetes/get_resource, kubernetes/list_resources_by_namespace]
annotations:
  io.artifacthub.displayName: Rollout Ingress validation
  io.artifacthub.keywords: argo-rollouts, canary, ingress, nginx, alb
  io.artifacthub.resources: Rollout
  io.kubewarden.policy.description: Rejects an Argo Rollout that could not shift traffic through its nginx or ALB Ingresses
  io.kubewarden.policy.category: Argo Rollouts
  io.kubewarden.policy.severity: high
