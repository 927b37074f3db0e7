rules:
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    resources: [ingresses]
    operations: [CREATE, UPDATE]
  - apiGroups: [networking.k8s.io, extensions]
    apiVersions: ["*"]
    resources: [ingresses]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
annotations:
  io.artifacthub.displayName: ALB annotation validation
  io.artifacthub.keywords: argo-rollouts, aws, alb, ingress
  io.artifacthub.resources: Ingress
  io.kubewarden.policy.description: Rejects an Ingress whose ALB actions or conditions would stall its load balancer
  io.kubewarden.policy.category: Argo Rollouts
  io.kubewarden.policy.severity: high
