addOn: knative
rbac:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [config-network], verbs: [get]}
  - {apiGroups: [""], resources: [services], verbs: [get]}
  - {apiGroups: [serving.knative.dev], resources: [configurations, revisions], verbs: [get]}
