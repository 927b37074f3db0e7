rules:
  - apiGroups: [serving.knative.dev]
    apiVersions: [v1]
    resources: [routes, services]
    operations: [CREATE, UPDATE]
  - apiGroups: [serving.knative.dev]
    apiVersions: [v1beta1]
    resources: [domainmappings]
    operations: [CREATE, UPDATE]
  - apiGroups: [serving.knative.dev]
    apiVersions: ["*"]
    resources: [domainmappings]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: v1, kind: ConfigMap}
  - {apiVersion: v1, kind: Service}
  - {apiVersion: serving.knative.dev/v1, kind: Configuration}
  - {apiVersion: serving.knative.dev/v1, kind: Revision}
  - {apiVersion: serving.knative.dev/v1, kind: Route}
  - {apiVersion: serving.knative.dev/v1, kind: Service}
  - {apiVersion: networking.internal.knative.dev/v1alpha1, kind: ClusterDomainClaim}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Knative Route
  io.artifacthub.keywords: knative, serving, route, traffic, domain
  io.artifacthub.resources: Route, Service, DomainMapping
  io.kubewarden.policy.description: Refuses a Knative Route, Service or DomainMapping whose traffic could not be routed
  io.kubewarden.policy.category: Knative
  io.kubewarden.policy.severity: high
