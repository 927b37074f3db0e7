addOn: knative
edition: 2
rbac:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [config-autoscaler, config-defaults, config-features]
    verbs: [get]
