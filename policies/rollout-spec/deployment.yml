addOn: argo-rollouts
edition: 2
chartSettings: {onMismatch: warn}
rbac:
  - {apiGroups: [""], resources: [services, podtemplates], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments, replicasets], verbs: [get]}
