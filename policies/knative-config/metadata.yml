rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [configmaps]
    operations: [CREATE, UPDATE]
  # Many clusters lack the operator, and a named version that is not served would stop the audit.
  - apiGroups: [operator.knative.dev]
    apiVersions: ["*"]
    resources: [knativeservings]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
annotations:
  io.artifacthub.displayName: Knative configuration
  io.artifacthub.keywords: knative, serving, configmap, operator
  io.artifacthub.resources: ConfigMap, KnativeServing
  io.kubewarden.policy.description: Refuses a configuration that Knative Serving could not load
  io.kubewarden.policy.category: Knative
  io.kubewarden.policy.severity: high
