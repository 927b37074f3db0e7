rules:
  - apiGroups: [serving.knative.dev]
    apiVersions: [v1]
    resources: [routes]
    operations: [CREATE, UPDATE]
mutating: true
backgroundAudit: false
contextAwareResources:
  - {apiVersion: v1, kind: ConfigMap}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Knative Route defaults
  io.artifacthub.keywords: knative, serving, route, defaults
  io.artifacthub.resources: Route
  io.kubewarden.policy.description: Fills in the traffic defaults of a Knative Route, records its author, and can pin its classes
  io.kubewarden.policy.category: Knative
  io.kubewarden.policy.severity: low
