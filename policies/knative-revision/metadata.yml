rules:
  - apiGroups: [serving.knative.dev]
    apiVersions: [v1]
    resources: [configurations, services]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: v1, kind: ConfigMap}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Knative Revision
  io.artifacthub.keywords: knative, serving, revision, autoscaling
  io.artifacthub.resources: Configuration, Service
  io.kubewarden.policy.description: Refuses a Knative Service or Configuration whose template could not become a running Revision
  io.kubewarden.policy.category: Knative
  io.kubewarden.policy.severity: high
