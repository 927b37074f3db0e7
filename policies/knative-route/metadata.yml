rules:
  - apiGroups: [serving.knative.dev]
    apiVersions: [v1]
    resources: [routes, services]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: v1, kind: ConfigMap}
  - {apiVersion: v1, kind: Service}
  - {apiVersion: serving.knative.dev/v1, kind: Configuration}
  - {apiVersion: serving.knative.dev/v1, kind: Revision}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Knative Route
  io.artifacthub.keywords: knative, serving, route, traffic
  io.artifacthub.resources: Route, Service
  io.kubewarden.policy.description: Refuses a Knative Route or Service whose traffic could not be routed
  io.kubewarden.policy.category: Knative
  io.kubewarden.policy.severity: high
