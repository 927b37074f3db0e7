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
  - {apiVersion: networking.internal.knative.dev/v1alpha1, kind: Certificate}
hostCapabilities: [kubernetes/get_resource, kubernetes/list_resources_by_namespace]
annotations:
  io.artifacthub.displayName: Knative Route TLS
  io.artifacthub.keywords: knative, serving, route, tls, certificate
  io.artifacthub.resources: Route, Service
  io.kubewarden.policy.description: Checks that the public hosts of a Knative Route or Service are valid and served over TLS
  io.kubewarden.policy.category: Knative
  io.kubewarden.policy.severity: medium
