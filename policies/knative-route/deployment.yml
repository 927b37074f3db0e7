addOn: knative
gained: {domainmappings: 2}
rbac:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [config-network], verbs: [get]}
  - {apiGroups: [""], resources: [services], verbs: [get]}
  - {apiGroups: [serving.knative.dev], resources: [configurations, revisions, routes, services], verbs: [get]}
  - {apiGroups: [networking.internal.knative.dev], resources: [clusterdomainclaims], verbs: [get]}
