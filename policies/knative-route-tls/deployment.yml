addOn: knative
rbac:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [config-domain, config-network], verbs: [get]}
  - {apiGroups: [""], resources: [services], verbs: [get]}
  - {apiGroups: [networking.internal.knative.dev], resources: [certificates], verbs: [list, watch]}
